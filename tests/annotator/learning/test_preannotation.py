import json
from collections import Counter
from datetime import timedelta

import pytest
from django.core.files.base import ContentFile
from django.core.files.storage import default_storage
from django.utils import timezone

from annotator.administration.schema_changes import change_schema
from annotator.administration.schema_edits import Edit
from annotator.corpus.models import Lane, Origin, Sentence, Stage
from annotator.corpus.visibility import note_corpus_change
from annotator.jobs.execution import execute
from annotator.jobs.kinds import Stopped
from annotator.jobs.lifecycle import cancel, claim, requeue
from annotator.jobs.models import Job, Worker
from annotator.jobs.upkeep import start_due_work
from annotator.labelling.models import Assignment, Suggestion
from annotator.labelling.rounds import send_back
from annotator.learning import planning, preannotation
from annotator.learning.models import Chunk
from annotator.learning.preannotation import preannotate
from annotator.learning.suggesting import Suggester
from extraction.events import events_from_json
from extraction.prediction.predictor import Prediction
from extraction.validation import parse_events
from tests.annotator.learning.studio import get, toys, wait
from tests.support import add_sentences, event, suggest


@pytest.fixture
def after_each_chunk(monkeypatch):
    """Chunks of ten, and a list of things to do after the first, the second and so on."""
    monkeypatch.setattr(planning, "CHUNK", 10)
    actions, original = [], Suggester.suggest

    def suggest_then_act(self, *arguments):
        read = original(self, *arguments)
        if actions:
            actions.pop(0)()
        return read

    monkeypatch.setattr(Suggester, "suggest", suggest_then_act)
    return actions


def take_job():
    return claim(Job.objects.filter(state="queued").order_by("pk").first().pk, "test")


def places(**conditions):
    return set(Sentence.objects.filter(**conditions).values_list("pk", "stage", "lane", "rank"))


def unmatched(project, sentences, **options):
    rows = wait(project, sentences, **options)
    rows = Sentence.objects.filter(pk__in=[row.pk for row in rows])
    rows.update(stage=Stage.UNMATCHED, origin=Origin.NONE)
    return rows


def test_every_unlabelled_sentence_is_read_but_only_the_chosen_lane_is_ordered(
    project, install, run_jobs
):
    waiting = toys(60, "w")
    rows = wait(project, waiting)
    wait(project, toys(10, "x"), film="test film", split="test")
    unmatched(project, toys(10, "y"), film="dev film", split="dev")
    install()
    random_lanes = places(lane__in=(Lane.CONTROL, Lane.HELD_OUT))
    run_jobs()

    assert Suggestion.objects.count() == 80
    assert places(lane__in=(Lane.CONTROL, Lane.HELD_OUT)) == random_lanes
    found = [set(events_from_json(Suggestion.objects.get(pk=row.pk).events)) for row in rows]
    assert sum(f == set(s.events) for f, s in zip(found, waiting, strict=True)) > 50
    chosen = Sentence.objects.filter(stage=Stage.ANNOTATE, lane=Lane.CHOSEN)
    assert all(row.rank < -2 and row.suggestion.reason for row in chosen)
    assert not Chunk.objects.exists()


def test_held_out_annotators_see_no_suggestion(project, install, run_jobs, ann):
    wait(project, toys(1, "x"), film="test film", split="test")
    install()
    run_jobs()
    assert Suggestion.objects.count() == 1
    assert ann.next()["suggestion"] is None


def test_what_falls_short_is_offered_with_its_arguments(project, install, run_jobs):
    waiting = [each for each in toys(20, "w") if len(each.events) == 1]
    rows = wait(project, waiting)
    path = f"{install().folder}/model/model.json"
    with default_storage.open(path) as file:
        description = json.load(file)
    description["calibration"]["triggers"] |= {"threshold": 1 - 1e-12, "pooled": False}
    default_storage.delete(path)
    default_storage.save(path, ContentFile(json.dumps(description)))
    run_jobs()
    stored = [Suggestion.objects.get(pk=row.pk) for row in rows]
    assert not any(each.events for each in stored)
    best = [events_from_json(each.near_misses or [])[:1] for each in stored]
    assert sum(b == s.events for b, s in zip(best, waiting, strict=True)) > len(waiting) / 2


