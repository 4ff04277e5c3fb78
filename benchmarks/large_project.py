"""Build a large project in the database at hand, from a labelled dataset's repeated rows.

python -m benchmarks.large_project DATASET [SENTENCES [ANNOTATIONS]]

It is made up for measuring speed. Answers and suggestions are the dataset's labels with random
slips, so no score or agreement in it means anything. Call `open_database()` before importing this.
"""

import random
import sys
from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import replace
from datetime import datetime, timedelta
from itertools import cycle, islice
from pathlib import Path

if __name__ == "__main__":
    from annotator.commands.database import open_database

    open_database()

from django.db import transaction
from django.db.models import OuterRef
from django.utils import timezone

from annotator.accounts.models import User
from annotator.administration.people import find_or_add_user, set_role
from annotator.administration.projects import create_project
from annotator.core.errors import ConflictError
from annotator.core.rows import chunks
from annotator.corpus.initial_stage import project_screen
from annotator.corpus.models import Film, Script, Sentence, Stage, Visibility
from annotator.importing.storing import store_script
from annotator.labelling import models as work
from annotator.labelling import rounds
from annotator.labelling.guidance.precedents import make_precedent
from annotator.labelling.labels import store_labels
from annotator.labelling.settling import _compare
from annotator.labelling.sightings import record_sightings
from annotator.learning import scores
from annotator.learning.models import LearningState, ModelVersion
from annotator.projects.models import Project
from annotator.quality import practice, word_index
from annotator.quality.pilots.setup import start_pilot
from extraction.events import Event, events_to_json
from extraction.events import Sentence as Row
from extraction.formats.native import read_sentences
from extraction.schema import Schema
from extraction.scoring import score, scores_to_json
from extraction.screenplay.paragraphs import Kind, Paragraph
from extraction.training.report import Report

SLUG = "large"
PEOPLE = {"admin": "admin", "judge": "adjudicator"} | {
    f"annotator{n}": "annotator" for n in range(6)
}
FILM = 2500  # sentences
DAYS = 30
GENRES = ("Action", "Drama", "Thriller", "Comedy", "Science fiction")

Events = tuple[Event, ...]


