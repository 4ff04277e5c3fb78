"""Stands for a later version: it adds a column, and fills it from the rows that are there."""

from django.db import migrations


class Migration(migrations.Migration):
    dependencies = [("projects", "0001_initial")]
    operations = [
        migrations.RunSQL(
            [
                "ALTER TABLE projects_project ADD COLUMN later text",
                "UPDATE projects_project SET later = upper(slug)",
            ],
            "ALTER TABLE projects_project DROP COLUMN later",
        )
    ]
