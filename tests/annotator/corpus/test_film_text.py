import pytest

from annotator.corpus.film_text import FilmText
from annotator.corpus.models import Film, Sentence
from annotator.importing.films import Details
from annotator.importing.importer import Importer
from annotator.importing.label_import import import_labels
from annotator.labelling.models import Label
from tests.annotator.label_files import save
from tests.support import accept

BARN = """\
INT. BARN - NIGHT

Mia grabs the axe. Rex shoots the lock. It's dark. Rex runs.

EXT. YARD - DAWN

Mia runs to the gate. She falls. Rex runs.
"""


@pytest.fixture
def script(project, tmp_path):
    def script(text=BARN, name="barn.txt"):
        (tmp_path / name).write_text(text)
        importer = Importer(project, by=None, details=Details(), skip_screening=True)
        importer.run([tmp_path / name], lambda report: None)

    return script


def labels_by_scene():
    text = FilmText(Film.objects.get())
    labelled = set(Label.objects.values_list("pk", flat=True))
    for line in text.lines:
        assert all(line.text.startswith(entry.text, entry.start) for entry in line.entries)
    return [
        (text.sections[line.section].number, entry.text)
        for line in text.lines
        for entry in line.entries
        if entry.labelled_in in labelled
    ]


@pytest.mark.parametrize("script_first", [True, False])
def test_labels_that_arrive_apart_find_their_scenes(project, script, tmp_path, script_first):
    placed = [
        (1, "Rex shoots the lock."),
        (1, "It’s dark."),  # another apostrophe
        (1, "Rex runs."),  # twice in the script
        (2, "Mia runs to the gate. She falls."),  # cut otherwise
        (2, "YARD - DAWN"),  # read as a heading here
        (2, "Cut from the script."),
        (None, "Nowhere."),
    ]
    rows = [{"document": "barn", "text": text, "events": []} for _, text in reversed(placed)]
    rows[1]["scene"] = 2
    if script_first:
        script()
    import_labels(project, [save(tmp_path / "rows.jsonl", *rows)], accept=True)
    if not script_first:
        script()
    assert labels_by_scene() == placed


def test_a_next_draft_is_the_text_and_keeps_the_earlier_labels(script):
    script()
    for text in ("Rex shoots the lock.", "Mia runs to the gate.", "It's dark."):
        accept(Sentence.objects.get(text=text))
    draft = BARN.replace("to the gate", "away").replace("'", "’")
    script(f"EXT. ROAD - DAY\n\nA car stops.\n\n{draft}", "barn.fountain")
    assert labels_by_scene() == [
        (2, "Rex shoots the lock."),
        (2, "It's dark."),
        (3, "Mia runs to the gate."),
    ]
    assert [section.number for section in FilmText(Film.objects.get()).sections] == [1, 2, 3]


def test_two_unlike_scripts_of_one_name_are_read_one_after_the_other(script):
    script()
    script("INT. MAZE - DAY\n\nSarah opens a door.\n", "barn.fountain")
    text = FilmText(Film.objects.get())
    assert (len(text.sections), text.entries[-1].position) == (3, 8)
