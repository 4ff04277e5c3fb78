from typing import Any

from django.db import migrations


def name_sources(apps: Any, schema_editor: Any) -> None:
    """Version 0.1 had two sources, and only a model's suggestions had a version."""
    apps.get_model("labelling", "Suggestion").objects.filter(model_version=None).update(
        source="import"
    )
    shown = apps.get_model("labelling", "Assignment").objects.filter(suggestion__isnull=False)
    shown.filter(model_version=None).update(suggestion_source="import")
    shown.exclude(model_version=None).update(suggestion_source="model")


class Migration(migrations.Migration):
    dependencies = [("labelling", "0004_revisions")]

    operations = [migrations.RunPython(name_sources, migrations.RunPython.noop)]
