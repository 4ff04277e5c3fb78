"""An export has no id twice, so it loads again, and a sentence's id never changes."""

from pathlib import Path
from tempfile import mkdtemp

import pytest

from annotator.corpus.models import Sentence, Visibility
from annotator.importing.label_import import import_labels
from annotator.labelling.models import Label
from annotator.releases.exporting import export_labels
from extraction.events import SPLITS
from extraction.formats.native import read_sentences
from extraction.scoring import score_sentences
from tests.annotator.label_files import dataset, save
from tests.support import accept, add_sentences


@pytest.fixture
def exported_ids(project, tmp_path):
    """Export, check that `score` and `import` take the files, and give each text's id."""

    def exported_ids():
        export_labels(project, "jsonl", folder := Path(mkdtemp(dir=tmp_path)))
        splits = [list(read_sentences(folder / f"{split}.jsonl")) for split in SPLITS]
        for sentences in splits:
            score_sentences(sentences, sentences)
        before = Label.objects.count()
        import_labels(project, [folder], accept=True)
        assert Label.objects.count() == before
        return {sentence.text: sentence.id for sentences in splits for sentence in sentences}

    return exported_ids


def keyed(project, text, key, film="film"):
    [sentence] = add_sentences(project, text, film=film)
    Sentence.objects.filter(pk=sentence.pk).update(key=key)
    return sentence


def test_two_sheets_that_both_count_from_one(project, exported_ids):
    first, second = keyed(project, "Rain.", "1", "one"), keyed(project, "Sun.", "1", "two")
    accept(second)
    assert exported_ids() == {"Sun.": f"1~{second.pk}"}
    accept(first)
    assert exported_ids() == {"Rain.": "1", "Sun.": f"1~{second.pk}"}
    Sentence.objects.filter(pk=first.pk).update(visibility=Visibility.ARCHIVED)
    assert exported_ids() == {"Sun.": f"1~{second.pk}"}


def test_a_row_imported_again_with_a_typo_mended(project, exported_ids, tmp_path):
    for text in ("Rian falls.", "Rain falls."):
        row = {"id": "7", "document": "barn", "text": text, "events": []}
        import_labels(project, [save(tmp_path / "rows.jsonl", row)], accept=True)
    assert "Rain falls." in exported_ids()


def test_a_row_may_bring_the_id_of_a_scripts_sentence_or_a_second_id(project, exported_ids):
    [own] = add_sentences(project, "Rain.")
    copy = keyed(project, "Sun.", f"film-{own.pk}")
    again = keyed(project, "Snow.", f"film-{own.pk}~{copy.pk}")
    for sentence in (own, copy, again):
        accept(sentence)
    ids = exported_ids()
    assert (ids["Rain."], len(set(ids.values()))) == (f"film-{own.pk}", 3)


def test_a_row_that_replaces_an_archived_one_takes_its_id(project, exported_ids):
    old, new = keyed(project, "Rian.", "7"), keyed(project, "Rain.", "7")
    accept(old), accept(new)
    Sentence.objects.filter(pk=old.pk).update(visibility=Visibility.ARCHIVED)
    assert exported_ids() == {"Rain.": "7"}


def test_a_dataset_that_numbers_each_split_keeps_its_ids(project, exported_ids, tmp_path):
    rows = {s: [{"id": "1", "document": s, "text": f"In {s}.", "events": []}] for s in SPLITS}
    import_labels(project, [dataset(tmp_path / "in", rows)], accept=True)
    assert list(exported_ids().values()) == ["1"] * 3
