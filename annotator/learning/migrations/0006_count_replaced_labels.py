from django.apps.registry import Apps
from django.db import migrations
from django.db.models import F


def count_replaced(apps: Apps, schema_editor: object) -> None:
    """The count of labels now includes replaced ones, which are not new to the latest model."""
    for state in apps.get_model("learning.LearningState").objects.filter(labels_at_retrain__gt=0):
        models = apps.get_model("learning.ModelVersion").objects.filter(project=state.pk)
        if latest := models.order_by("version").last():
            known = apps.get_model("labelling.PastLabel").objects.filter(
                sentence__project=state.pk, replaced_at__lte=latest.created_at
            )
            state.labels_at_retrain = F("labels_at_retrain") + known.count()
            state.save(update_fields=["labels_at_retrain"])


class Migration(migrations.Migration):
    dependencies = [
        ("learning", "0005_llm_and_travelling_models"),
        ("labelling", "0013_pilot_source"),
    ]

    operations = [migrations.RunPython(count_replaced, migrations.RunPython.noop)]
