import threading
from dataclasses import replace
from datetime import timedelta
from zipfile import ZipFile

import pytest
from django.utils import timezone

from annotator.administration.backups import back_up
from annotator.administration.checks import check_settings
from annotator.jobs.kinds import Stopped
from annotator.jobs.models import Job
from annotator.labelling.models import Suggestion
from annotator.learning import sources, training_data
from annotator.learning.evidence import gather_evidence
from annotator.learning.llm import choosing, work
from annotator.learning.models import LlmUse
from extraction.formats.native import read_dataset
from extraction.llm.prompt import as_answer
from extraction.training.recipe import Recipe
from tests import llm_server as mock
from tests.annotator.learning.studio import get, label, toys, wait
from tests.browser.accessibility import assert_accessible
from tests.extraction.toy import SCHEMA
from tests.llm_server import KEY, fails, finds, quoted
from tests.probes.jobs import echo
from tests.support import add_sentences

KNOWN = {each.text: each for batch in "wd" for each in toys(60, batch)}


@pytest.fixture
def server(monkeypatch):
    """It knows the right answer to each toy sentence."""
    with mock.mock_llm() as server:
        for name, value in {"URL": server.address, "MODEL": "mock", "KEY": KEY}.items():
            monkeypatch.setenv(f"SCENEMARK_LLM_{name}", value)
        server.usually = lambda t: mock.says(as_answer(KNOWN[t], SCHEMA)) if t in KNOWN else finds()
        yield server


def choose(admin, **changes):
    now = get(admin, "llm")
    body = {**now["choices"], "destination": now["offered"], "revision": now["revision"], **changes}
    response = admin.put(f"{admin.base}/llm", body)
    assert response.status_code == 200, response.content
    return response.json()


def errors(jobs):
    return [job.error for job in jobs if job.error]


def test_nothing_is_sent_until_an_admin_agrees_to_that_address(
    project, admin, server, run_jobs, monkeypatch
):
    wait(project, toys(3, "w"))
    run_jobs()
    assert get(admin, "llm")["offered"] == f"mock at 127.0.0.1:{server.server_port}"
    elsewhere = {"destination": "other at example.org", "token_cap": 10**6}
    assert admin.put(f"{admin.base}/llm", elsewhere).status_code == 409
    assert admin.post(f"{admin.base}/llm/resume").status_code == 409

    stale = get(admin, "llm")["revision"]
    choices = choose(admin)["choices"]
    lower = {**choices, "token_cap": 5, "revision": stale}
    assert admin.put(f"{admin.base}/llm", lower).json()["code"] == "stale"
    monkeypatch.setenv("SCENEMARK_LLM_MODEL", "another")
    [error] = errors(run_jobs())
    assert error.startswith("Nothing was sent") and not server.requests


def test_the_scenes_that_stand_in_for_dev_are_no_examples(
    project, admin, server, run_jobs, tmp_path
):
    label(project, toys(12))
    wait(project, toys(8, "w"))
    choose(admin)
    assert not errors(run_jobs())
    training_data.freeze(project, tmp_path / "labels", Recipe(), [], start_from=None)
    data = read_dataset(tmp_path / "labels")
    assert data.dev and not any(each.text in server.all_sent for each in data.dev)
    assert any(each.text in server.all_sent for each in data.train)


def test_it_suggests_from_training_text_alone(project, admin, ann, bo, server, run_jobs):
    dev, test, train, waiting = toys(5, "d"), toys(5, "t"), toys(5), toys(12, "w")
    label(project, dev[:3], film="dev", split="dev")
    label(project, test[:3], film="test", split="test")
    wait(project, dev[3:], film="dev", split="dev")
    wait(project, test[3:], film="test", split="test")
    label(project, [*train, test[0], dev[4]])
    wait(project, [*waiting, test[4], dev[0]])
    choose(admin, teaches=True)
    assert not errors(run_jobs())
    assert sorted(server.asked) == sorted(each.text for each in waiting)
    assert sum(each.text in server.all_sent for each in train) == 4  # one stands in for dev
    assert not any(each.text in server.all_sent for each in dev + test)

    while (first := ann.next())["sentence"]["text"] not in {each.text for each in waiting}:
        assert first["suggestion"] is None
        ann.submit(first)
    wanted = KNOWN[first["sentence"]["text"]].to_json()["events"]
    assert (first["suggestion"], first["suggestion_source"]) == (wanted, "llm")

    choose(admin, destination="")
    assert not Suggestion.objects.exists()
    choose(admin)
    run_jobs()
    assert len(server.requests) == len(waiting) and Suggestion.objects.count() == len(waiting)


