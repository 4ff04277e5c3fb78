from typing import Any

from django.db import migrations, models


def mark_applied(apps: Any, _: object) -> None:
    """Each change of templates started a screening job, so the last one says if all is stored."""
    for project in apps.get_model("projects", "Project").objects.all():
        last = project.jobs.filter(kind="screen").order_by("pk").last()
        if last is None or last.state == "done":
            project.templates.update(unapplied=0)


class Migration(migrations.Migration):
    dependencies = [("corpus", "0004_film_pools"), ("jobs", "0003_device_fault")]

    operations = [
        migrations.AddField(
            model_name="template",
            name="unapplied",
            field=models.PositiveIntegerField(default=1),
        ),
        migrations.RunPython(mark_applied, migrations.RunPython.noop),
    ]
