import pytest

from annotator.administration.schema_changes import change_schema
from annotator.administration.schema_edits import Edit
from annotator.learning.figures import hours_worked, payoff
from annotator.learning.models import ModelVersion
from annotator.learning.scores import breakdown, breakdown_today
from extraction.validation import parse_events
from tests.annotator.learning.studio import get
from tests.support import add_sentences, event, suggest

TEXT = "Mia hits Rex and runs."
HITS, RUNS = event(TEXT, "Fight", "hits", Attacker="Mia"), event(TEXT, "Travel", "runs")


def test_acceptance_and_time_with_and_without_suggestions(project, admin, ann, bo):
    for row in add_sentences(project, TEXT, f"{TEXT} Again."):
        suggest(row, HITS)
    for events, aided, unaided in (([HITS], 2, 10), ([HITS, RUNS], 6, 4000)):
        ann.answer(*events, seconds=aided)
        bo.answer(*events, seconds=unaided)
    add_sentences(project, "Rex waits.")
    bo.answer(seconds=1)
    ann.answer(seconds=1)
    assert get(admin, "models")["suggestions"] == {
        "by_version": [{"source": "model", "version": 1, "shown": 2, "unchanged": 1}],
        "assisted": {"answers": 2, "seconds": 4},
        "unassisted": {"answers": 2, "seconds": 155},  # the break counts as five minutes
        "same_sentences": True,
    }
    assert hours_worked(project) == pytest.approx(320 / 3600)


def test_a_first_answer_gives_no_figure_until_the_second_is_in(project, admin, ann):
    suggest(*add_sentences(project, TEXT), HITS)
    ann.answer(HITS)
    history = get(admin, "models")
    assert history["suggestions"]["assisted"] == {"answers": 0, "seconds": None}
    assert history["payoff"] == {"gain_per_doubling": None, "stopped_paying": False}


@pytest.mark.parametrize(
    ("last", "scenes", "stopped"), [(0.705, False, True), (0.8, False, False), (0.705, True, False)]
)
def test_whether_labels_have_stopped_paying(last, scenes, stopped):
    versions = [
        {"labels": labels, "held_out_scenes": scenes, "scores": {"argument_cls": {"f1": f1}}}
        for labels, f1 in ((1000, 0.7), (1500, 0.7), (2000, last))
    ]
    assert payoff(versions)["stopped_paying"] is stopped


def test_a_models_breakdown_follows_a_merge(project):
    gold, found = ([HITS, RUNS], [HITS, event(TEXT, "Fight", "runs")])
    model = ModelVersion(
        breakdown=breakdown([(parse_events(gold, TEXT), parse_events(found, TEXT))], 1)
    )
    assert breakdown_today(project, model)["confusions"] == [
        {"part": "type", "wanted": "Travel", "found": "Fight", "count": 1}
    ]
    change_schema(project, Edit("merge_type", "Travel", to="Fight"), version=None, by=None)
    today = breakdown_today(project, model)
    assert {name: score["gold"] for name, score in today["triggers"].items()} == {"Fight": 2}
    assert today["confusions"] == []


def test_the_pages_take_the_same_queries_however_many_models(
    project, admin, install, django_assert_max_num_queries
):
    for _ in range(3):
        install()
    with django_assert_max_num_queries(8):
        assert len(get(admin, "models")["models"]) == 3
    with django_assert_max_num_queries(22):
        assert get(admin, "learning")["live_version"] == 3
