"""Fetch sentences by the ids that a person sent, and say why one cannot be had."""

from collections.abc import Collection

from rest_framework.exceptions import NotFound

from annotator.corpus.models import Sentence, Visibility
from annotator.projects.models import Project


def live_sentences(project: Project, ids: Collection[int]) -> list[Sentence]:
    """In the order of their ids. Any that is not live gives a 404."""
    found = Sentence.objects.by_id(project.pk).in_bulk(ids)
    for pk in sorted(ids):
        if pk not in found or found[pk].visibility == Visibility.IMPORTING:
            raise NotFound(f"The project has no sentence {pk}.")
        if found[pk].visibility == Visibility.ARCHIVED:
            if found[pk].script.visibility == Visibility.LIVE:
                raise NotFound(f"Sentence {pk} is archived, since a later draft has its own label.")
            raise NotFound(
                f"Sentence {pk} is archived, with {found[pk].script.name}. "
                "Restore that script on the Scripts page."
            )
        if found[pk].visibility != Visibility.LIVE:
            raise NotFound(f"Sentence {pk} was removed when its script was corrected.")
    return [found[pk] for pk in sorted(found)]
