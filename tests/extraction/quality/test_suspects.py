from dataclasses import replace

from extraction.events import Argument, Event, Sentence, Span
from extraction.quality.folds import fold_numbers
from extraction.quality.suspects import suspicion

TEXT = "Mia hits Rex."
MIA, HITS, REX = Span(0, 3), Span(4, 8), Span(9, 12)
RIGHT = Event("Fight", HITS, (Argument("Attacker", MIA), Argument("Victim", REX)))
READ = Event("Fight", HITS, tuple(replace(a, confidence=0.9) for a in RIGHT.arguments), 0.95)


def suspect(label, *readings):
    return suspicion(Sentence("1", "film", TEXT, label), readings)


def test_each_kind_of_error_outranks_a_right_label_and_a_blank_model():
    wrong = {
        "finds Fight on “hits”": [
            (),
            (Event("Chase", HITS),),
            (replace(RIGHT, trigger=Span(4, 12)),),
        ],
        "finds “Rex” as the Victim of “hits”": [
            (replace(RIGHT, arguments=(RIGHT.arguments[0], Argument("Weapon", REX))),)
        ],
    }
    for reason, labels in wrong.items():
        for label in labels:
            assert suspect(label, READ).reason == reason
            assert (
                suspect(label, READ).score > suspect((RIGHT,)).score > suspect((RIGHT,), READ).score
            )


def test_a_label_that_the_model_nearly_chose_is_less_suspect():
    label, close = (Event("Chase", HITS),), Event("Chase", HITS, (), 0.6)
    assert suspect(label, READ, close).score < suspect(label, READ).score


def test_belief_split_over_triggers_adds_up_against_a_label_without_that_type():
    split = [Event("Fight", span, (), sure) for span, sure in ((MIA, 0.25), (HITS, 0.5))]
    assert suspect((), *split) == (0.75, "finds Fight on “hits”")
    assert suspect((Event("Fight", MIA),), *split).score == 0.5


def test_a_ruled_out_label_is_more_suspect_than_a_missing_one():
    unsure = replace(READ, confidence=0.6)
    assert suspect((Event("Chase", HITS),), unsure).score > suspect((), unsure).score == 0.6


def test_a_rival_that_the_model_likes_less_than_the_label_raises_no_doubt():
    wider = Event("Fight", Span(4, 12), (), 0.9)
    assert suspect((RIGHT,), READ, wider) == suspect((RIGHT,), READ)


def test_identical_text_shares_a_fold():
    sentences = [Sentence(str(n), "film", f"Text {n % 12}.") for n in range(24)]
    numbers = fold_numbers(sentences, 3, seed=0)
    assert numbers[:12] == numbers[12:]
    assert sorted(numbers[:12]) == [0] * 4 + [1] * 4 + [2] * 4
