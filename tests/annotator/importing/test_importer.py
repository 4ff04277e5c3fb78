import io
import json
import multiprocessing
import os
import subprocess
import sys
import zipfile
from collections import Counter
from contextlib import closing

import pytest
from django.core.files.storage import default_storage

from annotator.corpus.models import Film, Paragraph, Scene, Script, Sentence, Visibility
from annotator.corpus.splits import next_split
from annotator.importing import preparing, storing
from annotator.importing.corrections import follow_dialogue_setting
from annotator.importing.jobs import import_upload
from annotator.importing.lock import import_lock
from annotator.jobs.execution import execute
from annotator.jobs.kinds import Run, Stopped
from annotator.jobs.lifecycle import cancel, claim, requeue
from annotator.jobs.models import Job
from extraction.errors import InputError
from extraction.progress import silently
from extraction.screening.screen import Template
from extraction.screenplay.paragraphs import Kind


def stages(**where):
    return dict(Sentence.objects.filter(**where).order_by("pk").values_list("text", "stage"))


def films():
    return list(Film.objects.order_by("pk").values_list("document", "title", "genre", "split"))


def outcomes(reports):
    return {name: report["outcome"] for name, report in reports.items()}


def zipped(files):
    file = io.BytesIO()
    with zipfile.ZipFile(file, "w") as archive:
        for name, text in files.items():
            archive.writestr(name, text)
    return file.getvalue()


def test_a_script_becomes_scenes_and_screened_sentences(project, upload, barn):
    project.sample_share = 0
    project.save()
    report = upload({"barn.txt": barn}, title="The Barn", genre="thriller")["barn.txt"]
    assert report["message"].startswith("2 scenes, 4 sentences")
    assert films() == [("barn", "The Barn", "thriller", "train")]
    found = stages(visibility=Visibility.LIVE)
    assert (found["Rex shoots the lock."], found["The wind is cold."]) == ("filter", "unmatched")
    shot = Sentence.objects.get(text="Rex shoots the lock.")
    assert (shot.scene.number, shot.scene.place, shot.scene.time_of_day) == (1, "BARN", "NIGHT")
    assert shot.paragraph.text[shot.start :] == shot.text
    assert ["Exchange of Fire", 4, 10] in [match[:3] for match in shot.matches]


def test_a_bad_file_is_reported_and_the_rest_goes_on(upload, barn):
    reports = upload(
        {
            "a.pdf": b"%PDF-1.4 cut short",
            "empty.txt": b"",
            "talk.txt": "INT. BARN - DAY\n\nMIA\nHello.\n",
            "rows.jsonl": "".join(f'{{"text": "Row {n}."}}\n' for n in range(600))
            + '{"text": "\\ud83d"}',
            "barn.txt": barn,
        }
    )
    assert Counter(outcomes(reports).values()) == {"refused": 4, "imported": 1}
    assert "no action" in reports["talk.txt"]["message"]
    assert "line 601" in reports["rows.jsonl"]["message"]
    assert (Script.objects.count(), Film.objects.count(), Sentence.objects.count()) == (1, 1, 4)


def test_a_zip_with_a_sheet_of_titles(upload, barn):
    sheet = "Our films\n\nFile;Title;Genre;Split\nBARN.txt;=1+1;drama;Test\nlost;Lost;;\n"
    files = {
        "x/barn.txt": barn,
        "x/index.csv": sheet,
        "x/poster.jpg": "",
        "__MACOSX/x/._barn.txt": "",
    }
    reports = upload({"all.zip": zipped(files), "bad.zip": b"PK"})
    assert outcomes(reports) == {
        "all.zip/barn.txt": "imported",
        "all.zip/poster.jpg": "skipped",
        "all.zip/index.csv": "titles",
        "bad.zip": "refused",
    }
    assert "No script matches 1 row: lost" in reports["all.zip/index.csv"]["message"]
    assert films() == [("barn", "=1+1", "drama", "test")]


