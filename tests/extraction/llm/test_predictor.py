import json
import time
from dataclasses import replace
from email.utils import formatdate

import pytest
from hypothesis import given
from hypothesis import strategies as st

from extraction.errors import InputError
from extraction.events import Sentence, events_from_json
from extraction.llm import answers
from extraction.llm.answers import read_answer
from extraction.llm.endpoint import Endpoint
from extraction.llm.errors import CapReachedError, LlmError, UnavailableError
from extraction.llm.predictor import MOST_USELESS, Llm
from extraction.llm.prompt import as_answer
from extraction.schema import movie_schema
from extraction.validation import check_schema
from tests import llm_server as mock
from tests.extraction.toy import SCHEMA, toy_sentences
from tests.llm_server import KEY, MemoryLedger, fails, finds, quoted

TEXT = "Ann hits the man, and the man hits Bo."
HITS = quoted("Fight", "hits", Attacker="Ann", Victim="man")
MOVIE = movie_schema()


@pytest.fixture
def server():
    with mock.mock_llm() as server:
        yield server


def llm_at(server, cap=10**6, labelled=(), **settings):
    endpoint = Endpoint(server.address, "mock", **{"key": KEY, "parallel": 1, **settings})
    slept = []
    options = {"guidelines": "A slap is a Fight.", "labelled": labelled, "sleep": slept.append}
    llm = Llm(endpoint, MOVIE, MemoryLedger(cap), **options)
    llm.slept = slept
    return llm


def test_the_prompt_has_the_schema_the_guidelines_and_the_nearest_labels(server):
    texts = [f"Rain falls on roof {n}." for n in range(20)] + ["Cy hits a man.", TEXT]
    server.script.append(finds(HITS))
    llm = llm_at(server, labelled=[Sentence(text, "film", text) for text in texts])
    [prediction] = llm.predict([TEXT])
    assert [span for event in prediction.events for span in event.spans()] == [
        (4, 8),
        (0, 3),
        (13, 16),
    ]
    [request] = server.requests
    system, *examples, last = (message["content"] for message in request["messages"])
    assert "- Dining: Agent (person), Food (item)" in system and "A slap is a Fight." in system
    assert (len(examples), examples[-2], last) == (16, "Cy hits a man.", TEXT)
    assert TEXT not in examples
    assert request["response_format"]["json_schema"]["strict"]
    assert server.keys == [f"Bearer {KEY}"]


def test_what_breaks_the_schema_is_dropped_and_counted():
    second = {"role": "Attacker", "text": "man", "occurrence": 2}
    events = [
        quoted("Fight", "hits", Attacker="ANN", Victim="Zed", Food="Bo", Weapon="he"),
        {"type": "Fight", "trigger": {"text": "hits", "occurrence": 2}, "arguments": [second]},
        {"type": "Fight", "trigger": {"text": "hits", "occurrence": 3}},
        quoted("Fight", "strangles"),
        quoted("Wedding", "hits"),
        "Fight",
    ]
    answer = read_answer(f"```json\n{json.dumps({'events': events})}\n```", TEXT, MOVIE)
    assert [e.spans() for e in answer.events] == [[(4, 8), (0, 3)], [(30, 34), (26, 29)]]
    assert answer.dropped == {
        "argument not in the sentence": 2,
        "argument in a role that its type lacks": 1,
        "trigger that fits several places": 1,
        "trigger not in the sentence": 1,
        "event of an unknown type": 1,
        "event not in the form asked for": 1,
    }


def test_examples_read_back_as_their_labels():
    schema = replace(SCHEMA, attributes={"Polarity": ("asserted", "negated")})
    for each in toy_sentences(40):
        shift = len(each.text) + 1  # into a second copy, where every word is a repeat
        events = tuple(
            event.moved(lambda s, by=shift: type(s)(s.start + by, s.end + by)).with_attributes(
                {"Polarity": "negated"}
            )
            for event in each.events
        )
        doubled = replace(each, text=f"{each.text} {each.text}", events=events)
        answer = read_answer(as_answer(doubled, schema), doubled.text, schema)
        assert (answer.events, answer.dropped) == (events, {})


NAMES = st.sampled_from(
    ["type", "trigger", "arguments", "role", "text", "occurrence", "attributes"]
)
LEAVES = st.sampled_from([None, True, 0, 2, 1.5, "", "\0", "Fight", "hits", "man", "Victim", HITS])
JSON = st.recursive(LEAVES, lambda x: st.lists(x, max_size=3) | st.dictionaries(NAMES, x))


