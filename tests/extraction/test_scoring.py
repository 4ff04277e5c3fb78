import json

import pytest
from click.testing import CliRunner
from hypothesis import given
from hypothesis import strategies as st

from extraction.commands import main
from extraction.errors import InputError
from extraction.events import Argument, Event, Sentence, Span, same_events
from extraction.formats.native import write_sentences
from extraction.scoring import Counts, score, score_sentences

SPANS = st.builds(lambda start: Span(start, start + 1), st.integers(0, 3))
ARGUMENTS = st.lists(st.builds(Argument, st.sampled_from("xy"), SPANS), max_size=3).map(tuple)
EVENTS = st.lists(st.builds(Event, st.sampled_from("AB"), SPANS, ARGUMENTS), max_size=3)


def test_each_measure_counts_what_the_paper_says():
    who, whom, what = Span(0, 1), Span(2, 3), Span(4, 5)
    gold = [
        Event("Fight", Span(6, 7), (Argument("Attacker", who), Argument("Victim", whom))),
        Event("Death", Span(8, 9), (Argument("Victim", whom),)),
        Event("Chase", Span(10, 11), (Argument("Vehicle", what),)),
    ]
    predicted = [
        Event("Fight", Span(6, 7), (Argument("Attacker", who), Argument("Weapon", whom))),
        Event("Fight", Span(8, 9)),
        Event("Chase", Span(12, 13), (Argument("Vehicle", what),)),
    ]
    assert score([(gold, predicted)]) == {
        "trigger_id": Counts(2, 3, 3),
        "trigger_cls": Counts(1, 3, 3),
        "argument_id": Counts(3, 3, 4),
        "argument_cls": Counts(2, 3, 4),
        "argument_attached": Counts(1, 3, 4),
    }
    counts = Counts(2, 3, 4)
    assert (counts.precision, counts.recall, counts.f1) == (2 / 3, 1 / 2, 4 / 7)


@given(EVENTS, EVENTS)
def test_swapping_sides_swaps_precision_and_recall(one, other):
    forth, back = score([(one, other)]), score([(other, one)])
    assert all(forth[name].precision == back[name].recall for name in forth)


@given(EVENTS)
def test_order_and_confidence_do_not_make_events_differ(events):
    turned = [Event(e.type, e.trigger, e.arguments[::-1], 0.5) for e in reversed(events)]
    assert same_events(events, turned)
    assert not same_events(events, [*turned, Event("C", Span(0, 1))])


def test_sentences_pair_by_id_and_a_missing_one_is_a_miss(tmp_path):
    gold = [Sentence(key, "film", "Go.", (Event("Travel", Span(0, 2)),)) for key in "abc"]
    write_sentences(tmp_path / "gold.jsonl", gold)
    write_sentences(tmp_path / "predicted.jsonl", gold[:0:-1])
    files = [str(tmp_path / name) for name in ("gold.jsonl", "predicted.jsonl")]
    printed = json.loads(CliRunner().invoke(main, ["score", *files]).stdout)["trigger_cls"]
    assert (printed["precision"], printed["recall"], printed["f1"]) == (1, 2 / 3, 0.8)


@pytest.mark.parametrize(
    ("predicted", "cause"),
    [
        ([Sentence("b", "", "Go.")], "not among"),
        ([Sentence("a", "", "Stop.")], "different text"),
        ([Sentence("a", "", "Go."), Sentence("a", "", "Go.")], "Two predicted"),
    ],
)
def test_files_that_do_not_belong_together_are_refused(predicted, cause):
    with pytest.raises(InputError, match=cause):
        score_sentences([Sentence("a", "", "Go.")], predicted)
