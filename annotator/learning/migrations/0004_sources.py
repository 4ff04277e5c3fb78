import django.db.models.deletion
from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [
        ("learning", "0003_learning_state"),
        ("projects", "0005_link_queue"),
    ]

    operations = [
        migrations.CreateModel(
            name="StarterModel",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("stage", models.CharField(max_length=20)),
                ("edition", models.CharField(max_length=64, unique=True)),
                ("encoder", models.CharField(max_length=300)),
                ("folder", models.CharField(max_length=200)),
                ("created_at", models.DateTimeField(auto_now_add=True)),
            ],
        ),
        migrations.AddField(
            model_name="learningstate",
            name="compared_on",
            field=models.BigIntegerField(default=0),
        ),
        migrations.AddField(
            model_name="learningstate",
            name="live_chosen",
            field=models.BooleanField(default=False),
        ),
        migrations.AddField(
            model_name="learningstate",
            name="use_starter",
            field=models.BooleanField(default=True),
        ),
        migrations.AlterField(
            model_name="candidate",
            name="model_version",
            field=models.IntegerField(),
        ),
        migrations.AlterField(
            model_name="learningstate",
            name="planned_version",
            field=models.IntegerField(null=True),
        ),
        migrations.AddField(
            model_name="learningstate",
            name="starter",
            field=models.ForeignKey(
                null=True,
                on_delete=django.db.models.deletion.SET_NULL,
                related_name="projects",
                to="learning.startermodel",
            ),
        ),
        migrations.CreateModel(
            name="DevReading",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("source", models.CharField(max_length=10)),
                ("number", models.PositiveIntegerField(default=0)),
                ("found", models.JSONField(default=dict)),
                (
                    "project",
                    models.ForeignKey(
                        db_index=False,
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="+",
                        to="projects.project",
                    ),
                ),
            ],
            options={
                "constraints": [
                    models.UniqueConstraint(
                        fields=("project", "source", "number"), name="one_dev_reading"
                    )
                ],
            },
        ),
    ]
