"""The dashboard, the film, the sheet, the export and the card give the same counts."""

import pytest
from django.core.files.uploadedfile import SimpleUploadedFile

from annotator.corpus.models import Paragraph, Sentence
from annotator.importing.label_import import import_labels
from annotator.importing.scripts import archive_script
from annotator.labelling.rounds import send_back
from annotator.releases.freezing import freeze
from tests.annotator.counts import assert_counts_agree
from tests.annotator.label_files import save
from tests.annotator.scenes import add_film, both_answer
from tests.support import SHOOTS, Person, accept, add_sentences, event

SCRIPT = """INT. BARN - NIGHT

Rain falls. Mia hits Rex.

MIA
Stay down.

EXT. ROAD - DAY

Rex dies. Mia walks away.

A crow lands.
"""
NEXT_DRAFT = SCRIPT.replace("A crow lands.", "A raven lands.")
HITS = event("Mia hits Rex.", "Fight", "hits", Attacker="Mia", Victim="Rex")
DIES = event("Rex dies.", "Death", "dies", Victim="Rex")
LABELS = [
    {"id": "a", "document": "barn", "text": "Mia hits Rex.", "events": [HITS]},
    {"id": "b", "document": "barn", "text": "Rex dies.", "events": [DIES]},
]


@pytest.fixture
def upload(admin, run_jobs):
    def upload(name, text):
        file = SimpleUploadedFile(name, text.encode())
        response = admin.post(f"{admin.base}/imports", {"files": [file]}, format="multipart")
        assert response.status_code == 202, response.content
        assert not any(job.error for job in run_jobs())

    return upload


def timeline(admin, project):
    reader = admin.get(f"{admin.base}/films/{project.films.get().pk}").json()
    return [(scene["heading"], scene["accepted"]) for scene in reader["scenes"]]


IN_THEIR_SCENES = [("INT. BARN - NIGHT", {"Fight": 1}), ("EXT. ROAD - DAY", {"Death": 1})]


@pytest.mark.parametrize("order", [1, -1], ids=["script first", "labels first"])
def test_labels_that_arrive_apart_count_once_in_their_scenes(
    project, admin, upload, tmp_path, order
):
    steps = [
        lambda: upload("barn.fountain", SCRIPT),
        lambda: import_labels(project, [save(tmp_path / "rows.jsonl", *LABELS)], accept=True),
    ]
    for step in steps[::order]:
        step()
    assert timeline(admin, project) == IN_THEIR_SCENES
    assert assert_counts_agree(project) == (2, {"Fight": 1, "Death": 1})
    assert admin.get(f"{admin.base}/films").json()["films"][0]["sentences"] == 5
    assert admin.get(f"{admin.base}/dashboard").json()["funnel"][0]["sentences"] == 5


def test_a_row_for_a_sentence_that_people_labelled_counts_once(project, admin, upload, tmp_path):
    upload("barn.fountain", SCRIPT)
    accept(Sentence.objects.get(text="Mia hits Rex."), HITS)
    project.label_set.update(source="agreed")
    import_labels(project, [save(tmp_path / "rows.jsonl", *LABELS)], accept=True)
    assert timeline(admin, project) == IN_THEIR_SCENES
    assert assert_counts_agree(project) == (2, {"Fight": 1, "Death": 1})


def test_a_script_in_two_formats_is_read_once(project, admin, upload):
    upload("barn.fountain", SCRIPT)
    for row in LABELS:
        accept(Sentence.objects.get(text=row["text"]), *row["events"])
    upload("barn.txt", NEXT_DRAFT)
    assert timeline(admin, project) == IN_THEIR_SCENES
    assert assert_counts_agree(project) == (2, {"Fight": 1, "Death": 1})


def test_repeated_text_counts_only_where_it_is_labelled(project, admin, upload):
    add_film(project)  # it repeats "Mia hits Rex." in its second scene
    upload("sequel.fountain", "INT. SHED - DAY\n\nMia hits Rex. Dust settles.\n")
    assert assert_counts_agree(project) == (3, {"Fight": 2, SHOOTS["type"]: 1})
    sequel = admin.get(f"{admin.base}/films/{project.films.get(document='sequel').pk}").json()
    assert [(s["accepted"], s["repeated"]) for s in sequel["scenes"]] == [({}, {"Fight": 1})]


def test_sentences_that_are_labelled_again_count_once(project, admin, ann, bo, tmp_path):
    done = [both_answer(project, {ann: [], bo: []}, f"Line {n}.") for n in range(4)]
    send_back(project, [sentence.pk for sentence in done[:3]], by=None)
    assert assert_counts_agree(project) == (4, {})
    funnel = admin.get(f"{admin.base}/dashboard").json()["funnel"]
    assert [step["sentences"] for step in funnel] == [4] * 5
    for person in (Person(project, "dee"), Person(project, "eve")):
        for _ in range(3):
            person.answer()
    assert assert_counts_agree(project) == (4, {})
    assert admin.get(f"{admin.base}/dashboard").json()["agreement"]["pairs"] == 4
    assert admin.get(f"{admin.base}/quality/agreement").json()["overall"]["pairs"] == 4
    freeze(project, "v1", by=None)
    card = admin.get(f"{admin.base}/releases/v1/card").json()["markdown"]
    assert "Two people answered 4 of the project's sentences" in card


