"""Each move checks its condition against what is stored, whatever its caller read earlier."""

import ast
import inspect
from pathlib import Path

import pytest

from annotator.administration.projects import change_settings
from annotator.corpus.initial_stage import place
from annotator.corpus.models import Lane, Origin, Sentence, Stage, Visibility
from annotator.labelling import stages
from annotator.labelling.models import Flag, Label
from annotator.labelling.rounds import send_back
from tests.support import EXAMPLE, SHOOTS, accept, add_sentences, with_words


def stage_of(*sentences):
    return [Sentence.objects.get(pk=sentence.pk).stage for sentence in sentences]


def test_turning_the_filter_off_and_on_returns_the_untouched_hits(project, ann, bo):
    add_sentences(project, *(f"Mia shoots Rex {n} times." for n in range(5)), screened=True)
    [direct] = add_sentences(project, EXAMPLE)
    Sentence.objects.filter(pk=direct.pk).update(visibility=Visibility.ARCHIVED)
    kept = ann.answer(queue="filter", verdict="keep")["sentence"]["id"]
    bo.answer()
    only_shown = ann.next("filter")
    change_settings(project, {"filter_hits": False}, by=None)
    Sentence.objects.filter(pk=only_shown["sentence"]["id"]).update(rank=2, lane=Lane.CHOSEN)
    Sentence.objects.update(lane=Lane.CHOSEN)
    begun = bo.next()["sentence"]["id"]
    change_settings(project, {"filter_hits": True}, by=None)
    staying = Sentence.objects.exclude(stage="filter").values_list("pk", flat=True)
    assert set(staying) == {kept, begun, direct.pk}
    assert ann.submit(only_shown, verdict="no_event").status_code == 200


def test_sending_back_passes_over_what_was_archived_meanwhile(project):
    sentences = add_sentences(project, "One.", "Two.", "Three.")
    for sentence in sentences:
        accept(sentence)
    Sentence.objects.filter(pk=sentences[1].pk).update(visibility=Visibility.ARCHIVED)
    assert send_back(project, [sentence.pk for sentence in sentences], by=None) == 2
    assert stage_of(*sentences) == ["annotate", "accepted", "annotate"]


def test_an_import_leaves_what_people_have_labelled_or_hold(project, ann, bo):
    [agreed] = add_sentences(project, EXAMPLE)
    ann.answer(SHOOTS)
    bo.answer(SHOOTS)
    [held] = add_sentences(project, "Held.")
    ann.next()
    idle, imported = add_sentences(project, "Idle.", EXAMPLE)
    accept(imported, SHOOTS)
    labels = [(sentence, ()) for sentence in (agreed, held, idle, imported)]
    assert stages.accept_imported(project, labels) == {idle.pk, imported.pk}
    assert with_words(Label.objects.get(pk=agreed.pk).events) == [SHOOTS]
    assert stage_of(held, idle) == ["annotate", "accepted"]


@pytest.mark.parametrize("touch", ["lease", "ended lease", "flag", "label", "new round"])
@pytest.mark.parametrize(
    ("origin", "move"),
    [
        (
            Origin.SAMPLE,
            lambda ids: stages.rescreen(ids, Stage.UNMATCHED, Origin.NONE, Lane.CHOSEN),
        ),
        (Origin.MODEL, stages.withdraw),
        (Origin.DIRECT, stages.mark_duplicates),
        (Origin.TEMPLATE, stages.return_to_filter),
    ],
)
def test_only_untouched_sentences_are_moved(project, ann, touch, origin, move):
    [touched] = add_sentences(project, "Touched.")
    if touch in ("lease", "ended lease"):
        held = ann.next()
        if touch == "ended lease":
            ann.post(f"/api/assignments/{held['id']}/release")
    elif touch == "flag":
        Flag.objects.create(project=project, sentence=touched, user=ann.user, comment="Odd.")
    elif touch == "label":
        accept(touched)
    else:
        Sentence.objects.update(stage=Stage.UNUSABLE)
        send_back(project, [touched.pk], by=None)
    [untouched] = add_sentences(project, "Untouched.")
    Sentence.objects.update(origin=origin, stage=Stage.ANNOTATE)
    assert move([touched.pk, untouched.pk]) == 1
    assert stage_of(touched) == ["annotate"] != stage_of(untouched)


def writes_stage(node):
    if isinstance(node, ast.Attribute):
        return node.attr == "stage" and isinstance(node.ctx, ast.Store)
    if not isinstance(node, ast.Call):
        return False
    called = getattr(node.func, "attr", None) or getattr(node.func, "id", None)
    named = {keyword.arg for keyword in node.keywords}
    named |= {part.value for part in ast.walk(node) if isinstance(part, ast.Constant)}
    writers = (
        "update",
        "save",
        "bulk_update",
        "set_each",
        "setattr",
        "create",
        "draft",
        "Sentence",
    )
    return called in writers and "stage" in named


def test_stages_are_written_in_two_modules_only():
    """One places a new sentence, and the other moves stored ones."""
    home, placing = Path(stages.__file__), Path(inspect.getfile(place))
    writers = {
        path
        for path in home.parents[1].rglob("*.py")
        if "migrations" not in path.parts
        and any(map(writes_stage, ast.walk(ast.parse(path.read_text()))))
    }
    assert writers == {home, placing}


def test_a_sentence_that_is_brought_in_again_is_not_filtered_again(project, ann):
    [sentence] = add_sentences(project, "Rain falls.")
    Sentence.objects.update(stage=Stage.UNMATCHED, origin=Origin.NONE)
    stages.bring_in(project, [sentence.pk])
    ann.answer(queue="filter", verdict="keep")
    stages.hold_out([sentence.pk])  # its film went to dev, and then came back
    assert stages.bring_in(project, [sentence.pk]) == 1
    assert ann.next("filter") is None and ann.answer()