def test_an_unfamiliar_sentence_goes_before_familiar_ones(project, install, run_jobs, ann):
    wait(project, [each for each in toys(40, "w") if not each.events])
    [odd] = add_sentences(project, "Zoe punches Rex and sprints into the barn .")
    Sentence.objects.update(lane=Lane.CHOSEN)
    install()
    run_jobs()
    assert ann.next()["sentence"]["id"] == odd.pk
    assert Assignment.objects.get().reason == Suggestion.objects.get(pk=odd.pk).reason != ""


def test_a_later_script_alone_is_read_when_it_arrives(project, install, run_jobs):
    wait(project, toys(20, "w"))
    install()
    run_jobs()
    wait(project, toys(7, "x"), film="later")
    note_corpus_change(project.pk)
    assert [job.result for job in run_jobs()] == [{"sentences": 7}]
    assert Suggestion.objects.count() == 27


def test_pre_annotation_is_not_shown_as_done_before_a_worker_notices_new_sentences(
    project, admin, install, run_jobs
):
    install()
    run_jobs()
    wait(project, toys(7, "x"), film="later")
    note_corpus_change(project.pk)
    assert get(admin, "learning")["preannotation"]["state"] == "queued"
    assert [job.result for job in run_jobs()] == [{"sentences": 7}]


def test_any_predictor_can_suggest_and_rank(project, install, run_jobs, monkeypatch):
    class Keyword:
        schema = project.schema

        def predict(self, texts, *, near_misses=False):
            for text in texts:
                found = [event(text, "Fight", "stabs")] if "stabs" in text else []
                yield Prediction(parse_events(found, text))

    monkeypatch.setattr(preannotation, "open_predictor", lambda *_: Keyword())
    _, stabs = add_sentences(project, "Rex waits.", "Mia stabs Rex.")
    Sentence.objects.update(lane=Lane.CHOSEN)
    install()
    assert [job.error for job in run_jobs()] == [""]
    assert Sentence.objects.filter(stage=Stage.ANNOTATE).order_by("rank")[0] == stabs
    assert Suggestion.objects.exclude(events=[]).get().pk == stabs.pk


def test_the_model_brings_in_training_sentences_that_the_templates_miss(
    project, admin, install, run_jobs
):
    missed = toys(40, "m")
    rows = unmatched(project, missed)
    held_out = unmatched(project, toys(10, "x"), film="test film", split="test")
    admin.patch(f"{admin.base}/learning", {"bring_in": False})
    install()
    run_jobs()
    assert not Sentence.objects.filter(origin=Origin.MODEL).exists()

    admin.patch(f"{admin.base}/learning", {"bring_in": True})
    install()
    run_jobs()
    brought = rows.filter(origin=Origin.MODEL, stage=Stage.FILTER, lane=Lane.CHOSEN)
    assert {row.text for row in brought} == {each.text for each in missed if each.events}
    assert {row.stage for row in held_out} == {Stage.UNMATCHED}


def test_what_only_an_earlier_model_believed_goes_back_unless_begun(
    project, install, run_jobs, ann
):
    rows = wait(project, [each for each in toys(20, "m") if not each.events][:2])
    Sentence.objects.filter(pk__in=[row.pk for row in rows]).update(origin=Origin.MODEL)
    begun = ann.next()["sentence"]["id"]
    install()
    run_jobs()
    stages = {row.pk == begun: Sentence.objects.get(pk=row.pk).stage for row in rows}
    assert stages == {True: Stage.ANNOTATE, False: Stage.UNMATCHED}


def test_imported_suggestions_stay_until_an_admin_says_otherwise(project, admin, install, run_jobs):
    [row] = add_sentences(project, "Mia stabs Rex . abc")
    suggest(row)
    Suggestion.objects.update(model_version=None, source="import")
    install()
    run_jobs()
    assert Suggestion.objects.get().events == []
    admin.patch(f"{admin.base}/learning", {"replace_imported": True})
    run_jobs()
    assert Suggestion.objects.get().events[0]["type"] == "Fight"


def test_a_sentence_sent_back_keeps_its_place_and_is_not_shown_its_own_label(
    project, install, run_jobs
):
    install()
    row = Sentence.objects.filter(lane=Lane.CHOSEN).first()
    send_back(project, [row.pk], by=None)
    before = places(pk=row.pk)
    run_jobs()
    assert places(pk=row.pk) == before
    assert not Suggestion.objects.exists()


