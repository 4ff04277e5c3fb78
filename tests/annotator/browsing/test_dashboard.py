from datetime import timedelta

from django.db import connection
from django.test.utils import CaptureQueriesContext
from django.utils import timezone

from annotator.core.environment import command_line
from annotator.corpus.models import Sentence, Visibility
from annotator.jobs.models import Job, Worker
from annotator.labelling.labels import store_labels
from annotator.labelling.models import Label, Pair, Source
from tests.annotator.scenes import add_film, both_answer
from tests.support import EXAMPLE, SHOOTS, accept, add_sentences


def overview(admin):
    return admin.get(f"{admin.base}/dashboard").json()


def blockers(admin):
    return [
        each["text"] for each in overview(admin)["blockers"] if each["action"] != "Choose splits"
    ]


def at_stage(project, stage, count):
    sentences = add_sentences(project, *[EXAMPLE] * count)
    Sentence.objects.filter(pk__in=[sentence.pk for sentence in sentences]).update(stage=stage)
    return sentences


def start_worker(queue, device="CPU", age=0):
    seen = timezone.now() - timedelta(minutes=age)
    Worker.objects.create(name=f"{queue} {age}", queue=queue, device=device, seen_at=seen)


def test_the_funnel_counts_how_far_sentences_have_come(project, admin):
    counts = {
        "unmatched": 5,
        "filter": 4,
        "no_event": 1,
        "annotate": 3,
        "adjudicate": 2,
        "audit": 1,
    }
    for stage, count in counts.items():
        sentences = at_stage(project, stage, count)
    store_labels(project, [(sentences[0], ())], Source.AGREED)  # the one that waits for an audit
    found = overview(admin)
    assert {stage: count for stage, count in found["stages"].items() if count} == counts
    assert [step["sentences"] for step in found["funnel"]] == [16, 11, 6, 3, 1]


def test_it_names_what_holds_things_up(project, admin, ann, bo):
    both_answer(project, {ann: [SHOOTS], bo: []})
    both_answer(project, {ann: [SHOOTS], admin: []})
    Job.objects.create(project=project, kind="retrain", queue="model")
    assert blockers(admin) == [
        f"No worker is running, and 1 job waits. Start one with “{command_line('worker')}”.",
        "2 sentences wait for a third person.",
    ]
    start_worker("light")
    start_worker("model", age=5)
    assert blockers(admin)[0].startswith("No worker is running for training and suggestions")
    start_worker("model", "NVIDIA T4")
    Job.objects.update(state="failed", error="The disk is full.")
    assert blockers(admin)[0] == "The last “retrain” job failed: The disk is full."
    Job.objects.create(project=project, kind="retrain", queue="model", state="done")
    assert blockers(admin) == ["2 sentences wait for a third person."]
    assert [worker["device"] for worker in overview(admin)["workers"]] == ["CPU", "NVIDIA T4"]


def test_it_says_when_there_is_no_dev_or_test_set(project, admin):
    def missing():
        texts = (each["text"] for each in overview(admin)["blockers"])
        return [text.split(",")[0] for text in texts if text.startswith("There is no")]

    assert missing() == []  # an empty project is told how to start
    add_sentences(project, "Rain.")
    assert missing() == ["There is no dev or test set"]
    add_sentences(project, "Sun.", film="other", split="dev")
    assert missing() == ["There is no test set"]
    [held_out] = add_sentences(project, "Snow.", film="third", split="test")
    assert missing() == []
    Sentence.objects.filter(pk=held_out.pk).update(visibility=Visibility.ARCHIVED)
    assert missing() == ["There is no test set"]


def test_a_team_that_is_too_small_is_told_so(project, admin, ann):
    both_answer(project, {ann: [SHOOTS], admin: []})
    assert blockers(admin)[1:3] == [
        "With two people, nobody is left to decide where they differ.",
        "Too few people are left to finish 1 sentence.",
    ]


