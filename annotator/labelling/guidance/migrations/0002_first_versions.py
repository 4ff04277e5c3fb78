from typing import Any

from django.db import migrations


def keep_first_versions(apps: Any, editor: Any) -> None:
    """Today's guidelines become version 1. Work from before their last edit gets version 0."""
    for project in apps.get_model("projects", "Project").objects.all():
        edits = project.log.filter(action="changed settings", details__has_key="guidelines")
        last = edits.order_by("pk").last()
        apps.get_model("guidance", "GuidelinesVersion").objects.create(
            project=project,
            number=1,
            text=project.guidelines,
            user_id=last and last.user_id,
            at=last.at if last else project.created_at,
        )
        if last:
            assignments = apps.get_model("labelling", "Assignment").objects.filter(project=project)
            answers = apps.get_model("labelling", "Annotation").objects
            answers.filter(assignment__in=assignments, at__lt=last.at).update(guidelines_version=0)
            assignments.filter(created_at__lt=last.at).update(guidelines_version=0)


class Migration(migrations.Migration):
    dependencies = [("guidance", "0001_initial")]
    operations = [migrations.RunPython(keep_first_versions, migrations.RunPython.noop)]
