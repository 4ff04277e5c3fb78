"""Apply today's rules of import to what version 0.1 stored. No sentence or label is deleted."""

import hashlib

from django.apps.registry import Apps
from django.db import migrations
from django.db.models import Exists, F, OuterRef

LIVE, REMOVED = 0, 3


def hide_corrected_sentences(apps: Apps, schema_editor: object) -> None:
    """A correction left a sentence that someone had opened in place, with its digest cleared."""
    sentences = apps.get_model("corpus", "Sentence").objects
    left = sentences.filter(digest=0, paragraph=None, stage="unusable", label=None)
    for pk, text in list(left.values_list("pk", "text")):
        digest = int.from_bytes(hashlib.blake2b(text.encode(), digest_size=8).digest(), signed=True)
        sentences.filter(pk=pk).update(visibility=REMOVED, digest=digest)


def return_held_out_rows(apps: Apps, schema_editor: object) -> None:
    """A word in a file's name beat the split that both the row and its film had."""
    sentences = apps.get_model("corpus", "Sentence").objects
    for split in ("dev", "test"):
        sentences.filter(split="train", film__split=split, extra__split=split).update(split=split)


def hide_doubled_rows(apps: Apps, schema_editor: object) -> None:
    """An imported row labelled a second time a script's sentence that people had labelled."""
    sentences = apps.get_model("corpus", "Sentence").objects.filter(visibility=LIVE)
    # By digest first, and with the film in a form that no index serves, or this turns quadratic.
    same = sentences.alias(owner=F("film") + 0).filter(
        digest=OuterRef("digest"),
        owner=OuterRef("film"),
        split=OuterRef("split"),
        paragraph__isnull=False,
        label__isnull=False,
    )
    rows = sentences.filter(paragraph=None, stage="accepted", label__source="imported")
    for pk in list(rows.filter(Exists(same)).values_list("pk", flat=True)):
        sentences.filter(pk=pk).update(visibility=REMOVED)


def queue_unscreened_sentences(apps: Apps, schema_editor: object) -> None:
    """In a project with no templates, they reached nobody."""
    sentences = apps.get_model("corpus", "Sentence").objects
    for project in apps.get_model("projects", "Project").objects.filter(templates=None):
        sentences.filter(project=project, stage="unmatched").update(stage="annotate")


def drop_doubled_templates(apps: Apps, schema_editor: object) -> None:
    """A pattern of several lines came back from its own download as one line."""
    seen = set()
    for template in apps.get_model("corpus", "Template").objects.order_by("pk"):
        key = template.project_id, template.type, ", ".join(template.pattern.strip().splitlines())
        if key in seen:
            template.delete()
        seen.add(key)


class Migration(migrations.Migration):
    dependencies = [
        ("corpus", "0003_removed_sentences_and_revision"),
        ("importing", "0001_initial"),
        ("labelling", "0003_plain_names"),
    ]

    operations = [
        migrations.RunPython(step, migrations.RunPython.noop)
        for step in (
            hide_corrected_sentences,
            return_held_out_rows,
            hide_doubled_rows,
            queue_unscreened_sentences,
            drop_doubled_templates,
        )
    ]