def test_the_forecast_follows_the_pace_of_whole_days(project, admin, ann, bo):
    today = timezone.localdate()
    for age in (2, 2, 2, 1, 0):
        sentence = both_answer(project, {ann: [], bo: []})
        Label.objects.filter(pk=sentence.pk).update(at=timezone.now() - timedelta(age))
    accept(add_sentences(project, "Imported.")[0])
    assert overview(admin)["days"]["forecast"] is None
    # The filter has kept 10 of 20 so far, so 3 of its 6 are expected to come through.
    for stage, count in {"annotate": 4, "no_event": 10, "filter": 6}.items():
        at_stage(project, stage, count)
    days = overview(admin)["days"]
    oldest_first = [(str(today - timedelta(2 - n)), c) for n, c in enumerate([3, 1, 1])]
    assert list(days["labels"].items()) == oldest_first
    finish = str(today + timedelta(4))
    pace = {"per_day": 2, "over_days": 2, "since": str(today - timedelta(2))}
    assert days["forecast"] == {**pace, "remaining": 7, "finish": finish}


def test_a_corrected_label_stays_on_the_day_that_it_was_made(project, admin, ann, bo):
    sentence = both_answer(project, {ann: [], bo: []})
    Label.objects.update(at=timezone.now() - timedelta(1))
    before = overview(admin)["days"]
    for events in [SHOOTS], []:
        seen = admin.get(f"{admin.base}/sentences/{sentence.pk}/label").json()["revision"]
        edit = {"action": "edit", "sentence": sentence.pk, "events": events, "label_revision": seen}
        shown = admin.post(f"{admin.base}/corrections/preview", edit).json()["revision"]
        body = {**edit, "revision": shown, "reason": "Why."}
        assert admin.post(f"{admin.base}/corrections", body).status_code == 201
    assert overview(admin)["days"] == before


def test_balance_and_agreement_over_time(project, admin, ann, bo):
    for age, other in [(3, []), (2, []), (1, [SHOOTS]), (0, [SHOOTS])]:
        for _ in range(5):
            sentence = both_answer(project, {ann: [SHOOTS], bo: other})
            sentence.pairs.update(day=timezone.localdate() - timedelta(age))
    add_film(project)
    charts = overview(admin)
    assert charts["agreement"]["pairs"] == Pair.objects.count() == 20
    assert [(p["pairs"], p["f1"]["event"]) for p in charts["periods"]] == [(10, 0), (10, 1)]
    balance = admin.get(f"{admin.base}/dashboard/balance").json()
    types, roles, genres = (
        [(row["name"], row["count"]) for row in balance[key]]
        for key in ("types", "roles", "genres")
    )
    assert types[:2] == [(SHOOTS["type"], 11), ("Fight", 2)]
    assert len(types) == len(project.schema.event_types)
    assert (dict(roles)["Weapon"], genres) == (10, [("", 10), ("Western", 3)])


QUERIES = {
    "dashboard": 25,
    "dashboard/balance": 6,
    "quality/people": 6,
    "quality/agreement": 4,
    "quality/agreement/parts": 4,
    "quality/audits": 5,
    "practice": 6,
    "practice/setup": 6,
    "sentences": 9,
    "sentences?q=shoots&role=Victim": 10,
    "sentences/choices": 4,
    "sentences/{sentence}": 23,
    "sentences/stuck": 10,
    "flags": 10,
    "films": 6,
    "films/{film}": 17,
}


def test_no_page_asks_more_queries_of_a_bigger_project(project, admin, ann, bo):
    def grow(count):
        for _ in range(count):
            sentence = both_answer(project, {ann: [SHOOTS], bo: [SHOOTS]})
            assignment = sentence.assignments.get(user=ann.user)
            ann.post(f"/api/assignments/{assignment.pk}/flag", {"comment": "Odd."})
            admin.post(f"{admin.base}/practice/sentences", {"sentences": [sentence.pk]})
        return sentence

    def queries(path):
        url = f"{admin.base}/{path.format(film=film.pk, sentence=sentence.pk)}"
        admin.get(url)  # a first look at labels is also written down
        with CaptureQueriesContext(connection) as captured:
            assert admin.get(url).status_code == 200
        return len(captured)

    film = add_film(project)
    film.sentences.filter(stage="annotate").update(stage="unmatched")
    for count in (1, 6):
        sentence = grow(count)
        assert {path: queries(path) for path in QUERIES} == QUERIES
