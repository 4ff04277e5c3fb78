from dataclasses import replace

from annotator.corpus.models import Sentence, Visibility
from annotator.learning import training
from annotator.learning.unlabelled import unlabelled_text
from tests.annotator.learning.studio import get, label, retrain, toys
from tests.support import add_sentences

UNLABELLED = "Zoe stabs Rex with the knife , twice ."


def test_an_admin_chooses_maskdg_and_it_suggests_without_an_encoder(
    project, admin, ann, run_jobs, monkeypatch
):
    epochs, usual = iter([8, 1, 1]), training.recipe_for
    monkeypatch.setattr(
        training, "recipe_for", lambda row: replace(usual(row), epochs=next(epochs))
    )
    url = f"{admin.base}/learning"
    assert admin.patch(url, {"model": "bert"}).status_code == 400
    assert admin.patch(url, {"model": "maskdg"}).json()["choices"]["model"] == "maskdg"
    label(project, toys(60))
    add_sentences(project, UNLABELLED, film="unlabelled")
    retrain(admin, run_jobs)
    first = get(admin, "models/1")
    assert (first["model"], first["encoder"], first["live"]) == ("maskdg", "word2vec", True)
    assert ann.next()["suggestion"][0]["type"] == "Fight"

    retrain(admin, run_jobs, quick=True)
    assert get(admin, "models/2")["started_from"] == 1
    # Its word vectors read this text, and a test film turns out to have it too.
    twins = add_sentences(project, UNLABELLED, film="test film", split="test")
    Sentence.objects.filter(pk=twins[0].pk).update(visibility=Visibility.ARCHIVED)
    retrain(admin, run_jobs, quick=True)
    third = get(admin, "models/3")
    assert third["started_from"] is None and "now held out" in " ".join(third["notes"])


def test_word2vec_reads_nothing_from_dev_or_test_films(project):
    add_sentences(project, "Mia runs.", "It rains.")
    add_sentences(project, "Rex hides.", "It rains.", film="dev film", split="dev")
    assert list(unlabelled_text(project, [])) == ["Mia runs."]
