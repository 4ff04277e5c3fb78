from dataclasses import replace

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from annotator.corpus.models import Sentence, Stage, Visibility
from annotator.labelling.models import Label
from annotator.learning.held_out import hold_out_scenes
from annotator.learning.models import ModelVersion
from annotator.learning.training_data import DatasetInfo, freeze, learnt_from
from extraction.errors import InputError
from extraction.formats.native import read_dataset
from extraction.training.recipe import Recipe
from tests.annotator.learning.studio import label, toys, wait
from tests.support import accept

EARLIER = ModelVersion(version=1, schema_version=1, report={"model": "src-gat", "encoder": "small"})


@pytest.fixture
def frozen(project, tmp_path):
    def run(learnt=(), encoder=None):
        folder = tmp_path / str(len(list(tmp_path.iterdir())))
        recipe = Recipe(encoder=encoder)
        freeze(project, folder, recipe, list(learnt), start_from=EARLIER if learnt else None)
        run.learnt = learnt_from(folder)
        return read_dataset(folder), DatasetInfo.load(folder)

    return run


def texts(sentences):
    return {sentence.text for sentence in sentences}


def move(rows, **fields):
    Sentence.objects.filter(pk__in=[row.pk for row in rows]).update(**fields)


def in_scenes(sizes):
    scenes = [number for number, size in enumerate(sizes) for _ in range(size)]
    return [replace(s, extra={"scene": n}) for s, n in zip(toys(len(scenes)), scenes, strict=True)]


def test_text_that_is_also_in_a_dev_or_test_film_is_not_trained_on(project, frozen):
    own, dev, test = toys(60), toys(60, "d"), toys(5, "t")
    label(project, own)
    label(project, dev, film="dev film", split="dev")
    label(project, test, film="test film", split="test")
    move(wait(project, own[:2], film="dev film", split="dev"), stage=Stage.DUPLICATE)
    move(wait(project, own[2:3], film="test film", split="test"), stage=Stage.UNMATCHED)
    move(wait(project, own[3:4], film="old film", split="test"), visibility=Visibility.ARCHIVED)
    data, info = frozen()
    assert (texts(data.train), texts(data.dev), data.test) == (texts(own[4:]), texts(dev), [])
    assert not info.held_out_scenes and info.notes[0].endswith("film: 4.")


def test_text_that_is_in_a_test_film_chooses_no_model(project, frozen):
    dev = toys(60, "d")
    label(project, toys(60))
    label(project, dev, film="dev film", split="dev")
    label(project, dev[:2], film="test film", split="test")
    Label.objects.update(source="agreed")
    assert texts(frozen()[0].dev) == texts(dev[2:])


def test_no_event_verdicts_are_negatives_but_not_labels(project, frozen):
    label(project, toys(60))
    label(project, toys(60, "d"), film="dev film", split="dev")
    verdicts = toys(5, "v")
    move(wait(project, verdicts[:3]), stage=Stage.NO_EVENT)
    move(wait(project, verdicts[2:4], film="dev film", split="dev"), stage=Stage.NO_EVENT)
    move(wait(project, verdicts[4:]), stage=Stage.UNUSABLE)
    data, info = frozen()
    assert {(s.text, s.events) for s in data.train[60:]} == {(s.text, ()) for s in verdicts[:2]}
    assert info.labels == 60


def test_scenes_stand_in_until_dev_has_enough(project, frozen):
    label(project, toys(100))
    label(project, toys(10, "d"), film="dev film", split="dev")
    data, info = frozen()
    assert (len(data.train), len(data.dev), info.held_out_scenes) == (85, 25, True)
    assert not texts(data.train) & texts(data.dev)


def test_labels_without_any_event_are_refused(project, frozen):
    label(project, [replace(each, events=()) for each in toys(60)])
    with pytest.raises(InputError, match="has an event"):
        frozen()


@settings(max_examples=40)
@given(st.lists(st.integers(1, 60), min_size=1, max_size=10).filter(lambda s: sum(s) >= 25))
def test_both_sides_have_events_whatever_the_scenes(sizes):
    sentences = in_scenes(sizes)
    held = hold_out_scenes(sentences, seen=())
    assert any(s.events for s in held) and any(s.events for s in set(sentences) - set(held))
    assert 0.1 * len(sentences) <= len(held) <= 0.3 * len(sentences)


def test_whole_scenes_are_held_out_and_stay_new_to_the_live_model():
    sentences = in_scenes([5] * 40)
    held = hold_out_scenes(sentences[:100], seen=())
    assert len(held) == 5 * len({s.extra["scene"] for s in held}) == 15
    seen = texts(sentences[:100]) - texts(held)
    assert not texts(hold_out_scenes(sentences, seen)) & seen


def test_a_quick_retrain_remembers_labels_that_have_since_changed(project, frozen):
    own = toys(60)
    rows = label(project, own)
    label(project, toys(60, "d"), film="dev film", split="dev")
    changed = next(n for n, each in enumerate(own) if each.events)
    accept(rows[changed])
    data, info = frozen(learnt=own)
    assert info.started_from == 1 and data.train[changed].events == ()
    assert frozen.learnt[60:] == [own[changed]]


def test_a_model_that_learnt_what_is_now_held_out_is_not_built_on(project, frozen):
    own = toys(60)
    label(project, own)
    label(project, toys(60, "d"), film="dev film", split="dev")
    assert "another encoder" in frozen(learnt=own, encoder="large")[1].notes[0]
    wait(project, own[:1], film="test film", split="test")
    _, info = frozen(learnt=own)
    assert info.started_from is None and "now held out" in info.notes[-1]
