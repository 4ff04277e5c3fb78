from collections import Counter
from dataclasses import replace

import pytest

from extraction.attributes import READY_MADE
from extraction.characters.interactions import LinkedSentence
from extraction.characters.page import page_data
from extraction.characters.tables import edge_table
from extraction.events import Argument, Event, Span
from extraction.formats.spellings import AttributeMatcher
from extraction.quality.edits import ChangeType, Mark, NoPlaceError
from extraction.quality.feedback import differences, likeness
from extraction.schema import movie_schema
from extraction.scoring import MEASURES, Counts, score

TEXT = "Mia never hits Rex."
SCHEMA = replace(movie_schema(), attributes=READY_MADE, attribute_types={"Modality": ("Fight",)})
PEOPLE = (
    Argument("Attacker", Span(0, 3)).linked(["MIA"]),
    Argument("Victim", Span(15, 18)).linked(["REX"]),
)
HITS = Event("Fight", Span(10, 14), PEOPLE)
NEVER = HITS.with_attributes({"Polarity": "negated"})
TRIES = HITS.with_attributes({"Modality": "attempted"})


def test_attributes_are_scored_apart_and_only_where_there_are_any():
    scores = score([([NEVER], [NEVER]), ([NEVER], [TRIES]), ([NEVER], []), ([HITS], [HITS])])
    assert scores["attribute_cls"] == Counts(correct=1, predicted=2, gold=3)
    assert scores["attribute_given_trigger"] == Counts(correct=1, predicted=2, gold=2)
    assert scores["trigger_cls"] == Counts(3, 3, 4)
    assert list(score([([HITS], [HITS])])) == list(MEASURES)


def test_an_import_knows_a_negation_that_was_renamed():
    renamed = replace(
        SCHEMA, attributes={"Truth": ("true", "untrue")}, negating={"Truth": ("untrue",)}
    )
    [event] = AttributeMatcher(renamed, Counter()).adopt([NEVER], print)
    assert event.attributes == (("Truth", "untrue"),)
    narrowed = replace(renamed, attribute_types={"Truth": ("Travel",)})
    assert not list(AttributeMatcher(narrowed, Counter()).adopt([NEVER], lambda *_: None))


def test_practice_counts_and_explains_a_wrong_value():
    assert likeness([TRIES], [NEVER]) == 0.75
    assert differences([TRIES], [NEVER], TEXT) == [
        "The Modality of “hits” is not attempted.",
        "The Polarity of “hits” is negated.",
    ]


def test_changing_many_types_at_once_keeps_a_value_or_leaves_the_label_alone():
    edit, marks = ChangeType(SCHEMA, "Travel", {}), [Mark(HITS.trigger, "Fight", "")]
    assert edit.apply([NEVER], marks)[0].attributes == NEVER.attributes
    with pytest.raises(NoPlaceError, match="Travel has no attribute Modality"):
        edit.apply([TRIES], marks)


def test_a_negated_event_is_no_edge_and_is_told_apart_on_the_film_page():
    film = [LinkedSentence("1", 1, "", TEXT, [HITS, NEVER, TRIES])]
    assert [row[:4] for row in edge_table(film, SCHEMA)[1]] == [["MIA", "REX", "Directed", 2]]
    events = page_data("Film", film, SCHEMA, 1)["sentences"][0]["events"]
    told = [(event["values"], event["negated"]) for event in events]
    assert told == [([], False), (["negated"], True), (["attempted"], False)]
