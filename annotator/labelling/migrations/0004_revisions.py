import django.db.models.deletion
from django.conf import settings
from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [
        ("corpus", "0002_plain_names"),
        ("labelling", "0003_plain_names"),
        ("projects", "0001_initial"),
        migrations.swappable_dependency(settings.AUTH_USER_MODEL),
    ]

    operations = [
        migrations.AddField(
            model_name="assignment",
            name="last_key",
            field=models.CharField(blank=True, max_length=100),
        ),
        migrations.AddField(
            model_name="assignment",
            name="revision",
            field=models.PositiveIntegerField(default=0),
        ),
        migrations.AddField(
            model_name="assignment",
            name="suggestion_source",
            field=models.CharField(
                blank=True,
                choices=[
                    ("template", "Template"),
                    ("starter", "Starter"),
                    ("llm", "Llm"),
                    ("import", "Import"),
                    ("precedent", "Precedent"),
                    ("model", "Model"),
                ],
                max_length=10,
            ),
        ),
        migrations.AddField(
            model_name="audit",
            name="assignment",
            field=models.ForeignKey(
                db_constraint=False,
                db_index=False,
                null=True,
                on_delete=django.db.models.deletion.DO_NOTHING,
                related_name="+",
                to="labelling.assignment",
            ),
        ),
        migrations.AddField(
            model_name="audit",
            name="label",
            field=models.JSONField(null=True),
        ),
        migrations.AddField(
            model_name="label",
            name="decided_by",
            field=models.ForeignKey(
                db_constraint=False,
                db_index=False,
                null=True,
                on_delete=django.db.models.deletion.DO_NOTHING,
                related_name="+",
                to="labelling.assignment",
            ),
        ),
        migrations.AddField(
            model_name="suggestion",
            name="source",
            field=models.CharField(
                choices=[
                    ("template", "Template"),
                    ("starter", "Starter"),
                    ("llm", "Llm"),
                    ("import", "Import"),
                    ("precedent", "Precedent"),
                    ("model", "Model"),
                ],
                default="model",
                max_length=10,
            ),
        ),
        migrations.AddIndex(
            model_name="assignment",
            index=models.Index(
                condition=models.Q(("draft__isnull", False)),
                fields=["user", "project", "state", "queue"],
                name="assignment_drafts",
            ),
        ),
    ]