def test_it_keeps_ahead_of_the_queue_and_no_further(
    project, admin, ann, server, run_jobs, monkeypatch
):
    monkeypatch.setattr(work, "AHEAD", 20)
    project.annotations_per_sentence = 1
    project.save()
    wait(project, toys(60, "w"))
    run_jobs()
    choose(admin)
    run_jobs()
    assert len(server.requests) <= 14
    for _ in range(20):
        assert ann.answer()["suggestion"] is not None
        run_jobs()
    assert len(set(server.asked)) == len(server.asked) <= 34
    assert Job.objects.filter(kind=work.llm_job.name).count() < 8


def test_the_cap_holds_through_a_crash_and_raising_it_resumes(
    project, admin, server, run_jobs, monkeypatch
):
    wait(project, toys(12, "w"))
    server.usually = lambda text: finds(tokens="most")
    choose(admin, token_cap=12_000)
    with monkeypatch.context() as crashing, pytest.raises(Stopped):
        crashing.setattr(work.StoredLedger, "settle", lambda *_: (_ for _ in ()).throw(Stopped()))
        run_jobs()
    Job.objects.filter(state="running").update(state="queued")
    [error] = errors(run_jobs())
    assert error.startswith("The cap on tokens is reached") and not run_jobs()
    assert 0 < sum(server.charged) <= get(admin, "llm")["tokens_spent"] <= 12_000

    choose(admin, token_cap=10**6)
    assert not errors(run_jobs())
    assert (Suggestion.objects.count(), len(server.requests)) == (12, 14)  # two died in the crash


def test_failed_answers_are_counted_and_suggest_nothing(project, admin, server, run_jobs):
    acts = {
        "Mia hits Rex .": finds(quoted("Fight", "hits", Attacker="Mia", Victim="Zed")),
        "Rex hits Zoe .": mock.refuses,
        "Zoe hits Mia .": mock.truncates,
        "Zoe stabs Mia .": finds(quoted("Fight", "stabs", Attacker="Zoe")),
    }
    server.usually = acts.get
    rows = add_sentences(project, *acts)
    choose(admin, teaches=True)
    assert not errors(run_jobs())
    assert get(admin, "llm")["dropped"] == {
        "argument not in the sentence": 1,
        "answer refused": 1,
        "answer cut short": 1,
    }
    assert {each.pk for each in Suggestion.objects.all()} == {rows[0].pk, rows[3].pk}
    [teaching] = gather_evidence(project, [], 0).teaching
    assert (teaching.source, [s.text for s in teaching.sentences]) == ("llm", ["Zoe stabs Mia ."])

    def change(**edit):
        assert admin.post(f"{admin.base}/schema/changes", edit).status_code < 300
        project.refresh_from_db()
        return gather_evidence(project, [], 0).teaching

    [teaching] = change(action="rename_type", name="Fight", to="Brawl")
    assert teaching.sentences[0].events[0].type == "Brawl"
    assert not change(action="add_type", name="Death", roles=["Victim"])  # it never looked for one


def test_a_rate_limit_frees_the_worker_until_it_is_over(project, admin, server, run_jobs):
    wait(project, toys(1, "w"))
    server.script.append(fails(429, "Slow down.", Retry_After=120))
    choose(admin)
    assert not errors(run_jobs()) and len(server.requests) == 1
    assert "Slow down." in get(admin, "llm")["waits_because"]
    assert LlmUse.objects.get().waits_until > timezone.now() + timedelta(seconds=100)
    LlmUse.objects.update(waits_until=timezone.now() - timedelta(seconds=1))
    run_jobs()
    assert Suggestion.objects.count() == 1 and get(admin, "llm")["waits_until"] is None


def test_it_gives_way_to_other_jobs(project, admin, server, run_jobs):
    wait(project, toys(8, "w"))
    choose(admin)
    echo.start(project, by=None)
    first, other, rest = run_jobs()
    assert (first.result, other.kind, rest.result) == (
        {"sentences": 2},
        echo.name,
        {"sentences": 6},
    )


