import pytest

from annotator.quality import word_index
from tests.annotator.words import add_punches, listed, readings, search
from tests.support import accept, add_sentences, event

PUNCHES = {("Fight", ""): 3, ("Travel", ""): 2, ("", ""): 1}


def test_a_word_is_found_in_any_inflection_marked_or_not(project, admin):
    add_punches(project)
    add_sentences(project, "Nobody has labelled this punch.")
    assert readings(admin, "Punching") == readings(admin, "punch") == PUNCHES
    assert readings(admin, "rex") == {("Fight", "Victim"): 3, ("", ""): 3}
    [use] = search(admin, "punch", marked="not")["uses"]
    assert (use["span"]["text"], use["events"]) == ("PUNCHES", [])
    assert search(admin, "Mia", marked="filler", role="Traveler")["total"] == 2
    assert search(admin, "punch", role_before="Attacker")["total"] == 3
    assert search(admin, "pun")["total"] == 0


def test_a_phrase_takes_the_marks_of_its_first_word_that_is_no_determiner(project, admin):
    first, second = add_sentences(project, "😀 He took the old gun off.", "The gun is old.")
    accept(first, event(first.text, "Handover", "took", Object="old gun"))
    accept(second)
    [use] = search(admin, "the old guns")["uses"]
    assert (use["span"]["text"], use["role"]) == ("the old gun", "Object")
    assert search(admin, "take the old gun off")["total"] == 1
    assert search(admin, "take the new gun")["total"] == 0


def test_chinese_is_found_through_its_particles(project, admin):
    texts = {
        "他开枪了。": "开枪",
        "他开了一枪。": "开了一枪",
        "她朝门开着枪。": None,
        "他开门拿枪。": None,
    }
    for sentence in add_sentences(project, *texts):
        trigger = texts[sentence.text]
        accept(sentence, *([event(sentence.text, "Exchange of Fire", trigger)] if trigger else []))
    spans = {use["span"]["text"] for use in search(admin, "开了枪")["uses"]}
    assert spans == {"开枪了", "开了一枪", "开着枪"}
    [word] = listed(admin)
    assert (word["trigger"], [r["count"] for r in word["readings"]]) == ("开枪", [2, 1])


@pytest.mark.parametrize("q", ["", "...", "a " * 13, "a\0"])
def test_a_search_without_a_usable_word_is_refused(admin, q):
    assert admin.get(f"{admin.base}/words", {"q": q}).status_code == 400


def test_the_index_follows_renames_archives_and_new_rounds(project, admin):
    sentences = add_punches(project)
    assert [(word["trigger"], word["kind"]) for word in listed(admin)] == [("punch", "type")]
    rename = {"action": "rename_type", "name": "Travel", "to": "Trip"}
    admin.post(f"{admin.base}/schema/changes", rename)
    assert listed(admin)[0]["readings"][1] == {"type": "Trip", "role": "", "count": 2}

    wrong = {"sentences": [sentence.pk for sentence in sentences[3:5]]}
    admin.post(f"{admin.base}/sentences/send-back", wrong)
    assert listed(admin, kind="type") == [] and ("Trip", "") not in readings(admin, "punch")
    assert admin.next()["sentence"]["id"] in wrong["sentences"]  # they have seen neither label
    admin.post(f"{admin.base}/sentences/set-aside", wrong)
    assert readings(admin, "punch")["Trip", ""] == 2

    for archived in True, False:
        admin.patch(f"{admin.base}/scripts/{sentences[0].script_id}", {"archived": archived})
        found = search(admin, "punch")["total"], len(listed(admin))
        assert found == ((0, 0) if archived else (6, 1))


def test_whoever_reads_a_label_here_is_not_given_its_sentence(project, admin, ann):
    sentences = add_punches(project, right=1, wrong=1, unmarked=0)
    search(admin, "punch", type="Fight")
    admin.post(f"{admin.base}/sentences/send-back", {"sentences": [s.pk for s in sentences]})
    held = admin.post(f"{admin.base}/queues/annotate/hold", {"count": 2}).json()
    assert [each["sentence"]["id"] for each in held] == [sentences[1].pk]


def test_an_index_that_is_behind_says_so_and_tells_nothing_sealed(project, admin, monkeypatch):
    sentences = add_punches(project)
    assert listed(admin)
    admin.post(f"{admin.base}/sentences/send-back", {"sentences": [s.pk for s in sentences[3:5]]})
    monkeypatch.setattr(word_index, "LABELS_PER_REQUEST", 0)
    found = search(admin, "punch", marked="not")
    assert (found["unread"], [r["type"] for r in found["readings"]]) == (2, ["Fight", ""])
    assert listed(admin) == []
    everything = {"action": "audit", "matching": {"q": "punch"}}
    assert admin.post(f"{admin.base}/corrections/preview", everything).status_code == 409


def test_a_job_reads_a_backlog_once(project, admin, run_jobs, monkeypatch):
    monkeypatch.setattr("annotator.quality.jobs.UNREAD_FOR_A_JOB", 5)
    add_punches(project)
    assert [job.result for job in run_jobs()] == [{"labels": 6}]
    assert not word_index.unread(project) and not word_index.unscored(project) and not run_jobs()
