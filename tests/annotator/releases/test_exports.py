import json

import pytest
from click.testing import CliRunner
from django.core.files.uploadedfile import SimpleUploadedFile
from django.db import connection
from django.test.utils import CaptureQueriesContext

from annotator.commands import main
from annotator.corpus.models import Sentence, Visibility
from annotator.importing.label_import import import_labels
from annotator.labelling.rounds import send_back
from annotator.releases.exporting import export_labels
from extraction.formats.native import read_dataset
from tests.annotator.label_files import ROWS, content, dataset, exported, lines, rows_of, unzip
from tests.support import EXAMPLE, SHOOTS, accept, add_sentences


def upload(admin, files, labels="accepted"):
    sent = [
        SimpleUploadedFile(n, d if isinstance(d, bytes) else d.encode()) for n, d in files.items()
    ]
    body = {"files": sent, "labels": labels}
    response = admin.post(f"{admin.base}/label-imports", body, format="multipart")
    assert response.status_code == 202, response.content
    return f"{admin.base}/label-imports/{response.json()['id']}/confirm"


def download(admin, run_jobs, format):
    job = admin.post(f"{admin.base}/exports", {"format": format}).json()
    run_jobs()
    return content(admin.get(f"{admin.base}/downloads/{job['id']}"))


def test_upload_preview_confirm_and_download(project, admin, run_jobs):
    confirm = upload(admin, {f"{split}.jsonl": lines(rows) for split, rows in ROWS.items()})
    assert admin.post(confirm).status_code == 409  # not previewed yet
    (preview,) = run_jobs()
    assert (preview.result["accepted"], Sentence.objects.count()) == (3, 0)
    assert admin.post(confirm).json()["id"] == admin.post(confirm).json()["id"]
    run_jobs()
    files = unzip(download(admin, run_jobs, "jsonl"))
    assert {split: rows_of(files[f"{split}.jsonl"]) for split in ROWS} == ROWS
    assert json.loads(files["schema.json"]) == project.schema.to_json()


def test_a_preview_with_problems_cannot_be_confirmed(admin, run_jobs):
    confirm = upload(admin, {"a.jsonl": lines(ROWS["train"]) + '{"text": "\\ud83d", "id": \n'})
    assert run_jobs()[0].result["problems"][0].startswith("a.jsonl, line 3: This is not JSON")
    assert admin.post(confirm).status_code == 409


def test_a_problem_that_quotes_half_an_emoji_is_still_shown(admin, run_jobs):
    upload(admin, {"a.json": '{"id": "\\ud83d\\u0000", "data": {"a": "x", "b": "y"}}'})
    (job,) = run_jobs()
    assert "unclear which field" in admin.get(f"/api/jobs/{job.pk}").json()["result"]["problems"][0]


@pytest.mark.parametrize("zipped", [True, False])
def test_a_brat_download_goes_in_again(project, admin, run_jobs, tmp_path, zipped):
    import_labels(project, [dataset(tmp_path)], accept=True)
    data = download(admin, run_jobs, "brat")
    loose = {name.split("/")[-1]: file for name, file in unzip(data).items() if "train/" in name}
    upload(admin, {"set.zip": data} if zipped else loose)
    (job,) = run_jobs()
    assert job.result["unchanged"] == job.result["sentences"] == (3 if zipped else 2)


def test_only_admins_reach_datasets(cy):
    for call in ("label-imports", "label-imports/1/confirm", "exports", "releases"):
        assert cy.post(f"{cy.base}/{call}").status_code == 403
    for call in ("datasets", "downloads/1", "releases/v1/download", "releases/v1/card"):
        assert cy.get(f"{cy.base}/{call}").status_code == 403


def test_whoever_downloads_a_label_does_not_label_it_again_blind(project, admin, ann, run_jobs):
    (sentence,) = add_sentences(project, EXAMPLE)
    accept(sentence, SHOOTS)
    send_back(project, [sentence.pk], by=None)
    assert EXAMPLE.encode() in unzip(download(admin, run_jobs, "jsonl"))["train.jsonl"]
    assert admin.next() is None
    assert ann.next()


def test_export_reads_only_live_accepted_labels_in_few_queries(project, tmp_path):
    kept, archived, _ = add_sentences(project, EXAMPLE, "Rain.", "Sun.")
    accept(kept, SHOOTS), accept(archived)
    Sentence.objects.filter(pk=archived.pk).update(visibility=Visibility.ARCHIVED)
    with CaptureQueriesContext(connection) as queries:
        export_labels(project, "jsonl", tmp_path)
    queries = [query for query in queries if query["sql"].startswith(("SELECT", "DECLARE"))]
    assert len(queries) == 6
    assert [s.text for s in read_dataset(tmp_path).train] == [EXAMPLE]
    if connection.vendor == "sqlite":  # only the check of ids walks the unlabelled sentences
        for query in (query for query in queries if "labelling_label" in query["sql"]):
            plan = connection.cursor().execute(f"EXPLAIN QUERY PLAN {query['sql']}").fetchall()
            steps = [row[-1] for row in plan if "corpus_sentence" in row[-1]]
            assert steps == ["SEARCH corpus_sentence USING INTEGER PRIMARY KEY (rowid=?)"]


def test_the_commands_import_and_export_a_dataset(project, tmp_path):
    def run(*arguments):
        result = CliRunner().invoke(main, [str(argument) for argument in arguments])
        assert result.exit_code == 0, result.output
        return result

    run("export", "movies", "--out", tmp_path / "out")
    assert (tmp_path / "out/train.jsonl").read_text() == ""
    run("import", "movies", dataset(tmp_path / "in"), "--accept-labels")
    printed = json.loads(run("export", "movies", "--out", tmp_path / "out").stdout)
    assert printed["sentences"] == {"train": 2, "dev": 1, "test": 0}
    assert rows_of((tmp_path / "out/dev.jsonl").read_bytes()) == exported(project)["dev"]
    assert "sentence's id" in run("export", "movies", "--format", "conll", "--out", tmp_path).stderr
