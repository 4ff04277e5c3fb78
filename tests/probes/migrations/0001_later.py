"""Stands for a later version: it adds a column, and fills it from the rows that are there."""

from pathlib import Path

from django.db import migrations

from annotator.projects import migrations as earlier


class Migration(migrations.Migration):
    dependencies = [("projects", max(Path(earlier.__file__).parent.glob("0*.py")).stem)]
    operations = [
        migrations.RunSQL(
            [
                "ALTER TABLE projects_project ADD COLUMN later text",
                "UPDATE projects_project SET later = upper(slug)",
            ],
            "ALTER TABLE projects_project DROP COLUMN later",
        )
    ]
