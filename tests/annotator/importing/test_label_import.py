import pytest

from annotator.corpus.models import Film, Script, Sentence, Stage
from annotator.importing import label_matching as matching
from annotator.importing.label_import import import_labels, preview_labels
from annotator.jobs.kinds import Stopped
from annotator.labelling.models import Label, LabelIndex, PastLabel, Suggestion
from extraction.errors import InputError
from tests.annotator.label_files import ROWS, dataset, exported, save
from tests.support import EXAMPLE, SHOOTS, accept, add_sentences, with_words

SHOT, RAIN = ROWS["train"]


def stored():
    return [
        model.objects.count() for model in (Film, Script, Sentence, Label, LabelIndex, Suggestion)
    ]


def effects(outcome):
    return {effect.value: count for effect, count in outcome.effects.items()}


def test_a_dataset_keeps_its_ids_films_splits_and_unknown_keys(project, tmp_path):
    outcome = import_labels(project, [dataset(tmp_path)], accept=True)
    assert exported(project) == ROWS
    assert outcome.to_json()["splits"] == {"train": 2, "dev": 1, "test": 0}
    assert dict(Film.objects.values_list("document", "split")) == {
        "harbour": "train",
        "港口": "dev",
    }


def test_a_preview_gives_the_import_s_figures_and_changes_nothing(project, tmp_path):
    preview = preview_labels(project, [dataset(tmp_path)], accept=True)
    assert stored() == [0] * 6
    assert preview.to_json() == import_labels(project, [tmp_path], accept=True).to_json()


def test_one_bad_row_stops_everything_and_each_is_named(project, tmp_path):
    bad = {"text": "Rain.", "events": [SHOOTS]}
    folder = dataset(tmp_path, {**ROWS, "test": [bad, RAIN, {"text": "Mia \ud83d runs"}]})
    with pytest.raises(InputError, match=r"(?s)test.jsonl, line 1: .*test.jsonl, line 3: .*emoji"):
        import_labels(project, [folder], accept=True)
    assert stored() == [0] * 6


def test_a_cancelled_import_leaves_nothing_and_shows_nothing(project, tmp_path, monkeypatch):
    def cancel(share, message):
        if message == "Stored 2 sentences":
            assert (Label.objects.count(), Label.objects.live(project).count()) == (2, 0)
            raise Stopped

    monkeypatch.setattr(matching, "CHUNK", 1)
    with pytest.raises(Stopped):
        import_labels(project, [dataset(tmp_path)], accept=True, progress=cancel)
    assert stored() == [0] * 6


def test_importing_again_adds_nothing_and_takes_corrections(project, tmp_path):
    import_labels(project, [dataset(tmp_path)], accept=True)
    before = stored()
    assert effects(import_labels(project, [tmp_path], accept=True)) == {"unchanged": 3}
    assert stored() == before
    corrected = {**ROWS, "train": [{**SHOT, "events": []}, RAIN]}
    outcome = import_labels(project, [dataset(tmp_path, corrected)], accept=True)
    assert effects(outcome) == {"replaced": 1, "unchanged": 2}
    assert (exported(project), with_words(PastLabel.objects.get().events)) == (corrected, [SHOOTS])


@pytest.mark.parametrize("accept", [True, False])
def test_an_import_never_replaces_what_people_accepted(project, ann, bo, tmp_path, accept):
    add_sentences(project, EXAMPLE)
    ann.answer(SHOOTS), bo.answer(SHOOTS)
    (row,) = exported(project)["train"]
    path = save(tmp_path / "a.jsonl", {**row, "events": []})
    assert effects(import_labels(project, [path], accept=accept)) == {"refused": 1}
    assert exported(project)["train"] == [row]


def test_suggestions_reach_one_annotator_and_are_not_exported(project, ann, bo, tmp_path):
    import_labels(project, [save(tmp_path / "llm.jsonl", SHOT)], accept=False)
    assert [ann.next()["suggestion"], bo.next()["suggestion"]] == [[SHOOTS], None]
    assert exported(project)["train"] == []


def test_a_suggestion_finds_its_sentence_by_text_and_brings_it_in(project, tmp_path):
    (sentence,) = add_sentences(project, EXAMPLE)
    Sentence.objects.update(stage=Stage.UNMATCHED)
    path = save(tmp_path / "llm.jsonl", {"text": EXAMPLE, "events": [SHOOTS]})
    assert effects(import_labels(project, [path], accept=False)) == {"suggested": 1}
    assert (Suggestion.objects.get().pk, Sentence.objects.get().stage) == (sentence.pk, "annotate")
    assert effects(import_labels(project, [path], accept=False)) == {"unchanged": 1}


def test_a_row_with_no_labels_waits_for_annotators_and_takes_them_later(project, tmp_path):
    bare = {key: SHOT[key] for key in ("id", "document", "text")}
    outcome = import_labels(project, [save(tmp_path / "a.jsonl", bare)], accept=True)
    assert (effects(outcome), Label.objects.count()) == ({"unlabelled": 1}, 0)
    import_labels(project, [save(tmp_path / "a.jsonl", SHOT)], accept=True)
    assert (exported(project)["train"], Sentence.objects.get().stage) == ([SHOT], "accepted")


