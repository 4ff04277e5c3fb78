"""The protocol against a real server, which is named by TEST_LLM_URL and _MODEL."""

import os

import pytest

from extraction.llm.answers import TRUNCATED
from extraction.llm.endpoint import Endpoint
from extraction.llm.errors import CapReachedError
from extraction.llm.predictor import Llm
from extraction.validation import check_schema
from tests.extraction.toy import SCHEMA, toy_sentences
from tests.llm_server import MemoryLedger

ADDRESS, MODEL, KEY = (os.getenv(f"TEST_LLM_{n}", "") for n in ("URL", "MODEL", "KEY"))

pytestmark = pytest.mark.skipif(not ADDRESS, reason="TEST_LLM_URL names no server")


def llm_with(cap, max_tokens):
    options = {"max_tokens": max_tokens}
    endpoint = Endpoint(ADDRESS, MODEL, KEY, timeout=300, parallel=1, options=options)
    return Llm(endpoint, SCHEMA, MemoryLedger(cap), labelled=toy_sentences(30, seed="examples"))


def test_answers_are_structured_aligned_and_counted():
    llm, texts = llm_with(50_000, 256), [each.text for each in toy_sentences(4, seed="asked")]
    answers = list(llm.answers(texts))
    print(*zip(texts, answers, strict=True), f"{llm.ledger.spent} tokens", sep="\n")
    assert {answer.failure for answer in answers} <= {"", TRUNCATED}
    assert any(answer.events for answer in answers)
    assert all(check_schema(answer.events, SCHEMA) == answer.events for answer in answers)
    spent = llm.ledger.spent
    assert 0 < spent < 2000 * len(texts)  # the server's own count, and not what was reserved
    llm.ledger.cap = spent
    assert list(llm.answers(texts)) == answers
    with pytest.raises(CapReachedError):
        next(llm.answers(["Nobody has asked about this."]))


def test_the_server_heeds_the_limit_on_an_answer():
    assert next(llm_with(50_000, 2).answers(["Ann hits Bo."])).failure == TRUNCATED
