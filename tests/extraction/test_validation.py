import pytest
from hypothesis import given
from hypothesis import strategies as st

from extraction.errors import InputError
from extraction.events import events_from_json, events_to_json
from extraction.schema import Schema
from extraction.text import check_text
from extraction.validation import parse_events
from extraction.words import word_spans

KEYS = st.sampled_from(["type", "trigger", "arguments", "role", "start", "end", "text"])
ANY_JSON = st.recursive(
    st.none() | st.booleans() | st.integers(-1, 9) | st.floats() | st.text(max_size=2),
    lambda inner: st.lists(inner, max_size=2) | st.dictionaries(KEYS, inner, max_size=4),
    max_leaves=8,
)


def trigger(start, end):
    return [{"type": "Fight", "trigger": {"start": start, "end": end}}]


def words(text):
    return [text[start:end] for start, end in word_spans(text)]


@pytest.mark.parametrize(("text", "cause"), [("Mia \ud83d runs", "half an emoji"), ("a\0", "NUL")])
def test_text_that_would_break_an_export_is_refused(text, cause):
    with pytest.raises(InputError, match=cause):
        check_text(text)


def test_offsets_count_code_points():
    text = "🔥 Mia shoots Rex."
    [event] = events_to_json(parse_events(trigger(6, 12), text), text)
    assert event["trigger"]["text"] == "shoots"
    assert events_from_json([event]) == parse_events([event, event], text)


def test_no_span_parts_a_letter_from_its_accent():
    with pytest.raises(InputError, match="accent"):
        parse_events(trigger(0, 4), "Rene\u0301e stabs")


def test_words_keep_accents_and_emoji_whole():
    assert words("André stabs Zoe\u0308's 👩‍🚀.") == [
        "André",
        "stabs",
        "Zoe\u0308",
        "'",
        "s",
        "👩‍🚀",
        ".",
    ]
    assert words("李雷打了Rex。") == ["李", "雷", "打", "了", "Rex", "。"]


@given(st.text())
def test_every_word_is_a_span_that_the_validator_takes(text):
    for start, end in word_spans(text):
        assert parse_events(trigger(start, end), text)


@given(st.lists(ANY_JSON, max_size=2))
def test_any_json_is_accepted_or_refused_with_a_reason(raw):
    for load in (lambda: parse_events(raw, "Mia runs."), lambda: Schema.from_json(raw)):
        try:
            assert load() is not None
        except InputError as error:
            assert str(error).endswith(".")


@pytest.mark.parametrize("part", ["event", "trigger", "argument"])
def test_an_unknown_key_is_refused_by_name_only_when_strict(part):
    [event] = trigger(0, 3)
    event["arguments"] = [{"role": "Victim", "start": 4, "end": 7}]
    known = parse_events([event], "Hit Rex", strict=True)
    parts = {"event": event, "trigger": event["trigger"], "argument": event["arguments"][0]}
    parts[part]["colour"] = "red"
    assert parse_events([event], "Hit Rex") == known
    with pytest.raises(InputError, match="Event 1: the key 'colour' is not known"):
        parse_events([event], "Hit Rex", strict=True)


def test_many_long_arguments_are_refused_with_the_limit():
    arguments = [{"role": "Victim", "start": n, "end": 20_000} for n in range(200)]
    events = [{**trigger(n, n + 1)[0], "arguments": arguments} for n in range(200)]
    with pytest.raises(InputError, match="limit of 200,000 characters"):
        parse_events(events, "a" * 20_000)
