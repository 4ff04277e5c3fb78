import pytest

from annotator.corpus.models import Sentence
from annotator.corpus.splits import crossing_labels, held_out_texts, row_split
from annotator.labelling.labels import store_labels
from annotator.labelling.models import Label, Source
from tests.support import add_sentences


@pytest.mark.parametrize(
    ("given", "split"),
    [
        ({}, "train"),
        ({"guessed": "dev"}, "dev"),
        ({"stated": "test", "guessed": "train"}, "test"),
        ({"stated": "train", "existing": "test"}, "test"),
        ({"stated": "dev", "existing": "train"}, "dev"),
        ({"guessed": "train", "in_script": "test"}, "test"),
        ({"stated": "train", "in_script": "test"}, "train"),
    ],
)
def test_a_row_s_split(given, split):
    assert row_split("train", **given) == split


def test_nothing_of_a_test_film_may_be_trained_on(project):
    add_sentences(project, "Shared.", "Only train.")
    _, own = add_sentences(project, "Shared.", "Says train.", film="other", split="test")
    Sentence.objects.filter(pk=own.pk).update(split="train")
    texts = ["Shared.", "Only train.", "Says train.", "Unknown."]
    assert held_out_texts(project, texts) == {"Shared.", "Says train."}


@pytest.mark.parametrize(
    ("labels", "left_out"),
    [
        (["train agreed", "test agreed", "dev agreed"], [0, 2]),
        (["train agreed", "train agreed"], []),
        (["train imported", "test imported"], []),
        (["train imported audited", "test imported"], []),
        (["train imported", "test agreed", "train agreed"], [1]),
    ],
)
def test_labels_that_would_put_a_text_in_two_splits(project, labels, left_out):
    ids = []
    for split, *sources in map(str.split, labels):
        twin, other = add_sentences(project, "Rain.", f"In {split}.", film=split, split=split)
        for source in sources:
            store_labels(project, [(twin, ()), (other, ())], Source(source))
        ids.append(twin.pk)
    assert crossing_labels(Label.objects.live(project)) == [ids[n] for n in left_out]