def test_overlaps_are_kept_and_reported(project, tmp_path):
    (waiting,) = add_sentences(project, EXAMPLE, split="dev")
    splits = {"train": [SHOT, RAIN], "dev": [], "test": [{**RAIN, "id": "r"}, {**RAIN, "id": "s"}]}
    outcome = import_labels(project, [dataset(tmp_path, splits)], accept=True)
    assert exported(project) == splits
    assert outcome.overlaps.counts() == {
        "train sentence whose text is also in dev": 1,
        "film in more than one split": 1,
        "test sentence whose text is also in train": 2,
        "test sentence whose text is in test already": 1,
    }
    assert Sentence.objects.get(pk=waiting.pk).stage == Stage.DUPLICATE


def test_films_with_no_split_fill_eighty_ten_ten(project, tmp_path):
    rows = [{"document": f"f{n // 2}", "text": f"Take {n}.", "events": []} for n in range(100)]
    import_labels(project, [save(tmp_path / "rows.jsonl", *rows)], accept=True)
    assert [len(rows) for rows in exported(project).values()] == [80, 10, 10]
    assert Film.objects.get(document="f0").split == "train"


def bullet_train(folder, *rows):
    return [save(folder / "bullet-train.jsonl", *rows)]


def test_a_row_s_own_split_beats_a_word_in_its_file_s_name(project, tmp_path):
    import_labels(project, bullet_train(tmp_path, {**SHOT, "split": "test"}, RAIN), accept=True)
    assert dict(Sentence.objects.values_list("key", "split")) == {"007": "test", "008": "train"}


@pytest.mark.parametrize("own", [{}, {"split": "test"}, {"split": "train"}])
def test_labels_never_take_a_sentence_out_of_test(project, tmp_path, own):
    (sentence,) = add_sentences(project, EXAMPLE, film="harbour", split="test")
    paths = bullet_train(tmp_path, {**SHOT, "id": f"harbour-{sentence.pk}", **own})
    outcome = import_labels(project, paths, accept=True)
    assert Label.objects.get().sentence.split == "test"
    kept = {"row kept in test, although its file says train": 1}
    assert outcome.report.counts() == ({} if own == {"split": "test"} else kept)
    assert effects(import_labels(project, paths, accept=True)) == {"unchanged": 1}


def test_a_word_in_a_file_s_name_takes_no_row_out_of_a_test_film(project, tmp_path):
    add_sentences(project, EXAMPLE, film="harbour", split="test")
    import_labels(project, bullet_train(tmp_path, SHOT, RAIN), accept=True)
    assert [row["id"] for row in exported(project)["test"]] == ["007", "008"]


@pytest.mark.parametrize("split", ["train", "test"])
def test_a_row_overlaps_its_own_script_only_across_splits(project, upload, tmp_path, split):
    upload({"harbour.txt": EXAMPLE}, split=split)
    outcome = import_labels(project, [save(tmp_path / "train.jsonl", SHOT)], accept=True)
    assert exported(project)["train"] == [SHOT]
    across = {"film in more than one split": 1, "train sentence whose text is also in test": 1}
    assert outcome.overlaps.counts() == (across if split == "test" else {})


@pytest.mark.parametrize(("labelled", "split"), [(False, "test"), (True, "train")])
def test_a_film_with_no_labels_follows_its_dataset_into_test(project, tmp_path, labelled, split):
    other, _ = add_sentences(project, "Mia runs.", EXAMPLE, film="harbour")
    if labelled:
        accept(other)
    outcome = import_labels(project, [save(tmp_path / "test.jsonl", SHOT)], accept=True)
    assert (Film.objects.get().split, Sentence.objects.get(pk=other.pk).split) == (split, split)
    assert exported(project)["test"] == [SHOT]
    assert ("film moved from train to test" in outcome.overlaps.counts()) != labelled


@pytest.mark.parametrize("same_id", [True, False])
@pytest.mark.parametrize("when", ["Checked 2 sentences", "Stored 2 sentences"])
def test_a_label_settled_during_an_import_stands(project, ann, bo, tmp_path, same_id, when):
    def agree(share, message):
        if message == when:
            ann.answer(SHOOTS), bo.answer(SHOOTS)

    project.audit_share = 0
    project.save()
    (sentence,) = add_sentences(project, EXAMPLE, film="harbour")
    row = {**SHOT, "events": [], "id": f"harbour-{sentence.pk}" if same_id else "x"}
    path = save(tmp_path / "a.jsonl", row, RAIN)
    outcome = import_labels(project, [path], accept=True, progress=agree)
    assert [row["events"] for row in exported(project)["train"]] == [[SHOOTS], []]
    assert effects(outcome) == {"accepted": 1, "refused": 1}
    assert outcome.to_json()["splits"]["train"] == 1
    assert outcome.report.counts() == {"row not used: people have worked on its sentence": 1}