def test_a_sheet_of_titles_may_come_later(upload, barn):
    upload({"the-barn.txt": barn})
    assert films() == [("the-barn", "The Barn", "", "train")]
    upload({"titles.csv": "file,genre,split\nthe-barn,drama,dev\n"})
    assert films() == [("the-barn", "The Barn", "drama", "dev")]


def test_the_same_script_is_noticed_under_any_name_and_encoding(upload, barn):
    upload({"barn.txt": barn})
    again = upload({"copy.fountain": barn.replace("\n", "\r\n").encode("utf-16")})["copy.fountain"]
    assert (again["outcome"], Script.objects.count()) == ("repeated", 1)
    assert "barn.txt" in again["message"]


def test_another_draft_shares_the_first_one_s_split(upload):
    draft = "\n\n".join(
        f"Mia counts the horses in stall number {n} of the barn." for n in range(12)
    )
    upload({"first.txt": draft}, split="test")
    report = upload({"second.txt": draft + "\n\nRex leaves."})["second.txt"]
    assert "Much of it is in First (test)" in report["message"]
    assert [split for *_, split in films()] == ["test", "test"]


@pytest.mark.parametrize("name", ["barn.fountain", "barn-v2.txt"])
def test_the_next_draft_of_an_archived_test_film_stays_in_test(admin, upload, barn, name):
    first = upload({"barn.txt": barn}, split="test")["barn.txt"]["script"]
    admin.patch(f"{admin.base}/scripts/{first}", {"archived": True})
    upload({name: barn.replace("is cold", "howls")})
    assert set(Sentence.objects.values_list("split", flat=True)) == {"test"}


def test_a_script_shares_the_split_of_its_rows_under_another_name(upload):
    texts = [f"Mia counts the horses in stall number {n} of the barn." for n in range(40)]
    upload({"rows.csv": "\n".join(["text", *texts[:10]])}, split="dev")
    upload({"barn.txt": "\n\n".join(texts)})
    assert [split for *_, split in films()] == ["dev", "dev"]


MAZE = "INT. MAZE - DAY\n\nSarah opens a door.\n"


@pytest.mark.parametrize(
    ("first", "second", "documents"),
    [
        ("birthday/script.fountain", "labyrinth/script.txt", ["birthday", "labyrinth"]),
        ("one/pilot.txt", "two/pilot.txt", ["pilot", "two-pilot"]),
    ],
)
def test_two_scripts_of_one_name_in_a_zip_are_two_films(upload, barn, first, second, documents):
    upload({"all.zip": zipped({first: barn, second: MAZE})})
    assert [document for document, *_ in films()] == documents


def test_two_unlike_files_called_script_are_two_films_and_their_drafts_join_them(upload, barn):
    for text in (barn, MAZE, f"{MAZE}\nShe falls.\n"):
        upload({"script.txt": text})
    joined = Script.objects.order_by("pk").values_list("film__document", flat=True)
    assert list(joined) == ["script", "script-2", "script-2"]


def test_two_drafts_in_two_folders_are_one_film(upload, barn):
    upload({"all.zip": zipped({"old/barn.txt": barn, "new/barn.txt": f"{barn}\nRex falls."})})
    assert len(films()) == 1


def test_a_row_s_own_split_places_its_new_film(upload):
    upload({"train.jsonl": '{"document": "barn", "text": "Rex falls.", "split": "test"}'})
    assert films() == [("barn", "Barn", "", "test")]


def test_with_no_templates_every_sentence_is_queued_until_there_is_one(
    project, admin, upload, barn, run_jobs
):
    project.sample_share = 0
    project.save()
    project.templates.all().delete()
    assert "4 queued" in upload({"barn.txt": barn})["barn.txt"]["message"]
    assert set(stages().values()) == {"annotate"}
    admin.post(f"{admin.base}/templates", {"type": "Travel", "pattern": "run"})
    run_jobs()
    assert Counter(stages().values()) == {"unmatched": 3, "filter": 1}