def test_a_stalling_server_holds_up_no_other_job(project, admin, server, run_jobs, monkeypatch):
    monkeypatch.setattr(work, "GRACE_SECONDS", 0.5)
    monkeypatch.setattr("extraction.llm.predictor.POLL_SECONDS", 0.05)
    wait(project, toys(2, "w"))
    server.script.append(mock.stalls)
    choose(admin)
    echo.start(project, by=None)
    before = set(threading.enumerate())
    first, other, rest = run_jobs()
    assert (first.result, other.kind) == ({"sentences": 0}, echo.name)
    assert all(each.daemon for each in set(threading.enumerate()) - before)  # so its process ends
    # The answer that came is kept, and only the one that stalled is asked for again.
    assert rest.result == {"sentences": 1} and len(server.requests) == 3
    assert Suggestion.objects.count() == 2 and not get(admin, "llm")["dropped"]


def test_dev_is_read_only_when_it_is_measured(project, admin, server, run_jobs):
    choose(admin)
    assert "needs 50 accepted dev" in admin.post(f"{admin.base}/llm/measure").json()["detail"]
    in_test, *dev = toys(60, "d")
    label(project, [in_test, *dev], film="dev", split="dev")
    wait(project, [in_test], film="test", split="test")
    run_jobs()
    admin.post(f"/api/jobs/{admin.post(f'{admin.base}/llm/measure').json()['id']}/cancel")
    run_jobs()
    assert admin.post(f"{admin.base}/llm/resume").status_code == 202
    run_jobs()
    assert not server.requests
    for _ in range(2):
        assert admin.post(f"{admin.base}/llm/measure").status_code == 202
        assert not errors(run_jobs())
        assert sorted(server.asked) == sorted(each.text for each in dev)
    assert all(len(request["messages"]) == 2 for request in server.requests)  # with no dev label
    reading = sources.reading_of(project, choosing.SOURCE, [in_test, *dev])
    assert reading == {each.text: each.events for each in dev}
    choose(admin, teaches=True)
    assert not gather_evidence(project, [], 0).teaching


def test_the_key_is_in_no_page_log_or_backup(
    transactional_db, project, admin, server, run_jobs, tmp_path, caplog
):
    caplog.set_level("DEBUG")
    wait(project, [replace(each, text=f"{n}") for n, each in enumerate(toys(4))])
    server.script.extend([finds(quoted(KEY, KEY)), mock.says(KEY)])
    server.usually = lambda text: fails(404, f"No such model for {KEY}")
    choose(admin)
    [error] = errors(run_jobs())
    assert "No such model" in error
    back_up(tmp_path / "backup.zip")
    with ZipFile(tmp_path / "backup.zip") as backup:
        stored = b"".join(map(backup.read, backup.namelist())).decode(errors="replace")
    assert "No such model" in stored
    assert KEY not in f"{stored} {caplog.text} {[get(admin, p) for p in ('llm', 'jobs', 'log')]}"


def test_settings_that_cannot_be_used_are_named(monkeypatch):
    monkeypatch.setenv("SCENEMARK_LLM_MODEL", "mock")
    assert any("needs both SCENEMARK_LLM_URL" in found.msg for found in check_settings())


def test_the_card_says_where_text_goes(project, admin, server, run_jobs, open_page):
    from playwright.sync_api import expect

    wait(project, toys(3, "w"))
    server.script.append(mock.refuses)
    page = open_page(admin, "/p/toys/models")
    card = page.get_by_role("region", name="LLM")
    card.get_by_role("button", name="Turn on").click()
    expect(page.get_by_role("dialog")).to_contain_text("Text will leave this machine")
    expect(page.get_by_role("dialog")).to_contain_text(f"127.0.0.1:{server.server_port}")
    page.get_by_label("Most tokens").fill("50000")
    assert_accessible(page)
    page.get_by_role("button", name="Agree and turn on").click()
    expect(card.get_by_role("button", name="Turn off")).to_be_visible()
    run_jobs()
    expect(card).to_contain_text("3 answers so far, for 300 of 50,000 tokens")
    expect(card).to_contain_text("Dropped: 1")
