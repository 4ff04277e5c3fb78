"""Write labelled rows: new sentences hidden, and changes to live ones last."""

from collections.abc import Mapping, Sequence

from django.db import transaction

from annotator.corpus.initial_stage import place, place_as_accepted
from annotator.corpus.models import Film, Script, Sentence
from annotator.importing.label_matching import Effect, RowPlan
from annotator.labelling import stages
from annotator.labelling.labels import store_labels
from annotator.labelling.linking.files import store_imported
from annotator.labelling.models import Label, Source, SuggestionSource
from annotator.labelling.suggestions import NewSuggestion, store_suggestions
from annotator.projects.models import Project
from annotator.projects.versions import Translator, hold_schema
from extraction.events import Event

Labelled = list[tuple[Sentence, tuple[Event, ...]]]


class LabelWriter:
    def __init__(self, project: Project) -> None:
        self.project = project
        self.version = project.schema_version  # the one that the rows were checked against

    def add(self, script: Script, films: Mapping[str, Film], plans: Sequence[RowPlan]) -> None:
        new = [(self._sentence(script, films[p.row.sentence.document], p), p) for p in plans]
        with transaction.atomic():
            hold_schema(self.project)
            Sentence.objects.bulk_create(sentence for sentence, _ in new)
            if labels := self._events([pair for pair in new if pair[1].accepts]):
                store_labels(self.project, labels, Source.IMPORTED)
                store_imported(self.project, labels)
            self._suggest(new)

    @transaction.atomic
    def change(self, script: Script, plans: Sequence[RowPlan]) -> None:
        """Apply rows to live sentences. One that people have got to first becomes REFUSED."""
        hold_schema(self.project)
        ids = {twin.pk for plan in plans for twin in plan.twins}
        locked = Sentence.objects.filter(pk__in=ids).order_by("pk").select_for_update(no_key=True)
        sentences = {sentence.pk: sentence for sentence in locked}
        pairs = [(sentences[plan.target.pk], plan) for plan in plans if plan.target]
        self._suggest(pairs)
        self._accept([pair for pair in pairs if pair[1].accepts])
        store_imported(self.project, self._events([pair for pair in pairs if pair[1].has_links]))
        self._take_over(script, [plan for plan in plans if not plan.target])

    def _accept(self, pairs: Sequence[tuple[Sentence, RowPlan]]) -> None:
        last = {sentence.pk: (sentence, plan) for sentence, plan in pairs}
        taken = stages.accept_imported(self.project, self._events([*last.values()]))
        for sentence, plan in pairs:
            own = plan.split or sentence.split, dict(plan.row.sentence.extra) or sentence.extra
            if sentence.pk not in taken:
                plan.effect = Effect.REFUSED
            elif own != (sentence.split, sentence.extra):
                sentence.split, sentence.extra = own
                sentence.save(update_fields=["split", "extra"])

    def _take_over(self, script: Script, plans: Sequence[RowPlan]) -> None:
        """A new row labels its text, so nobody else need. Its own film's labellers come first."""
        busy = stages.give_way({twin.pk for plan in plans for twin in plan.twins})
        for plan in plans:
            row = plan.row.sentence
            if any(t.pk in busy and t.film__document == row.document for t in plan.twins):
                plan.effect = Effect.REFUSED
                twins = Sentence.objects.filter(digest=plan.digest, film__document=row.document)
                unused = twins.filter(script=script, key=row.id)
                Label.objects.filter(sentence__in=unused).delete()
                unused.delete()

    def _sentence(self, script: Script, film: Film, plan: RowPlan) -> Sentence:
        row = plan.row.sentence
        sentence = Sentence(
            project_id=self.project.pk,
            film_id=film.pk,
            script_id=script.pk,
            key=row.id,
            text=row.text,
            extra=dict(row.extra) or None,
            split=plan.split or film.split,
        )
        if plan.accepts:
            place_as_accepted(sentence, self.project)
        else:
            place(sentence, self.project, None)
        return sentence

    def _events(self, pairs: Sequence[tuple[Sentence, RowPlan]]) -> Labelled:
        translator = Translator(self.project)
        return [(s, translator.translate(p.row.sentence.events, self.version)) for s, p in pairs]

    def _suggest(self, pairs: Sequence[tuple[Sentence, RowPlan]]) -> None:
        last = {s.pk: (s, plan) for s, plan in pairs if plan.effect is Effect.SUGGESTED}
        stored = store_suggestions(
            self.project,
            [NewSuggestion(s, events) for s, events in self._events([*last.values()])],
            SuggestionSource.IMPORT,
            schema_version=self.project.schema_version,
        )
        for sentence, plan in pairs:
            if plan.effect is Effect.SUGGESTED and sentence.pk not in stored:
                plan.effect = Effect.REFUSED