@given(st.lists(st.dictionaries(NAMES, JSON, max_size=2), max_size=3))
def test_any_answer_gives_valid_events(changes):
    content = json.dumps({"events": [{**HITS, **change} for change in changes]})
    events = read_answer(content, TEXT, MOVIE).events
    assert check_schema(events_from_json(e.to_json() for e in events), MOVIE) == events


@pytest.mark.parametrize(
    ("script", "failure"),
    [
        ([mock.refuses], answers.REFUSED),
        ([mock.truncates], answers.TRUNCATED),
        ([mock.says("Sure! Ann fights.")], answers.MALFORMED),
        ([fails(400, "The prompt is too long.")], answers.NO_ANSWER),
        ([mock.stalls, mock.trickles], answers.NO_ANSWER),
        ([mock.hangs_up, lambda handler: handler.reply(200, {"choices": []})], answers.NO_ANSWER),
    ],
)
def test_a_failed_answer_is_not_no_event_and_the_next_sentence_is_asked(server, script, failure):
    server.script.extend([*script, finds(HITS)])
    llm = llm_at(server, timeout=1 if mock.stalls in script else 30)
    first, second = llm.answers(["Bo waits.", TEXT])
    assert (first.failure, first.events) == (failure, ())
    assert len(second.events) == 1


def test_an_answer_is_paid_for_once(server):
    llm = llm_at(server, parallel=2)
    assert len(list(llm.answers([TEXT, TEXT, "Bo waits.", TEXT]))) == 4
    assert (server.asked, llm.ledger.spent) == ([TEXT, "Bo waits."], 200)


def test_retries_wait_as_long_as_the_server_asks(server):
    limited = [fails(429, Retry_After=7), fails(429, Retry_After_Ms=1500), fails(503)]
    server.script.extend([*limited, finds(HITS)])
    llm = llm_at(server)
    assert next(llm.answers([TEXT])).events
    assert all(n <= slept <= 1.2 * n for n, slept in zip([7, 1.5, 4], llm.slept, strict=True))
    assert llm.ledger.spent == 100

    server.script.append(fails(429, Retry_After=formatdate(time.time() + 600, usegmt=True)))
    with pytest.raises(UnavailableError) as raised:
        next(llm.answers(["Bo waits."]))
    assert 500 < raised.value.seconds <= 600


def test_a_server_that_is_away_costs_nothing():
    with mock.mock_llm() as server:
        llm = llm_at(server)
    with pytest.raises(UnavailableError, match="cannot be reached"):
        next(llm.answers([TEXT]))
    assert (len(llm.slept), llm.ledger.spent) == (4, 0)


@pytest.mark.parametrize("tokens", ["most", 900, None])
def test_the_cap_is_never_passed(server, tokens):
    server.usually = lambda text: finds(tokens=tokens)
    llm = llm_at(server, cap=20_000, parallel=3)
    with pytest.raises(CapReachedError):
        list(llm.answers(f"他开了第{n}枪。" for n in range(100)))
    assert sum(server.charged) <= llm.ledger.spent <= 20_000
    assert llm.ledger.spent > 14_000
    assert len(llm.ledger.answers) == len(server.requests)


@pytest.mark.parametrize(
    ("act", "words", "requests"),
    [
        (fails(401, f"Wrong key: {KEY[:12]}***"), "refused the key", 1),
        (fails(404, f"No model for {KEY}"), r"404: No model for \[key\]", 1),
        (fails(429, "Pay first.", "insufficient_quota"), "Pay first", 1),
        (fails(307, Location="/elsewhere"), "307", 1),
        (finds(tokens=10**5), "cap cannot be kept", 1),
        (fails(400, "Unknown parameter."), "in a row.*Unknown parameter", MOST_USELESS),
    ],
)
def test_it_stops_and_says_why_without_the_key(server, act, words, requests):
    server.usually = lambda text: act
    llm = llm_at(server)
    with pytest.raises(LlmError, match=words) as raised:
        list(llm.answers(map(str, range(50))))
    assert KEY[:12] not in f"{raised.value} {llm.endpoint}"
    assert (raised.value.__context__, len(server.requests)) == (None, requests)


def test_another_services_key_is_never_sent(server, monkeypatch):
    monkeypatch.setenv("OPENAI_API_KEY", KEY)
    options = {"max_tokens": None, "max_completion_tokens": 50}
    list(llm_at(server, key="", options=options).answers([TEXT]))
    assert server.keys == ["Bearer none"]
    assert "max_tokens" not in server.requests[0]
    with pytest.raises(InputError, match="need max_tokens"):
        llm_at(server, options={"max_tokens": None})
