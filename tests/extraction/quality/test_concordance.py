from hypothesis import given
from hypothesis import strategies as st

from extraction.events import Event, Span
from extraction.quality.concordance import anchors_of, phrase_of, span_at, tokens_of, uses_of
from extraction.quality.inconsistency import Uses, findings_of


@given(st.text("ab Ｃß'.了一着开枪😀\u0301\n", min_size=1, max_size=20), st.data())
def test_any_marked_word_is_indexed_where_a_search_will_look(text, data):
    start = data.draw(st.integers(0, len(text) - 1))
    event = Event("Fight", Span(start, data.draw(st.integers(start + 1, len(text)))))
    tokens = tokens_of(text)
    for use in uses_of(text, [event]):
        span = span_at(tokens, use.position, use.position)
        assert not use.type or span.overlaps(event.trigger)
        assert use.word in phrase_of(use.word).spellings[0] or len(tokens_of(use.word)) > 1


def test_a_trigger_goes_by_its_verb():
    [use] = [use for use in uses_of("He leaves.", [Event("Travel", Span(3, 9))]) if use.type]
    assert use.trigger == "leave" and "left" in anchors_of(use.trigger)


def test_two_labels_in_one_context_are_more_suspicious_than_two_senses():
    def score(*rows):
        return findings_of(Uses("hits", type, "", after, "", "", n) for type, after, n in rows)

    [senses] = score(("Fight", "him", 12), ("Travel", "town", 8))
    [slips] = score(
        ("Fight", "him", 6), ("Travel", "him", 4), ("Fight", "it", 6), ("Travel", "it", 4)
    )
    assert senses["readings"] == slips["readings"] and slips["score"] > 3 * senses["score"]
    assert score(("Fight", "him", 20)) == []
