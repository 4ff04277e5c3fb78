import pytest
from django.db import connection
from django.test.utils import CaptureQueriesContext

from annotator.administration.projects import create_project
from annotator.corpus.models import Template
from annotator.labelling.leases import take_back
from annotator.labelling.models import Annotation, Assignment, Seen, Sighting
from annotator.labelling.models import SuggestionSource as Source
from annotator.labelling.suggestions import set_order
from extraction.schema import Schema
from tests.support import EXAMPLE, SHOOTS, Person, add_sentences, event, suggest

HINT = event(EXAMPLE, "Exchange of Fire", "shoots")


def test_one_of_the_two_gets_hints_which_are_recorded_as_a_suggestion(project, ann, bo):
    add_sentences(project, EXAMPLE)
    first, second = ann.next(), bo.next()
    assert (first["hints"], first["suggestion"]) == ([HINT], None)
    assert (second["hints"], second["sentence"]["matches"]) == ([], [])
    rows = Assignment.objects.order_by("pk").values_list("assisted", "suggestion_source")
    assert list(rows) == [(True, "template"), (False, "")]
    assert Sighting.objects.get(seen=Seen.SUGGESTION).member.user == ann.user


@pytest.mark.parametrize("split", ["dev", "test"])
def test_dev_and_test_get_no_hints(project, ann, split):
    add_sentences(project, EXAMPLE, split=split)
    assert ann.next()["hints"] == []
    assert not Assignment.objects.get().assisted


def test_a_sentence_that_no_template_matches_is_answered_unassisted(project, ann):
    add_sentences(project, "A quiet room.")
    assert ann.next()["hints"] == []
    assert not Assignment.objects.get().assisted


def test_a_model_that_found_nothing_has_still_read_the_sentence(project, ann):
    suggest(add_sentences(project, EXAMPLE)[0])
    offered = ann.next()
    assert (offered["suggestion"], offered["hints"]) == ([], [])


def test_hints_take_the_place_of_a_source_that_is_worse_on_dev(project, ann):
    suggest(add_sentences(project, EXAMPLE)[0], SHOOTS, near_misses=[SHOOTS])
    set_order(project, [Source.LLM, Source.STARTER, Source.TEMPLATE, Source.MODEL])
    offered = ann.next()
    assert (offered["suggestion"], offered["near_misses"], offered["hints"]) == (None, [], [HINT])
    assert Assignment.objects.get().model_version is None


def test_hints_follow_the_templates_of_any_schema_as_they_are_edited(db):
    schema = Schema(("item",), {"Drug": "item"}, {"Dose": ("Drug",), "Harm": ("Drug",)})
    project = create_project("drugs", by=None, schema=schema, annotations_per_sentence=1)
    person, text = Person(project, "di"), "She took “é” pills and fainted."
    add_sentences(project, text, f"{text} Twice.")
    Template.objects.create(project=project, type="Dose", pattern="take")
    assert person.answer()["hints"] == [event(text, "Dose", "took")]
    project.templates.update(type="Harm", pattern="faint")
    assert person.next()["hints"] == [event(text, "Harm", "fainted")]


def test_hints_never_cost_an_earlier_holder_their_late_answer(project, ann, bo):
    add_sentences(project, EXAMPLE)
    left = ann.next()
    take_back(project, Assignment.objects.all())
    assert bo.next()["hints"] == []
    assert ann.submit(left, SHOOTS).status_code == 200


@pytest.mark.parametrize(("answer", "accepted"), [([SHOOTS], True), ([], False)])
def test_hints_are_accepted_when_the_answer_has_their_triggers(project, ann, answer, accepted):
    add_sentences(project, EXAMPLE)
    ann.answer(*answer)
    assert Annotation.objects.get().as_suggested is accepted


def test_hints_take_no_more_queries_than_a_suggestion(project, ann, bo):
    counts = []
    for person, text in ((ann, EXAMPLE), (bo, f"{EXAMPLE} Twice.")):
        [sentence] = add_sentences(project, text)
        if person is bo:
            suggest(sentence, SHOOTS)
        with CaptureQueriesContext(connection) as queries:
            assert person.next()["suggestion_source"]
        # The look-ups of the queue's lanes vary with whose turn it is.
        counts.append(sum('"rank" ASC' not in query["sql"] for query in queries))
        type(sentence).objects.update(stage="accepted")
    assert counts[0] == counts[1]
