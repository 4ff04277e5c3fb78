import pytest

from extraction.attributes import READY_MADE
from extraction.errors import InputError
from extraction.events import events_from_json, events_to_stored, same_events
from extraction.schema import Schema, movie_schema
from extraction.scoring import score
from extraction.validation import parse_events

TEXT = "Mia never hits Rex."
RAW = {
    "concepts": [],
    "roles": {},
    "event_types": {"Fight": [], "Flee": []},
    "attributes": {name: list(values) for name, values in READY_MADE.items()},
    "attribute_types": {"Modality": ["Fight"]},
}
SCHEMA = Schema.from_json(RAW)


def hits(type="Fight", **attributes):
    return {"type": type, "trigger": {"start": 10, "end": 14}, "attributes": attributes}


def parsed(*events):
    return parse_events(list(events), TEXT, SCHEMA, strict=True)


def test_a_default_value_is_the_same_as_none():
    [event] = parsed(hits(Polarity="asserted"), hits(), hits(Modality="actual"))
    assert event.attributes is None and "attributes" not in event.to_json()


def test_attributes_make_answers_differ_but_leave_the_papers_measures_alone():
    negated = parsed(hits(Polarity="negated", Modality="attempted"))
    assert same_events(negated, parsed(hits(Modality="attempted", Polarity="negated")))
    assert events_from_json(events_to_stored(negated)) == negated
    assert not same_events(negated, parsed(hits()))
    assert score([(negated, parsed(hits()))])["trigger_cls"].f1 == 1


@pytest.mark.parametrize(
    ("event", "cause"),
    [
        (hits(Mood="grim"), "no attribute 'Mood'"),
        (hits(Polarity="maybe"), "no value 'maybe' .it has: asserted, negated"),
        (hits("Flee", Modality="attempted"), "does not apply to the type 'Flee'"),
        (hits(Polarity=True), "Event 1: 'attributes' must"),
        ({**hits(), "attributes": ["negated"]}, "Event 1: 'attributes' must"),
        (hits(Polarity="a\0"), "NUL"),
    ],
)
def test_a_bad_attribute_is_refused_by_name(event, cause):
    with pytest.raises(InputError, match=cause):
        parsed(event)


@pytest.mark.parametrize(
    ("change", "cause"),
    [
        ({"attributes": {"Modality": ["actual"]}}, "at least one more value"),
        ({"attributes": ["Polarity"]}, "attributes must be an object"),
        ({"attribute_types": {"Mood": []}}, "unknown attribute 'Mood'"),
        ({"attribute_types": {"Polarity": ["Kiss"]}}, "unknown type 'Kiss'"),
    ],
)
def test_a_bad_schema_is_refused_by_name(change, cause):
    with pytest.raises(InputError, match=cause):
        Schema.from_json({**RAW, **change})


def test_a_schema_without_attributes_is_saved_without_their_keys():
    assert SCHEMA.to_json() == RAW
    assert list(movie_schema().to_json()) == ["concepts", "roles", "event_types"]


def test_attributes_follow_a_renamed_type_and_go_where_the_schema_lacks_them():
    events = parsed(hits(Polarity="negated", Modality="attempted"))
    renamed = SCHEMA.with_types({"Brawl": (), "Flee": ()}, {"Fight": "Brawl"})
    [event] = renamed.adopt(events, {"Fight": "Brawl"}, {})
    assert event.attributes == events[0].attributes
    [event] = SCHEMA.adopt(events, {"Fight": "Flee"}, {})
    assert event.to_json()["attributes"] == {"Polarity": "negated"}
