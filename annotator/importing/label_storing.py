"""Write an import's rows: new sentences out of sight, and changes to old ones last."""

from collections.abc import Mapping, Sequence

from django.db import transaction

from annotator.corpus.models import Film, Lane, Origin, Script, Sentence, Split, Stage
from annotator.corpus.placing import place
from annotator.importing.label_matching import UNTOUCHED, Effect, Step
from annotator.importing.label_report import row_split
from annotator.labelling.labels import store_labels
from annotator.labelling.models import Source, Suggestion
from annotator.projects.models import Project
from annotator.projects.versions import Translator, hold_schema
from extraction.events import Event, events_to_stored


class Store:
    def __init__(self, project: Project) -> None:
        self.project = project
        self.version = project.schema_version  # the one that the rows were checked against

    def add(self, script: Script, films: Mapping[str, Film], steps: Sequence[Step]) -> None:
        new = [(self._sentence(script, films[s.row.sentence.document], s), s) for s in steps]
        with transaction.atomic():
            hold_schema(self.project)
            Sentence.objects.bulk_create(sentence for sentence, _ in new)
            self._label(new)

    @transaction.atomic
    def change(self, steps: Sequence[Step]) -> None:
        """Apply rows to the sentences that were there before, if still nobody holds them."""
        hold_schema(self.project)
        ids = {step.target or 0 for step in steps} | {t.pk for step in steps for t in step.twins}
        locked = Sentence.objects.filter(pk__in=ids).order_by("pk")
        now = {sentence.pk: sentence for sentence in locked.select_for_update(no_key=True)}
        changed: dict[int, tuple[Sentence, Step]] = {}
        moves: dict[Stage, list[int]] = {
            Stage.ACCEPTED: [],
            Stage.DUPLICATE: [],
            Stage.ANNOTATE: [],
        }
        for step in steps:
            if (sentence := now.get(step.target or 0)) is None:
                # The new row answers for its text, so nobody need label that again.
                idle = (now.get(twin.pk) for twin in step.twins if twin.label__source is None)
                moves[Stage.DUPLICATE] += [
                    twin.pk for twin in idle if twin and twin.stage in UNTOUCHED and not twin.taken
                ]
            elif step.effect is Effect.SUGGESTED:
                changed[sentence.pk] = sentence, step
                missed = sentence.stage == Stage.UNMATCHED and sentence.split == Split.TRAIN
                if missed and step.row.sentence.events:
                    moves[Stage.ANNOTATE].append(sentence.pk)
            elif not sentence.taken and sentence.stage not in (Stage.ADJUDICATE, Stage.AUDIT):
                changed[sentence.pk] = sentence, step
                moves[Stage.ACCEPTED].append(sentence.pk)
                self._adopt(sentence, step)
        self._label([*changed.values()])
        for stage in (Stage.DUPLICATE, Stage.ACCEPTED):
            Sentence.objects.filter(pk__in=moves[stage]).update(stage=stage)
        called = Sentence.objects.filter(pk__in=moves[Stage.ANNOTATE])
        called.update(stage=Stage.ANNOTATE, origin=Origin.MODEL, lane=Lane.CHOSEN)

    def _adopt(self, sentence: Sentence, step: Step) -> None:
        """An accepted row brings its own split and extra keys along."""
        own = step.row.split or sentence.split, dict(step.row.sentence.extra) or sentence.extra
        if own != (sentence.split, sentence.extra):
            sentence.split, sentence.extra = own
            sentence.save(update_fields=["split", "extra"])

    def _sentence(self, script: Script, film: Film, step: Step) -> Sentence:
        row = step.row.sentence
        sentence = Sentence(
            project_id=self.project.pk,
            film_id=film.pk,
            script_id=script.pk,
            key=row.id,
            text=row.text,
            extra=dict(row.extra) or None,
            split=row_split(step.effect, step.row.split, film.split),
        )
        place(sentence, self.project, None)
        if step.effect is Effect.ACCEPTED:
            sentence.stage = Stage.ACCEPTED
        return sentence

    def _label(self, pairs: Sequence[tuple[Sentence, Step]]) -> None:
        translator = Translator(self.project)

        def events(step: Step) -> tuple[Event, ...]:
            return translator.translate(step.row.sentence.events, self.version)

        accepted = (Effect.ACCEPTED, Effect.REPLACED)
        if labels := [(s, events(step)) for s, step in pairs if step.effect in accepted]:
            store_labels(self.project, labels, Source.IMPORTED)
        Suggestion.objects.bulk_create(
            [
                Suggestion(
                    sentence_id=sentence.pk,
                    events=events_to_stored(events(step)),
                    schema_version=self.project.schema_version,
                )
                for sentence, step in pairs
                if step.effect is Effect.SUGGESTED
            ],
            update_conflicts=True,
            unique_fields=["sentence"],
            update_fields=["events", "near_misses", "schema_version", "model_version"],
        )
