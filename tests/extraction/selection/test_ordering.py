from collections import Counter
from dataclasses import replace

import numpy as np
from hypothesis import given
from hypothesis import strategies as st

from extraction.events import Event, Sentence, Span
from extraction.selection import ordering
from extraction.selection.features import Coverage, Features, PossibleTrigger
from extraction.selection.ordering import order
from extraction.selection.replay import replay
from extraction.selection.spreading import spread
from tests.extraction.toy import SCHEMA

FIGHTS = [Sentence("", "", "Mia hits and runs", (Event("Fight", Span(4, 8)),))] * 50
COVERAGE = Coverage(SCHEMA, FIGHTS)


def features(direction, triggers=0.0, arguments=0.0, effort=5.0, possible=()):
    return Features(triggers, arguments, effort, tuple(possible), np.eye(40, dtype="f4")[direction])


def first(*sentences):
    best = order(sentences, COVERAGE)[0]
    return best.position, best.reason


def test_each_ground_decides_alone_and_is_given_as_the_reason():
    plain = features(0, possible=[PossibleTrigger("Fight", "hits", 1)])
    assert first(plain, features(1, triggers=1)) == (1, "the model is unsure of its triggers")
    assert first(plain, features(1, arguments=1)) == (1, "the model is unsure of its arguments")
    rare, new = (
        features(1, possible=[PossibleTrigger("Travel", "runs", 1)]),
        features(1, possible=[PossibleTrigger("Fight", "Jabs", 1)]),
    )
    assert first(plain, rare) == (1, "it may hold the rare type Travel")
    assert first(plain, new) == (1, "few labels have the word “Jabs”")


def test_of_two_that_teach_as_much_the_quicker_goes_first():
    assert first(features(0, triggers=1, effort=30), features(1, triggers=1, effort=5))[0] == 1


def test_a_near_twin_waits_for_something_different():
    sentences = [
        features(0, triggers=2),
        features(0, triggers=1.9),
        features(1, triggers=1),
    ]
    assert [choice.position for choice in order(sentences, COVERAGE)] == [0, 2, 1]


def test_a_new_word_counts_once():
    words = ["jabs", "JABS", "slugs"]
    sentences = [
        features(n, possible=[PossibleTrigger("Fight", w, 1 - n / 10)]) for n, w in enumerate(words)
    ]
    assert [choice.position for choice in order(sentences, COVERAGE)] == [0, 2, 1]


def test_what_misses_the_shortlist_follows_it_by_priority(monkeypatch):
    monkeypatch.setattr(ordering, "SHORTLIST", 2)
    sentences = [features(n, triggers=n) for n in range(5)]
    assert [choice.position for choice in order(sentences, COVERAGE)] == [4, 3, 2, 1, 0]


CUES = st.builds(
    PossibleTrigger, st.sampled_from(["Fight", "Travel", "Retired"]), st.text(), st.floats(0, 1)
)
ERRORS = st.floats(0, 4)


@given(st.lists(st.builds(features, st.integers(0, 3), ERRORS, ERRORS, possible=st.lists(CUES))))
def test_every_sentence_gets_one_place_and_a_reason(sentences):
    choices = order(sentences, COVERAGE)
    assert sorted(choice.position for choice in choices) == list(range(len(sentences)))
    assert all(choice.reason and choice.priority >= 0 for choice in choices)


def test_spreading_takes_types_and_films_in_turn():
    sentences = (
        [("long", {"Travel"})] * 50 + [("short", {"Travel"})] * 5 + [("long", {"Fight"})] * 5
    )
    head = [sentences[position] for position in spread(sentences)][:10]
    assert Counter(min(types) for _, types in head) == {"Travel": 5, "Fight": 5}
    assert Counter(film for film, _ in head)["short"] == 4


@given(st.lists(st.tuples(st.integers(0, 3), st.sets(st.sampled_from("abc")))))
def test_spreading_places_every_sentence_once(sentences):
    assert sorted(spread(sentences)) == list(range(len(sentences)))


def test_a_replay_has_all_that_is_new_or_corrected_and_does_not_grow_with_the_project():
    before = [Sentence("", "", f"old {n}") for n in range(5000)]
    corrected = Sentence("", "", "old 0", (Event("Fight", Span(0, 3)),))
    today = [corrected, *before[1:], *(Sentence("", "", f"new {n}") for n in range(199))]
    chosen = replay(today, before, seed=0)
    assert {0, *range(5000, 5199)} < set(chosen)
    assert len(set(chosen)) == 600


def test_with_many_labels_the_order_is_random_and_says_so():
    many = Coverage(SCHEMA, FIGHTS[:1] * ordering.GIVES_WAY[1])
    lots = [0.3, 0.9, 0.1]
    sentences = [replace(features(n, triggers=n), lot=lot) for n, lot in enumerate(lots)]
    ranked = order(sentences, many)
    assert [choice.position for choice in ranked] == [1, 0, 2]
    assert {choice.reason for choice in ranked} == {ordering.RANDOM_REASON}
