"""Gather version 0.1's four records of who had seen what into sightings, and keep its skips."""

from typing import Any

from django.db import migrations
from django.db.models import Exists, OuterRef

BY_TEXT = """
    INSERT INTO labelling_sighting (member_id, seen, subject)
    SELECT DISTINCT m.id, '{seen}', s.digest FROM {table} t
    JOIN corpus_sentence s ON s.id = t.sentence_id
    JOIN projects_member m ON m.project_id = s.project_id AND m.user_id = t.user_id
    WHERE t.{condition}
"""
COPIES = (
    BY_TEXT.format(seen="answers", table="labelling_bar", condition="saw_answers"),
    BY_TEXT.format(seen="suggestion", table="labelling_assignment", condition="assisted"),
    """
    INSERT INTO labelling_sighting (member_id, seen, subject)
    SELECT m.id, 'film', f.id FROM labelling_filmview v
    JOIN corpus_film f ON f.id = v.film_id
    JOIN projects_member m ON m.project_id = f.project_id AND m.user_id = v.user_id
    """,
    """
    INSERT INTO labelling_exclusion (sentence_id, user_id, queue)
    SELECT sentence_id, user_id, queue FROM labelling_bar WHERE NOT saw_answers
    """,
)


def order_sightings_of_labels(apps: Any, schema_editor: Any) -> None:
    """The stored times are the only evidence of which labels each download held."""
    sightings, labels, past = (
        apps.get_model("labelling", name).objects for name in ("Sighting", "Label", "PastLabel")
    )
    members = apps.get_model("projects", "Member").objects.exclude(labels_seen_at=None)
    for member in members.order_by("labels_seen_at"):
        sighting = sightings.create(member=member, seen="labels", subject=0)
        earlier = past.filter(sentence=OuterRef("pk"), at__lte=member.labels_seen_at)
        later = labels.filter(project=member.project_id, at__gt=member.labels_seen_at)
        later.filter(~Exists(earlier)).update(after_sighting=sighting.pk)


class Migration(migrations.Migration):
    dependencies = [("labelling", "0006_sightings")]

    operations = [
        migrations.RunSQL(COPIES, migrations.RunSQL.noop),
        migrations.RunPython(order_sightings_of_labels, migrations.RunPython.noop),
    ]
