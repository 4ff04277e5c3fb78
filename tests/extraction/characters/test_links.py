import pytest

from extraction.errors import InputError
from extraction.events import Implied, Sentence, events_to_json, events_to_stored, same_events
from extraction.releases.rows import without_text
from extraction.schema import movie_schema
from extraction.validation import parse_events

TEXT = "She fires."


def fires(link=(), **more):
    argument = {"role": "Attacker", "start": 0, "end": 3, "text": "She", **dict(link)}
    trigger = {"start": 4, "end": 9, "text": "fires"}
    return [{"type": "Exchange of Fire", "trigger": trigger, "arguments": [argument], **more}]


VICTIM = [{"role": "Victim", "character": "REX", "confidence": 0.5}]
LINKED = fires({"character": "MIA", "link_confidence": 0.75}, implied=VICTIM)


@pytest.mark.parametrize("raw", [LINKED, fires({"characters": ["MIA", "ZOE"]})])
def test_links_survive_json_and_never_make_answers_differ(raw):
    events = parse_events(raw, TEXT, movie_schema(), strict=True)
    assert events_to_json(events, TEXT) == raw
    assert same_events(events, parse_events(fires(), TEXT))


def test_stored_events_and_releases_without_text_hold_no_names():
    events, plain = parse_events(LINKED, TEXT), parse_events(fires(), TEXT)
    assert events_to_stored(events) == [event.to_json() for event in plain]
    assert without_text(Sentence("1", "film", TEXT, events))["events"] == events_to_stored(plain)


def test_links_follow_a_role_that_is_renamed_and_go_with_one_that_is_dropped():
    [event] = parse_events(LINKED, TEXT)
    renamed = event.renamed("Shot", {"Attacker": "Shooter", "Victim": "Target"}.get)
    assert renamed.arguments[0].who == ("MIA",)
    assert renamed.implied == (Implied("Target", "REX", 0.5),)
    assert event.renamed("Shot", {"Attacker": "Shooter"}.get).implied is None


@pytest.mark.parametrize(
    ("raw", "cause"),
    [
        (fires({"character": ["MIA"]}), "one name"),
        (fires({"character": " "}), "one name"),
        (fires({"character": "M\0"}), "NUL"),
        (fires({"character": "M" * 101}), "limit is 100"),
        (fires({"characters": "MIA"}), "must be a list"),
        (fires({"character": "MIA", "characters": ["ZOE", "REX"]}), "both"),
        (fires(implied={"role": "Victim"}), "must be a list"),
        (fires(implied=["REX"]), "must be an object"),
        (fires(implied=[{"role": "Victim"}]), "one name"),
        (fires(implied=[{"role": "Food", "character": "REX"}]), "does not allow the role 'Food'"),
    ],
)
def test_a_bad_link_is_refused_with_its_cause(raw, cause):
    with pytest.raises(InputError, match=cause):
        parse_events(raw, TEXT, movie_schema())