def test_splits_fill_eighty_ten_ten():
    counts, order = Counter(), []
    for _ in range(40):
        order.append(next_split(counts))
        counts[order[-1]] += 1
    assert order[0] == "train"
    assert Counter(order[:10]) == {"train": 8, "dev": 1, "test": 1}
    assert counts == {"train": 32, "dev": 4, "test": 4}


def test_a_script_does_not_swamp_the_dev_set_of_a_dataset(upload, barn):
    rows = "".join(f'{{"document": "film {n}", "text": "Row {n}."}}\n' for n in range(20))
    upload({"train.jsonl": rows})
    upload({"barn.txt": barn})
    assert set(Sentence.objects.values_list("split", flat=True)) == {"train"}


def test_a_stem_and_a_document_are_one_film(upload, barn):
    upload({"rows.csv": "id,film,text\n007,barn,Rex falls.\n"}, split="dev")
    upload({"barn.txt": barn})
    assert set(Sentence.objects.values_list("film__document", "split")) == {("barn", "dev")}
    assert Sentence.objects.get(text="Rex falls.").key == "007"


def test_identical_text_is_labelled_once(upload, barn):
    upload({"barn.txt": barn}, skip_screening=True)
    upload({"yard.txt": "The wind is cold. It rains. It rains."}, skip_screening=True, split="test")
    yard = Sentence.objects.filter(film__document="yard").order_by("pk")
    assert [sentence.stage for sentence in yard] == ["duplicate", "annotate", "duplicate"]


def test_skipping_the_screen_takes_over_from_an_unmatched_twin(project, upload, barn):
    project.sample_share = 0
    project.save()
    upload({"barn.txt": barn})
    upload({"rows.csv": "text\nThe wind is cold.\n"}, skip_screening=True)
    twins = Sentence.objects.filter(text="The wind is cold.").order_by("pk")
    assert [sentence.stage for sentence in twins] == ["duplicate", "annotate"]


def test_rows_sent_straight_to_annotation_are_all_kept(upload):
    upload({"rows.csv": "id,text\na,It rains.\nb,It rains.\n"}, skip_screening=True)
    assert dict(Sentence.objects.values_list("key", "stage")) == {"a": "annotate", "b": "annotate"}


def test_dialogue_follows_the_setting(project, upload, barn, run_jobs):
    from annotator.importing.jobs import follow_dialogue

    upload({"barn.txt": barn})
    for include, expected in [(True, 6), (True, 6), (False, 4)]:
        project.include_dialogue = include
        project.save()
        follow_dialogue.start(project, by=None)
        run_jobs()
        assert Sentence.objects.live(project).count() == expected


def test_dialogue_that_was_only_opened_goes_and_comes_back(project, ann, upload):
    project.include_dialogue = True
    project.save()
    upload({"talk.fountain": "INT. BARN - DAY\n\nMIA\nGet down! Run! Hide!"}, skip_screening=True)
    ann.answer(), ann.next()
    for include, expected in [(False, 1), (True, 3)]:
        project.include_dialogue = include
        project.save()
        follow_dialogue_setting(project, silently)
        assert Sentence.objects.live(project).count() == expected


@pytest.fixture
def stop_in_second_script(monkeypatch):
    """Stop the job as a signal would, with the second script's paragraphs written."""
    place_new, calls = storing.place_new, []

    def place_or_stop(*arguments):
        calls.append(None)
        if len(calls) == 2:
            raise Stopped
        return place_new(*arguments)

    monkeypatch.setattr(storing, "place_new", place_or_stop)


@pytest.mark.parametrize("cancelled", [True, False])
def test_a_stopped_import_leaves_no_half_script(
    send, run_jobs, barn, stop_in_second_script, cancelled
):
    job = claim(
        send({"barn.txt": barn, "yard.txt": "EXT. YARD\n\nRex falls."}).json()["id"], "test"
    )
    if cancelled:
        cancel(job, by=None)
    with pytest.raises(Stopped):
        execute(job)
    assert [model.objects.count() for model in (Film, Script, Scene, Paragraph)] == [1, 1, 3, 7]
    requeue(Job.objects.filter(pk=job.pk, state="running"), lost=False)
    run_jobs()
    assert Script.objects.count() == job.reports.count() == (1 if cancelled else 2)
    assert not default_storage.exists(job.arguments["upload"])


