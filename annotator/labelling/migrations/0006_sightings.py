from django.conf import settings
from django.db import migrations, models

QUEUES = [(name, name.title()) for name in ("filter", "annotate", "adjudicate", "audit")]
SEEN = [
    ("answers", "Answers"),
    ("suggestion", "Suggestion"),
    ("film", "Film Suggestions"),
    ("labels", "All Labels"),
]


def _id() -> "tuple[str, models.BigAutoField[int, int]]":
    return "id", models.BigAutoField(
        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
    )


class Migration(migrations.Migration):
    dependencies = [("labelling", "0005_suggestion_sources")]

    operations = [
        migrations.AddField("label", "after_sighting", models.BigIntegerField(default=0)),
        migrations.CreateModel(
            "Exclusion",
            [
                _id(),
                ("queue", models.CharField(choices=QUEUES, max_length=10)),
                (
                    "sentence",
                    models.ForeignKey(
                        "corpus.sentence", models.CASCADE, db_index=False, related_name="exclusions"
                    ),
                ),
                (
                    "user",
                    models.ForeignKey(settings.AUTH_USER_MODEL, models.CASCADE, db_index=False),
                ),
            ],
            options={
                "constraints": [
                    models.UniqueConstraint(
                        fields=("sentence", "user", "queue"), name="one_exclusion"
                    )
                ]
            },
        ),
        migrations.CreateModel(
            "Sighting",
            [
                _id(),
                ("seen", models.CharField(choices=SEEN, max_length=10)),
                ("subject", models.BigIntegerField()),
                (
                    "member",
                    models.ForeignKey(
                        "projects.member", models.CASCADE, db_index=False, related_name="sightings"
                    ),
                ),
            ],
            options={
                "constraints": [
                    models.UniqueConstraint(
                        fields=("member", "seen", "subject"), name="one_sighting"
                    )
                ]
            },
        ),
    ]