def test_text_in_two_splits_is_left_out_and_counted_alike(project):
    for film, split in (("one", "train"), ("two", "test")):
        accept(add_sentences(project, "Rex dies.", film=film, split=split)[0], DIES)
    project.label_set.update(source="agreed")
    assert assert_counts_agree(project) == (2, {"Death": 2})


def test_sentences_that_a_correction_removed_are_gone_everywhere(project, admin, ann, upload):
    upload("barn.fountain", "INT. BARN - NIGHT\n\nMia shoots Rex.\n\nRain falls.\n")
    removed = ann.next("filter")["sentence"]["id"]
    paragraph = Paragraph.objects.get(text="Mia shoots Rex.")
    url = f"{admin.base}/scripts/{paragraph.script_id}/paragraphs/{paragraph.pk}"
    assert admin.patch(url, {"kind": "dialogue"}).status_code == 204

    def get(path, **query):
        return admin.get(f"{admin.base}/{path}", query).json()

    assert get("sentences", q="shoots")["total"] == 0
    assert get("dashboard")["funnel"][0]["sentences"] == get("films")["films"][0]["sentences"] == 1
    reader = get(f"films/{project.films.get().pk}")
    assert [line["kind"] for line in reader["lines"]] == ["dialogue", "action"]
    assert "was removed" in get(f"sentences/{removed}")["detail"]


def test_a_text_that_was_labelled_in_two_drafts_counts_once(project, admin, upload):
    def label_draft(text):
        upload("barn.fountain", text)
        sentence = Sentence.objects.live(project).get(text="Mia hits Rex.")
        accept(sentence, HITS)
        return sentence.script

    first = label_draft(SCRIPT)
    archive_script(first, True, by=None)
    second = label_draft(NEXT_DRAFT)
    earlier = first.sentences.get(text="Mia hits Rex.")
    archive_script(first, False, by=None)
    assert assert_counts_agree(project) == (1, {"Fight": 1})
    assert "a later draft" in admin.get(f"{admin.base}/sentences/{earlier.pk}").json()["detail"]
    archive_script(second, True, by=None)
    assert assert_counts_agree(project) == (1, {"Fight": 1})
    assert Sentence.objects.live(project).get(text="Mia hits Rex.") == earlier


def test_archiving_a_draft_leaves_its_work_with_the_next_one(project, admin, upload):
    upload("barn.fountain", SCRIPT)
    first = project.scripts.get()
    for row in LABELS:
        accept(Sentence.objects.get(text=row["text"]), *row["events"])
    upload("barn.fountain", "EXT. FIELD - DAY\n\nA hen.\n\n" + SCRIPT.replace("Rex dies. ", ""))
    archive_script(first, True, by=None)
    assert assert_counts_agree(project) == (1, {"Fight": 1})
    assert [events for _, events in timeline(admin, project)] == [{}, {"Fight": 1}, {}]
    archive_script(first, False, by=None)
    assert assert_counts_agree(project) == (2, {"Fight": 1, "Death": 1})


def test_a_draft_s_sentence_that_differs_only_in_punctuation_is_a_repeat(project, upload):
    upload("barn.fountain", SCRIPT)
    upload("barn.txt", NEXT_DRAFT.replace("hits Rex.", "HITS Rex!").replace("dies.", "dies hard."))
    stages = dict(project.scripts.last().sentences.values_list("text", "stage"))
    assert stages["Mia HITS Rex!"] == "duplicate" != stages["Rex dies hard."]


def test_a_text_that_was_kept_in_two_drafts_waits_once(project, ann, upload):
    def keep_in_new_draft(more):
        upload("barn.fountain", f"INT. BARN - NIGHT\n\nMia shoots Rex.\n\n{more}\n")
        ann.answer(queue="filter", verdict="keep")
        return project.scripts.latest("pk")

    type(project).objects.update(sample_share=0)
    first = keep_in_new_draft("Rain.")
    archive_script(first, True, by=None)
    second = keep_in_new_draft("Snow.")
    archive_script(first, False, by=None)
    waiting = Sentence.objects.live(project).filter(stage="annotate")
    assert waiting.count() == 1
    archive_script(second, True, by=None)
    assert waiting.count() == 1 and ann.answer()["sentence"]["text"] == "Mia shoots Rex."


def test_a_kept_sentence_goes_back_to_annotation_when_its_import_is_archived(
    project, ann, upload, tmp_path
):
    upload("barn.fountain", "INT. BARN - NIGHT\n\nMia shoots Rex.\n")
    ann.answer(queue="filter", verdict="keep")
    row = {"id": "a", "document": "other", "text": "Mia shoots Rex.", "events": []}
    import_labels(project, [save(tmp_path / "rows.jsonl", row)], accept=True)
    assert ann.next() is None
    archive_script(project.scripts.latest("pk"), True, by=None)
    assert ann.next("filter") is None and ann.answer()
