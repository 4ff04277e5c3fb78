from dataclasses import replace

import pytest

from annotator.administration.projects import create_project
from annotator.corpus.models import Sentence
from annotator.labelling.models import Audit
from annotator.learning import suspects
from annotator.learning.state import recipe_for
from extraction.events import events_to_json
from tests.extraction.toy import SCHEMA, save_tiny_encoder, toy_sentences
from tests.support import accept, add_sentences


@pytest.fixture
def project(db):
    return create_project("toy", by=None, schema=SCHEMA)


def store(project, rows, split):
    sentences = add_sentences(project, *(row.text for row in rows), film=split, split=split)
    for sentence, row in zip(sentences, rows, strict=True):
        accept(sentence, *events_to_json(row.events, row.text))
    return sentences


def test_too_few_labels_are_refused_at_once(admin):
    response = admin.post(f"{admin.base}/quality/suspects", {})
    assert response.status_code == 400
    assert "needs 50 accepted sentences" in response.json()["detail"]


def test_planted_errors_reach_the_audit_queue_but_dev_never(
    project, admin, cy, run_jobs, tmp_path, monkeypatch
):
    monkeypatch.setenv("SCENEMARK_ENCODER", str(save_tiny_encoder(tmp_path)))
    monkeypatch.setattr(suspects, "recipe_for", lambda row: replace(recipe_for(row), epochs=12))
    rows = list({row.text: row for row in toy_sentences(400)}.values())
    fights = [row for row in rows if row.events and row.events[0].type == "Fight"][:4]
    spoiled = [replace(row, events=()) for row in fights]
    store(project, [row for row in rows if row not in fights], "train")
    planted = store(project, spoiled[:2], "train")
    store(project, spoiled[2:], "dev")
    store(project, spoiled[3:], "train")  # its text is in dev too

    url = f"{admin.base}/quality/suspects"
    assert admin.post(url, {"count": 2}).json()["id"] == admin.post(url, {}).json()["id"]
    [job] = run_jobs()
    assert (job.error, job.result["read"], job.result["queued"]) == ("", len(rows) - 2, 2)
    assert set(Sentence.objects.filter(stage="audit")) == set(planted)
    assert not Audit.objects.filter(random=True).exists()
    reason = cy.next("audit")["reason"]
    assert reason.startswith("A model that did not train on this sentence finds Fight on")
