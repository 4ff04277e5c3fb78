import csv
import io

import pytest
from openpyxl import load_workbook

from annotator.corpus.models import Visibility
from annotator.corpus.visibility import set_visibility
from annotator.labelling.blindness import has_seen_suggestions
from tests.annotator.scenes import SCRIPT, add_film
from tests.support import SHOOTS, accept, add_sentences, event

FIRE = SHOOTS["type"]


@pytest.fixture
def film(project):
    return add_film(project)


def read(admin, film, **query):
    return admin.get(f"{admin.base}/films/{film.pk}", query).json()


def with_events(reader):
    return [p["text"] for line in reader["lines"] for p in line["pieces"] if p["events"]]


def sheet(admin, run_jobs, **body):
    job = admin.post(f"{admin.base}/sheets", body).json()
    assert [done.error for done in run_jobs()] == [""]
    return b"".join(admin.get(f"{admin.base}/sheets/{job['id']}").streaming_content)


def csv_rows(content):
    return list(csv.DictReader(io.StringIO(content.decode("utf-8-sig"))))


def test_the_reader_gives_the_script_whole_with_events_in_place(admin, film):
    reader = read(admin, film)
    lines = ["".join(piece["text"] for piece in line["pieces"]) for line in reader["lines"]]
    assert lines == [text for _, kind, text in SCRIPT if kind != "heading"]
    assert [(scene["heading"], scene["accepted"]) for scene in reader["scenes"]] == [
        ("INT. BARN - NIGHT", {"Fight": 2}),
        ("EXT. ROAD - DAY", {FIRE: 1}),
    ]
    assert reader["scenes"][1]["repeated"] == {"Fight": 1}
    assert admin.get(f"{admin.base}/films", {"q": "west"}).json()["films"][0]["accepted"] == 3


def test_suggestions_show_only_once_chosen(admin, film):
    reader = read(admin, film)
    assert reader["suggestions_hidden"] and "Rex dies." not in with_events(reader)
    admin.post(f"{admin.base}/films/{film.pk}/suggestions")
    reader = read(admin, film)
    assert reader["scenes"][1]["suggested"] == {"Death": 1}
    assert reader["lines"][-1]["pieces"][0]["events"][0]["confidence"] == 0.75


def test_the_timeline_filters_by_type_and_character(admin, film):
    assert with_events(read(admin, film, type=FIRE)) == ["The stranger shoots Mia."]
    reader = read(admin, film, character="REX")
    assert with_events(reader) == ["Mia hits Rex.", "She hits him.", "Mia hits Rex."]
    counts = [{**scene["accepted"], **scene["repeated"]} for scene in reader["scenes"]]
    assert counts == [{"Fight": 2}, {"Fight": 1}]
    assert with_events(read(admin, film, character="REX", type=FIRE)) == []


def test_aliases_merge_characters_and_can_be_undone(admin, film):
    url = f"{admin.base}/films/{film.pk}/aliases"

    def cast():
        return {c["name"]: (c["events"], c["speeches"]) for c in read(admin, film)["characters"]}

    before = cast()
    assert before == {"MIA": (4, 1), "REX": (3, 1), "STRANGER": (1, 1)}
    admin.post(url, {"name": "stranger", "character": "Rex"})
    assert cast() == {"MIA": (4, 1), "REX": (4, 2)}
    admin.post(url, {"name": "Rex", "character": "stranger"})
    assert cast() == {"MIA": (4, 1), "STRANGER": (4, 2)}
    admin.post(f"{url}/remove", {"name": "REX"})
    assert cast().keys() == before.keys()
    assert "pronoun" in admin.post(url, {"name": "she", "character": "Mia"}).json()["detail"]


@pytest.mark.parametrize(
    ("name", "character", "refusal"),
    [
        ("stranger", "Rexx", "Nobody in this film is called “Rexx”. Did you mean REX?"),
        ("strangr", "Rex", "Nobody in this film is called “strangr”. Did you mean STRANGER?"),
        ("Rex", "falls", "Nobody in this film is called “falls”."),
        ("the stranger", "Rex", None),
        ("Rex", "Rain", None),  # someone may have a name, and never speak
    ],
)
def test_a_mistyped_name_is_not_merged(admin, film, name, character, refusal):
    body = {"name": name, "character": character}
    response = admin.post(f"{admin.base}/films/{film.pk}/aliases", body)
    assert (response.json()["detail"] if response.content else None) == refusal
    assert film.cast_edits.exists() == (refusal is None)


def test_what_is_archived_says_so(admin, film):
    set_visibility(film.scripts.get(), Visibility.ARCHIVED)
    pk = film.sentences.earliest("pk").pk
    for response in (
        admin.get(f"{admin.base}/films/{film.pk}"),
        admin.get(f"{admin.base}/sentences/{pk}"),
        admin.post(f"{admin.base}/sentences/send-back", {"sentences": [pk]}),
        admin.post(f"{admin.base}/practice/sentences", {"sentences": [pk]}),
    ):
        assert response.status_code == 404 and "is archived" in response.json()["detail"]


def test_a_file_of_sentences_is_read_in_stretches(project, admin):
    sentences = add_sentences(project, *(f"Line {n}." for n in range(130)))
    film = sentences[0].film
    reader = read(admin, film)
    assert (reader["pages"], reader["scenes"][-1]["heading"]) == (2, "Sentences 121 to 130")
    for query in ({"scene": 6}, {"sentence": sentences[125].pk}, {"page": 9}):
        assert read(admin, film, **query)["page"] == 2


def test_the_sheet_has_a_row_for_each_event(admin, film, run_jobs):
    rows = csv_rows(sheet(admin, run_jobs, film=film.pk, format="csv"))
    assert [row["status"] for row in rows] == ["accepted"] * 3 + ["repeated"]
    assert not has_seen_suggestions(admin.member, film.pk)
    rows = csv_rows(sheet(admin, run_jobs, format="csv", suggestions=True))
    schema = film.project.schema
    assert rows[-1] == {
        "film": "The Barn",
        "genre": "Western",
        "scene": "2",
        "heading": "EXT. ROAD - DAY",
        "position": "6",
        "percent": "100.0",
        "text": "Rex dies.",
        "event": "Death",
        "trigger": "dies",
        "arguments": "Victim: Rex",
        "characters": "REX",
        "confidence": "0.75",
        "status": "suggested",
        **{f"{role} character": "" for role, of in schema.roles.items() if of == "person"},
        "Victim character": "REX",
        "implied roles": "",
        "links": "proposed",
    }
    assert has_seen_suggestions(admin.member, film.pk)


def test_text_stays_text_in_a_sheet(project, admin, run_jobs):
    [sentence] = add_sentences(project, "- Run!", film="=1+1")
    accept(sentence, event(sentence.text, "Fight", "Run"))
    [row] = csv_rows(sheet(admin, run_jobs, format="csv"))
    assert (row["film"], row["text"]) == ("'=1+1", "'- Run!")
    cell = load_workbook(io.BytesIO(sheet(admin, run_jobs))).active["A2"]
    assert (cell.value, cell.data_type) == ("=1+1", "s")
