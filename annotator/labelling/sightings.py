"""Who has seen what. Offers, late answers and corrections all consult this one record.

It goes by a sentence's text, so it covers every row that repeats the text, and it orders events
by a counter, so the clock plays no part. Pages and downloads add to it through `blindness`.
"""

from collections.abc import Iterable
from dataclasses import dataclass

from django.db.models import Exists, F, OuterRef, Q, QuerySet

from annotator.core.prepared import Prepared
from annotator.corpus.models import Sentence
from annotator.labelling.models import Seen, Sighting
from annotator.projects.access import active_members
from annotator.projects.models import Member, Project


@dataclass(frozen=True)
class Knowledge:
    """What one person has seen, as conditions on a query of sentences."""

    member: int
    project: int
    alone: bool  # one annotation per sentence, so there is nobody to be blind to
    films: tuple[int, ...]  # whose suggestions they have read
    labels: int  # the id of their latest sighting of all accepted labels, or 0
    annotates: bool  # false for an admin who has said that they never do, and may see anything

    @classmethod
    def of(cls, member: Member) -> "Knowledge":
        rows = _in_bulk(member.pk)
        return cls(
            member.pk,
            member.project_id,
            member.project.annotations_per_sentence == 1,
            tuple(sorted(subject for _, seen, subject in rows if seen == Seen.FILM_SUGGESTIONS)),
            max((pk for pk, seen, _ in rows if seen == Seen.ALL_LABELS), default=0),
            all(seen != Seen.EVERYTHING for _, seen, _ in rows),
        )

    def saw_answers(self) -> Q:
        """They have seen an answer, a comment or an accepted label for the text."""
        saw = self._saw(Seen.ANSWERS)
        if self.labels:
            saw |= Q(Exists(self._same_text().filter(label__after_sighting__lt=self.labels)))
        return saw

    def saw_suggestion(self) -> Q:
        saw = self._saw(Seen.SUGGESTION)
        if self.films:
            # Adding 0 keeps SQLite on the digest's index, and off the film's.
            twins = self._same_text().alias(of=F("film") + 0).filter(of__in=self.films)
            saw = Q(film__in=self.films) | saw | Q(Exists(twins))
        return saw

    def not_blind(self) -> Q:
        """No answer of theirs may count as one of the sentence's blind answers."""
        return Q(pk__in=()) if self.alone else self.saw_answers()

    def is_informed(self, sentence_id: int, *, assisted: bool) -> bool:
        """Whether they know more of the sentence than an annotator in such a slot may."""
        return not self.annotates or bool(_informed(sentence_id, knowledge=self, assisted=assisted))

    def _saw(self, seen: Seen) -> Q:
        own = Sighting.objects.filter(member=self.member, seen=seen)
        return Q(Exists(own.filter(subject=OuterRef("digest"))))

    def _same_text(self) -> QuerySet[Sentence]:
        return Sentence.objects.by_id(self.project).filter(digest=OuterRef("digest"))


def blind_members(project: Project) -> QuerySet[Member]:
    """The project's people, without the admins who have said that they never annotate."""
    return active_members().filter(project=project).exclude(sightings__seen=Seen.EVERYTHING)


def record_sightings(member: Member, seen: Seen, subjects: Iterable[int]) -> None:
    rows = [Sighting(member=member, seen=seen, subject=subject) for subject in set(subjects)]
    Sighting.objects.bulk_create(rows, ignore_conflicts=True)


def latest_sighting_of_labels(project_id: int) -> int:
    """A label stored now was not among those that this sighting, or an earlier one, showed."""
    return max(_of_labels(project_id), default=0)


@Prepared
def _in_bulk(member: int) -> QuerySet[Sighting, tuple[int, str, int]]:
    kinds = Seen.FILM_SUGGESTIONS, Seen.ALL_LABELS, Seen.EVERYTHING
    return Sighting.objects.filter(member=member, seen__in=kinds).values_list(
        "pk", "seen", "subject"
    )


@Prepared
def _of_labels(project: int) -> QuerySet[Sighting, int]:
    rows = Sighting.objects.filter(member__project=project, seen=Seen.ALL_LABELS)
    return rows.values_list("pk", flat=True)


@Prepared
def _informed(sentence: int, *, knowledge: Knowledge, assisted: bool) -> QuerySet[Sentence, int]:
    knows = knowledge.not_blind()
    if not assisted:
        knows |= knowledge.saw_suggestion()
    return Sentence.objects.filter(knows, pk=sentence).values_list("pk", flat=True)
