from typing import Any

from django.db import migrations


def copy_aliases(apps: Any, schema_editor: Any) -> None:
    CastEdit = apps.get_model("linking", "CastEdit")
    CastEdit.objects.bulk_create(
        CastEdit(film_id=alias.film_id, form=alias.name, meaning=alias.character)
        for alias in apps.get_model("browsing", "Alias").objects.order_by("pk")
    )


class Migration(migrations.Migration):
    dependencies = [("browsing", "0001_initial"), ("linking", "0001_initial")]

    # It runs backwards only on an empty database, before an older backup is restored.
    operations = [migrations.RunPython(copy_aliases, migrations.RunPython.noop)]
