from annotator.administration.second_look import finished_without
from annotator.browsing.words.selection import plan_edit
from annotator.corpus.models import Sentence
from annotator.labelling import corrections
from annotator.labelling.models import Label
from tests.support import accept, add_sentences, event

BODY = {"type": "Dance", "pattern": "waltz"}


def test_likely_sentences_finished_before_the_type_go_back_once(
    project, admin, ann, bo, change, run_jobs
):
    add_sentences(project, "A kick ends the waltz.", screened=True)
    ann.answer(queue="filter", verdict="no_event")
    for sentence in add_sentences(project, "They waltz.", "Rain."):
        accept(sentence)
    accept(add_sentences(project, "Bo waltzed.", film="held out", split="test")[0])
    change("add_type", "Dance", roles=["Agent"])
    accept(*add_sentences(project, "A waltz plays."))  # its annotators could choose Dance

    found = admin.post(f"{admin.base}/schema/second-look/preview", BODY).json()
    assert found["hits"] == 3
    assert [s["text"] for s in found["sentences"]] == ["A kick ends the waltz.", "They waltz."]
    assert admin.post(f"{admin.base}/schema/second-look", BODY).status_code == 202
    assert run_jobs()[-1].result == {"sent_back": 3}
    assert project.templates.get(type="Dance").pattern == "waltz"
    assert Sentence.objects.filter(stage="annotate", round=2).count() == 3
    assert Label.objects.count() == 4

    for _ in range(3):
        ann.answer(), bo.answer()
    admin.post(f"{admin.base}/schema/second-look", {"type": "Dance"})
    assert run_jobs()[-1].result == {"sent_back": 0}


def test_a_type_stays_new_through_renames(project, admin, change):
    change("add_type", "Dance")
    change("add_type", "Song")
    change("rename_type", "Dance", to="Waltz")
    change("rename_type", "Fight", to="Dance")
    change("merge_type", "Song", to="Travel")
    assert admin.get(f"{admin.base}/schema/changes").json()["added_types"] == ["Waltz"]
    url = f"{admin.base}/schema/second-look"
    assert "not a type that was added" in admin.post(url, BODY).json()["detail"]
    assert "no template yet" in admin.post(url, {"type": "Waltz"}).json()["detail"]


def test_a_correction_or_its_undo_is_no_look_for_the_new_type(project, admin, change):
    text = "Mia hits Rex in the waltz."
    [sentence] = add_sentences(project, text)
    accept(sentence, event(text, "Fight", "hits"))
    change("add_type", "Dance")
    project.refresh_from_db()
    done = corrections.apply(plan_edit(project, sentence.pk, [], None, None), "No", by=admin.member)
    assert list(finished_without(project, "Dance")) == [sentence]
    corrections.undo(done, by=admin.member)
    assert list(finished_without(project, "Dance")) == [sentence]
