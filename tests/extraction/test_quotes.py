import pytest
from hypothesis import given
from hypothesis import strategies as st

from extraction.errors import InputError
from extraction.events import Span
from extraction.quotes import Aligner, locate_quotes
from extraction.words import word_spans


@pytest.mark.parametrize(
    ("text", "quote", "found"),
    [
        ("Then he takes the gun.", "he", ["he"]),
        ("He falls, and he dies.", "he", ["he"]),
        ("RUTH  MILLER falls.", " Ruth Miller", ["RUTH  MILLER"]),
        ("He hits Ruth’s jaw.", "Ruth's jaw", ["Ruth’s jaw"]),
        ("😀 Rene\u0301e runs.", "Ren\u00e9e", ["Rene\u0301e"]),
        ("彼得向露丝开枪。", "开枪", ["开枪"]),
        ("no no no", "no no", ["no no", "no no"]),
        ("A gunshot.", "gun", []),
        ("A gunshot.", " ", []),
    ],
)
def test_quotes_are_whole_words(text, quote, found):
    assert [text[start:end] for start, end in Aligner(text).occurrences(quote)] == found


@given(st.text("ab AB'’.ßﬁ枪😀\u0301\n\x01", max_size=20), st.data())
def test_any_run_of_words_is_found_where_it_stands(text, data):
    if words := word_spans(text):
        first, last = sorted(data.draw(st.sampled_from(words)) for _ in range(2))
        span = Span(first.start, last.end)
        assert span in Aligner(text).occurrences(text[span.start : span.end])


def row(**victim):
    event = {"type": "Fight", "trigger": "hits", "arguments": [{"role": "Victim", **victim}]}
    return {"text": "A man hits a man.", "events": [event]}


def test_a_row_gets_its_offsets():
    [event] = locate_quotes(row(text="man", occurrence=2))["events"]
    assert event["trigger"] == {"start": 6, "end": 10, "text": "hits"}
    assert event["arguments"] == [{"role": "Victim", "start": 13, "end": 16, "text": "man"}]


@pytest.mark.parametrize(
    ("victim", "words"),
    [
        ({"text": "man"}, "Event 1: the Victim 'man' is ambiguous: the text has it 2 times"),
        ({"text": "man", "occurrence": 3}, "the Victim 'man' has no occurrence 3"),
        ({"text": "man", "occurrence": "2"}, "needs a whole number"),
        ({"text": "woman"}, "the Victim 'woman' is not in the text"),
    ],
)
def test_a_quote_without_one_place_is_refused_by_name(victim, words):
    with pytest.raises(InputError, match=words):
        locate_quotes(row(**victim))