def test_the_model_still_suggests_a_renamed_type(project, install, run_jobs, ann):
    install()
    run_jobs()
    change_schema(project, Edit("rename_type", "Fight", to="Brawl"), version=None, by=None)
    add_sentences(project, "Mia stabs Rex . abc")
    note_corpus_change(project.pk)
    run_jobs()
    assert [event["type"] for event in ann.next()["suggestion"]] == ["Brawl"]


def test_the_head_goes_first_and_a_lost_job_resumes(project, install, run_jobs, after_each_chunk):
    wait(project, toys(50, "w"))
    queue = Sentence.objects.filter(stage=Stage.ANNOTATE, lane=Lane.CHOSEN).order_by("rank")
    head, seen = {row.pk for row in queue[:6]}, set()

    def die():
        raise Stopped

    after_each_chunk += [lambda: seen.update(s.pk for s in Suggestion.objects.all()), die]
    install()
    with pytest.raises(Stopped):
        execute(take_job())
    assert head <= seen and len(seen) == 10
    requeue(Job.objects.filter(state="running"), lost=True)
    assert [job.result for job in run_jobs()] == [{"sentences": 40}]
    assert Suggestion.objects.count() == 50


def test_it_steps_aside_for_a_retrain(project, admin, install, after_each_chunk, run_jobs):
    wait(project, toys(50, "w"))

    def ask_for_a_retrain():
        admin.post(f"{admin.base}/retrain")
        Job.objects.filter(kind="retrain").update(created_at=timezone.now() - timedelta(seconds=5))

    after_each_chunk.append(ask_for_a_retrain)
    install()
    execute(take_job())
    queued = Job.objects.filter(state="queued").order_by("pk")
    assert [job.kind for job in queued] == ["retrain", "preannotate"]
    assert Suggestion.objects.count() == 10
    cancel(queued[0], by=None)
    assert [job.result for job in run_jobs()] == [{"sentences": 40}]


def test_workers_share_the_chunks(project, install, after_each_chunk):
    wait(project, toys(50, "w"))
    for name in ("one", "two"):
        Worker.objects.create(name=name, queue="model", device="CPU", seen_at=timezone.now())
    after_each_chunk.append(lambda: execute(take_job()))
    install()
    execute(take_job())
    assert [job.result["sentences"] for job in Job.objects.order_by("pk")] == [10, 40]


def test_a_cancel_stops_the_whole_team_until_it_is_resumed(
    project, admin, install, run_jobs, after_each_chunk
):
    wait(project, toys(50, "w"))
    for name in ("one", "two"):
        Worker.objects.create(name=name, queue="model", device="CPU", seen_at=timezone.now())
    after_each_chunk.append(lambda: cancel(Job.objects.get(state="queued"), by=None))
    install()
    run_jobs()
    assert Suggestion.objects.count() == 10
    assert get(admin, "learning")["preannotation"]["state"] == "cancelled"
    assert admin.post(f"{admin.base}/preannotate").status_code == 202
    run_jobs()
    assert Suggestion.objects.count() == 50
    assert get(admin, "learning")["preannotation"] is None


def test_sentences_that_arrive_after_a_cancel_are_read(project, install, run_jobs):
    install()
    cancel(preannotate.start(project, by=None), by=None)  # the other job of its team still waits
    wait(project, toys(5, "w"))
    note_corpus_change(project.pk)
    run_jobs()
    assert Suggestion.objects.count() == 5


def test_a_model_that_goes_live_midway_takes_over(project, install, run_jobs, after_each_chunk):
    wait(project, toys(50, "w"))
    after_each_chunk += [lambda: None, install]
    install()
    run_jobs()
    assert Counter(Suggestion.objects.values_list("model_version", flat=True)) == {2: 50}


def test_before_any_model_the_queue_is_spread_over_types_and_films(project):
    add_sentences(project, *(f"Mia walks to door {n}." for n in range(200)), film="long")
    add_sentences(project, *(f"Rex walks to gate {n}." for n in range(10)), film="short")
    add_sentences(project, *(f"Zoe punches guard {n}." for n in range(10)), film="long")
    random_lanes = places(lane=Lane.CONTROL)
    note_corpus_change(project.pk)
    start_due_work()
    head = Sentence.objects.filter(lane=Lane.CHOSEN).order_by("rank")[:8]
    assert Counter(row.text[:3] for row in head)["Zoe"] == 4
    assert Counter(row.text[:3] for row in head)["Rex"] >= 3
    assert places(lane=Lane.CONTROL) == random_lanes
    assert not Job.objects.exists()