def test_what_a_killed_import_left_is_cleared_or_finished(project, upload, barn):
    upload({"barn.txt": barn, "yard.txt": "Rex falls."})
    Sentence.objects.update(visibility=Visibility.IMPORTING)
    Script.objects.filter(name="yard.txt").update(visibility=Visibility.IMPORTING)
    with import_lock(project):
        assert [document for document, *_ in films()] == ["barn"]
        assert Sentence.objects.count() == Sentence.objects.live(project).count() == 4


def test_a_worker_that_dies_just_after_its_import_leaves_it_done(project, send, run_jobs, barn):
    run = Run(claim(send({"barn.txt": barn}).json()["id"], "test"))
    result = import_upload.function(run)
    requeue(run.row(), lost=True)
    [job] = run_jobs()
    assert (job.state, job.result, Sentence.objects.count()) == ("done", result, 4)
    assert not default_storage.exists(run.arguments["upload"])


def test_refused_uploads(send, ann, barn, settings):
    assert ann.post(f"{ann.base}/imports", {}, format="multipart").status_code == 403
    assert "files" in send({}, title="Nothing").json()["detail"]
    assert send({"barn.txt": barn}, split="all").status_code == 400
    settings.DATA_UPLOAD_MAX_NUMBER_FILES = 1
    assert "Zip them" in send({"a.txt": barn, "b.txt": barn}).json()["detail"]
    assert not Job.objects.exists()


def test_the_command(shared_database, project, tmp_path, barn):
    (tmp_path / "scripts").mkdir()
    (tmp_path / "scripts/barn.txt").write_text(barn)
    (tmp_path / "scripts/torn.fdx").write_text("<FinalDraft>")
    (tmp_path / "set").mkdir()
    for name in ("train", "test", "notes"):
        (tmp_path / f"set/{name}.jsonl").write_text(json.dumps({"text": f"A line of {name}."}))
    program = [sys.executable, "-m", "annotator.commands", "import"]
    paths = [tmp_path / "scripts", tmp_path / "set"]
    ran = subprocess.run(
        [*program, "movies", *paths, "--skip-screening"], capture_output=True, text=True
    )
    reports = [json.loads(line) for line in ran.stdout.splitlines()]
    assert [r["outcome"] for r in reports] == ["imported", "refused", "imported", "imported"], ran
    assert (ran.returncode, "torn.fdx is damaged" in ran.stderr) == (1, True)
    assert set(stages().values()) == {"annotate"}
    assert Sentence.objects.get(text="A line of test.").split == "test"


def test_other_processes_read_ahead_and_follow_a_change(tmp_path, barn, monkeypatch):
    monkeypatch.setattr(preparing, "FEWEST_BYTES", 0)
    monkeypatch.setattr(os, "cpu_count", lambda: 2)
    monkeypatch.setenv("PYTHONSAFEPATH", "")
    first, empty, last = paths = [tmp_path / name for name in ("a.txt", "b.txt", "c.txt")]
    for path, text in zip(paths, (barn, "", barn), strict=True):
        path.write_text(text)
    shoot, run = (
        preparing.Wanted((Kind.ACTION,), (Template("Fight", w),)) for w in ("shoot", "run")
    )
    with closing(preparing.Preparer(paths)) as ahead:
        assert ahead.prepared(first, shoot) == preparing.prepare(first, shoot)
        assert multiprocessing.active_children()
        with pytest.raises(InputError, match=r"b\.txt"):
            ahead.prepared(empty, shoot)
        matches = ahead.prepared(last, run).matches
    assert [text for text in matches if matches[text]] == ["Mia runs to the gate."]