def build(dataset: Path, sentences: int = 100_000, annotations: int = 20_000) -> Project:
    """`annotations` counts blind ones. Adjudications, audits and suggestions come on top."""
    project = create_project(SLUG, by=None, schema=Schema.load(dataset / "schema.json"))
    builder = Builder(project, list(read_sentences(dataset / "train.jsonl")))
    with transaction.atomic():
        builder.add_films(sentences)
        builder.add_answers(annotations // 2)
        builder.add_suggestions()
        builder.add_models()
        builder.add_loose_ends()
    return project


def find_or_build(dataset: Path, sentences: int) -> Project:
    """A tenth of the sentences have two annotations. An earlier version may have built it."""
    project = Project.objects.filter(slug=SLUG).first() or build(dataset, sentences, sentences // 5)
    if not project.pilots.exists():
        add_later_features(project)
    word_index.catch_up(project)  # as a worker would have, label by label
    return project


def add_later_features(project: Project) -> None:
    Project.objects.filter(pk=project.pk).update(link_queue=True)
    admin = project.members.get(user__username="admin")
    start_pilot(project, "First pilot", by=admin.user, size=20)
    accepted = Sentence.objects.live(project).filter(stage=Stage.ACCEPTED, split="train")
    for pk in accepted.order_by("pk").values_list("pk", flat=True)[100:200]:
        with suppress(ConflictError):  # dev or test has its text
            make_precedent(pk, "A made-up precedent.", by=admin)


class Builder:
    def __init__(self, project: Project, rows: list[Row]) -> None:
        self.project, self.rows, self.rng = project, rows, random.Random(0)
        self.users = {name: find_or_add_user(name) for name in PEOPLE}
        for name, role in PEOPLE.items():
            set_role(project, self.users[name], role, by=None)
        self.annotators = [self.users[name] for name in PEOPLE if PEOPLE[name] == "annotator"]
        self.truth: dict[str, Events] = {}
        self.live = Sentence.objects.live(project)

    def add_films(self, count: int) -> None:
        screen = project_screen(self.project)
        numbered = enumerate(islice(cycle(self.rows), count))
        # One text in fifty keeps no number, and so is a repeat, as in real scripts.
        rows = [
            replace(r, text=f"{r.text} ({n})") if n % len(self.rows) % 50 else r
            for n, r in numbered
        ]
        self.truth = {row.text: row.events for row in rows}
        for number, start in enumerate(range(0, count, FILM)):
            film = Film.objects.create(
                project=self.project,
                document=f"film-{number + 1}",
                title=f"Film {number + 1}",
                genre=GENRES[number % len(GENRES)],
                split={8: "dev", 9: "test"}.get(number % 10, "train"),
            )
            script = Script.objects.create(
                project=self.project,
                film=film,
                name=f"{film.document}.txt",
                visibility=Visibility.LIVE,
            )
            paragraphs = list(self._paragraphs(rows[start : start + FILM]))
            cuts = [(at, 0, p.text) for at, p in enumerate(paragraphs) if p.kind is Kind.ACTION]
            store_script(script, film, paragraphs, cuts, screen)
        hits = list(self.live.filter(stage=Stage.FILTER).values_list("pk", flat=True))
        for chunk in chunks(self.rng.sample(hits, len(hits) * 2 // 3)):
            Sentence.objects.filter(pk__in=chunk).update(stage=Stage.ANNOTATE)

    def _paragraphs(self, rows: Sequence[Row]) -> Iterator[Paragraph]:
        fillers = (r.text[slice(*a.span)] for r in rows for e in r.events for a in e.arguments)
        names = [name.upper() for name in fillers if name.istitle()][:80] or ["VOICE"]
        for place, row in enumerate(rows):
            scene = place // 16 + 1
            if place % 16 == 0:
                yield Paragraph(Kind.HEADING, f"INT. ROOM {scene} - NIGHT", scene=scene)
            yield Paragraph(Kind.ACTION, row.text, scene=scene)
            if place % 3 == 0:
                yield Paragraph(Kind.CUE, self.rng.choice(names), scene=scene)
                yield Paragraph(Kind.DIALOGUE, "We should not be here after dark.", scene=scene)

    def slip(self, events: Events, chance: float) -> Events:
        if not events or self.rng.random() > chance:
            return events
        first, *rest = events
        return (replace(first, arguments=first.arguments[1:]), *rest)[self.rng.random() < 0.4 :]

    def add_answers(self, count: int) -> None:
        waiting = list(self.live.filter(stage=Stage.ANNOTATE))
        chosen = self.rng.sample(waiting, count)
        size = -(-count // DAYS)
        for day, start in enumerate(range(0, count, size)):
            when = timezone.now() - timedelta(days=DAYS - 1 - day)
            self._answer(chosen[start : start + size], when, settle=day < DAYS - 1)

    def _answer(self, sentences: list[Sentence], when: datetime, *, settle: bool) -> None:
        said = [
            (sentence, user, slot, self.slip(self.truth[sentence.text], 0.15))
            for sentence in sentences
            for slot, user in enumerate(self.rng.sample(self.annotators, 2))
        ]
        held = self._record(said, work.Queue.ANNOTATE, when)
        agreed, disputed = [], []
        for place, sentence in enumerate(sentences):
            both = slice(2 * place, 2 * place + 2)
            answers = [events for *_, events in said[both]]
            pair = _compare(self.project, held[both], *answers)
            (agreed if pair.agreed else disputed).append((sentence, answers[0]))
        decided = [(s, self.truth[s.text]) for s, _ in disputed] if settle else []
        self._record([(s, self.users["judge"], 0, e) for s, e in decided], "adjudicate", when)
        store_labels(self.project, agreed, work.Source.AGREED)
        store_labels(self.project, decided, work.Source.ADJUDICATED)
        for stage, group in ((Stage.ADJUDICATE, disputed), (Stage.ACCEPTED, agreed + decided)):
            Sentence.objects.filter(pk__in=[s.pk for s, _ in group]).update(stage=stage)
        ids = [sentence.pk for sentence in sentences]
        work.Label.objects.filter(pk__in=ids).update(at=when)
        work.Pair.objects.filter(sentence__in=ids).update(day=when.date())
        judge = self.project.members.get(user=self.users["judge"])
        record_sightings(judge, work.Seen.ANSWERS, (sentence.digest for sentence, _ in decided))
        work.Audit.objects.bulk_create(
            work.Audit(
                project=self.project, sentence=s, random=True, changed=e != self.truth[s.text]
            )
            for s, e in agreed[::33]
        )

    def _record(
        self, said: list[tuple[Sentence, User, int, Events]], queue: str, when: datetime
    ) -> list[work.Assignment]:
        shared = {"project": self.project, "queue": queue, "round": 1, "schema_version": 1}
        assignments = []
        for sentence, user, slot, events in said:
            assisted = queue == "annotate" and slot == 0 and sentence.split == "train"
            assignments.append(
                work.Assignment(
                    sentence=sentence,
                    user=user,
                    slot=slot,
                    state=work.State.SUBMITTED,
                    expires_at=when,
                    submitted_at=when,
                    assisted=assisted,
                    suggestion=events_to_json(events, sentence.text) if assisted else None,
                    model_version=1 if assisted else None,
                    overruled=events != self.truth[sentence.text],
                    **shared,
                )
            )
        work.Assignment.objects.bulk_create(assignments)
        work.Annotation.objects.bulk_create(
            work.Annotation(
                assignment=assignment,
                events=events_to_json(events, sentence.text),
                schema_version=1,
                seconds=self.rng.lognormvariate(2.2, 0.5),
                as_suggested=assignment.assisted or None,
            )
            for assignment, (sentence, *_, events) in zip(assignments, said, strict=True)
        )
        own = work.Annotation.objects.filter(assignment=OuterRef("pk")).values("pk")
        work.Assignment.objects.filter(pk__in=[a.pk for a in assignments]).update(answer=own)
        return assignments

    def add_suggestions(self) -> None:
        unlabelled = self.live.filter(label=None).exclude(stage=Stage.DUPLICATE)
        for chunk in chunks(list(unlabelled.values_list("pk", "text"))):
            work.Suggestion.objects.bulk_create(
                work.Suggestion(pk=pk, events=self._guess(text), schema_version=1, model_version=5)
                for pk, text in chunk
            )

    def _guess(self, text: str) -> list[dict]:
        events = self.slip(self.truth[text], 0.3)
        return events_to_json(
            (replace(e, confidence=self.rng.uniform(0.5, 1)) for e in events), text
        )

    def add_models(self) -> None:
        for version in range(1, 6):
            pairs = [(row.events, self.slip(row.events, 1 / version)) for row in self.rows[:300]]
            figures = scores_to_json(score(pairs))
            report = Report(figures, "src-gat", "none", "chain", None, "cpu", 0, 1, 1, 0, 300, [])
            model = ModelVersion.objects.create(
                project=self.project,
                version=version,
                has_weights=False,
                schema_version=1,
                labels=250 * 2**version,
                hours=2.0**version,
                held_out_scenes=False,
                report=report.to_json(),
                breakdown=scores.breakdown(pairs, 1),
            )
        LearningState.objects.update_or_create({"live": model}, project=self.project)

    def add_loose_ends(self) -> None:
        """Something for each of the admin's lists."""
        project, admin = self.project, self.users["admin"]
        accepted = list(self.live.filter(stage=Stage.ACCEPTED).values_list("pk", flat=True)[:70])
        practice.mark(project, accepted[:10], "", by=admin)
        rounds.send_back(project, accepted[10:30], by=admin)
        for pk in accepted[30:50]:
            rounds.queue_audit(project, pk, "Chosen at random for this made-up project.")
        untouched = list(self.live.filter(stage=Stage.ANNOTATE, round=1)[:10])
        for pk in [*accepted[50:], *(sentence.pk for sentence in untouched)]:
            comment = "Does this count as an event?"
            work.Flag.objects.create(
                project=project, sentence_id=pk, user=self.annotators[0], comment=comment
            )
        work.Exclusion.objects.bulk_create(
            work.Exclusion(sentence=sentence, user=user, queue="annotate")
            for sentence in untouched
            for user in self.users.values()
        )


if __name__ == "__main__":
    if len(sys.argv) < 2:
        sys.exit(__doc__)
    build(Path(sys.argv[1]), *map(int, sys.argv[2:]))
