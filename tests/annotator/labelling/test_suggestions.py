from dataclasses import replace

import pytest

from annotator.corpus.models import Origin, Sentence, Stage
from annotator.labelling.models import Assignment, Suggestion
from annotator.labelling.models import SuggestionSource as Source
from annotator.labelling.suggestions import NewSuggestion, store_suggestions
from extraction.validation import parse_events
from tests.support import EXAMPLE, SHOOTS, accept, add_sentences

EVENTS = parse_events([SHOOTS], EXAMPLE)


def store(sentence, source, events=EVENTS, **options):
    suggestions = [NewSuggestion(sentence, events)]
    return store_suggestions(sentence.project, suggestions, source, schema_version=1, **options)


def unmatched(project, **options):
    [sentence] = add_sentences(project, EXAMPLE, **options)
    rows = Sentence.objects.filter(pk=sentence.pk)
    rows.update(stage=Stage.UNMATCHED, origin=Origin.NONE)
    return rows


@pytest.mark.parametrize("source", Source)
def test_every_source_is_recorded_and_shown_to_one_of_the_two(project, ann, bo, source):
    [sentence] = add_sentences(project, EXAMPLE)
    assert store(sentence, source) == {sentence.pk}
    field = "hints" if source == Source.TEMPLATE else "suggestion"
    first, second = ann.next(), bo.next()
    assert (first[field], first["suggestion_source"]) == ([SHOOTS], source)
    assert (second["suggestion"], second["hints"], second["suggestion_source"]) == (None, [], None)
    store(sentence, Source.IMPORT, ())
    shown = Assignment.objects.order_by("pk").values_list("suggestion_source", flat=True)
    assert list(shown) == [source, ""]


@pytest.mark.parametrize("source", Source)
def test_no_source_suggests_for_a_labelled_sentence_or_for_changed_text(project, source):
    labelled, edited = add_sentences(project, EXAMPLE, f"{EXAMPLE} Twice.")
    accept(labelled)
    Sentence.objects.filter(pk=edited.pk).update(digest=1)
    assert store(labelled, source) == store(edited, source) == set()
    assert not Suggestion.objects.exists()


@pytest.mark.parametrize(
    ("first", "second", "options", "standing"),
    [
        (Source.MODEL, Source.IMPORT, {}, Source.IMPORT),
        (Source.IMPORT, Source.MODEL, {}, Source.IMPORT),
        (Source.IMPORT, Source.MODEL, {"replace_imported": True}, Source.MODEL),
        (Source.MODEL, Source.TEMPLATE, {}, Source.MODEL),
        (Source.STARTER, Source.MODEL, {}, Source.MODEL),
        (Source.MODEL, Source.LLM, {}, Source.MODEL),
        (Source.LLM, Source.STARTER, {}, Source.LLM),
    ],
)
def test_which_source_replaces_which(project, first, second, options, standing):
    [sentence] = add_sentences(project, EXAMPLE)
    store(sentence, first)
    store(sentence, second, (), **options)
    stored = Suggestion.objects.get()
    assert (stored.source, bool(stored.events)) == (standing, standing == first)


def test_a_confident_event_brings_a_sentence_in_until_a_later_suggestion_has_none(project):
    rows = unmatched(project)
    for confidence, stage in ((0.3, Stage.UNMATCHED), (0.9, Stage.FILTER), (0.3, Stage.UNMATCHED)):
        store(rows.get(), Source.MODEL, [replace(EVENTS[0], confidence=confidence)])
        assert rows.get().stage == stage
    store(rows.get(), Source.IMPORT)
    assert rows.get().stage == Stage.ANNOTATE


@pytest.mark.parametrize("source", [Source.IMPORT, Source.MODEL])
def test_no_source_brings_in_dev_or_test_text(project, source):
    for rows in (unmatched(project, film="test film", split="test"), unmatched(project)):
        store(rows.get(), source)
        assert rows.get().stage == Stage.UNMATCHED
