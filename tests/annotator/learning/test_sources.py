from dataclasses import replace

import pytest

from annotator.corpus.models import Template
from annotator.labelling import corrections
from annotator.labelling.models import Label, Suggestion
from annotator.labelling.models import SuggestionSource as Source
from annotator.labelling.suggestions import NewSuggestion, order_of_sources, store_suggestions
from annotator.learning import sources, versions
from annotator.learning.models import DevReading
from tests.annotator.learning.studio import get, label, toys, wait
from tests.support import accept


def read(project, source, *, right, count=60, number=0):
    """Record a reading of dev in which the first `right` sentences have their events."""
    dev = sources.dev_sentences(project)[:count]
    found = {s.text: s.events if n < right else () for n, s in enumerate(dev)}
    sources.record_reading(project, source, found, schema_version=1, number=number)


def rows(admin):
    return {(row["source"], row["version"]): row for row in get(admin, "sources")["sources"]}


@pytest.fixture
def live(project, install):
    project.templates.all().delete()
    model = install()
    versions.make_live(project, model.version, by=None, chosen=False)
    return model


def test_the_best_on_dev_keeps_its_suggestions_until_another_is_better(
    project, admin, live, run_jobs
):
    [sentence] = wait(project, toys(1, "w"))
    read(project, Source.MODEL, right=30, number=1)
    read(project, Source.LLM, right=50)
    store_suggestions(project, [NewSuggestion(sentence, ())], Source.LLM, schema_version=1)
    run_jobs()
    assert Suggestion.objects.get().source == Source.LLM
    assert get(admin, "learning")["outranked_by"] == "llm"
    assert [row["place"] for row in rows(admin).values()] == [1, 2]
    assert list(rows(admin)) == [("llm", None), ("model", 1)]

    read(project, Source.LLM, right=10)
    run_jobs()
    assert Suggestion.objects.get().source == Source.MODEL
    assert get(admin, "learning")["outranked_by"] is None


def test_correcting_dev_labels_orders_the_sources_again(project, admin, live, run_jobs):
    read(project, Source.MODEL, right=40, number=1)
    read(project, Source.LLM, right=60)
    run_jobs()
    assert order_of_sources(project)[0] == Source.LLM
    texts = [sentence.text for sentence in sources.dev_sentences(project)[40:]]
    ids = Label.objects.filter(sentence__text__in=texts).values_list("pk", flat=True)
    plan = corrections.Plan("Removed their events", project.schema_version)
    for each in corrections.standing_labels(project, ids):
        plan.add(each, ())
    corrections.apply(plan, "They are no events.", by=project.members.get(user=admin.user))
    run_jobs()
    assert order_of_sources(project)[0] == Source.MODEL


def test_too_few_dev_sentences_decide_nothing(project, admin, live):
    read(project, Source.MODEL, right=0, number=1)
    read(project, Source.LLM, right=40, count=40)
    assert order_of_sources(project)[0] == Source.MODEL
    llm = rows(admin)["llm", None]
    assert (llm["sentences"], llm["scores"]["argument_cls"]["f1"]) == (40, 1)


def test_an_admins_choice_of_model_beats_the_scores(project, admin, live):
    read(project, Source.MODEL, right=0, number=1)
    read(project, Source.LLM, right=60)
    assert order_of_sources(project)[0] == Source.LLM
    assert admin.post(f"{admin.base}/models/1/live").status_code == 204
    assert order_of_sources(project)[0] == Source.MODEL


def test_templates_that_beat_the_model_give_their_hints_instead(
    project, admin, ann, live, run_jobs
):
    waiting = next(each for each in toys(9, "w") if each.events)
    wait(project, [waiting])
    run_jobs()
    [first, *_] = waiting.events
    pattern = waiting.text[first.trigger.start : first.trigger.end]
    Template.objects.create(project=project, type=first.type, pattern=pattern)
    read(project, Source.MODEL, right=0, number=1)
    offered = ann.answer()
    assert (offered["suggestion"], offered["hints"][0]["type"]) == (None, first.type)
    assert [(key, row["place"]) for key, row in rows(admin).items()] == [
        (("template", None), 1),
        (("model", 1), None),
    ]


def test_models_read_new_dev_labels_once_and_never_test(project, admin, live, run_jobs):
    label(project, toys(30, "t"), film="test film", split="test")
    run_jobs()
    assert rows(admin)["model", 1]["sentences"] == len(DevReading.objects.get().found) == 60
    label(project, toys(30, "e"), film="dev film", split="dev")
    assert [job.kind for job in run_jobs()] == ["score sources"]
    own = rows(admin)["model", 1]
    assert (own["sentences"], own["earlier"]) == (90, False)
    assert own["scores"]["trigger_cls"]["f1"] > 0.5
    assert run_jobs() == []


def test_imported_suggestions_are_scored_on_the_dev_sentences_that_they_cover(project, admin):
    [toy] = [each for each in toys(9, "w") if each.events][:1]
    [row] = wait(project, [toy], film="dev film", split="dev")
    bare = [replace(event, arguments=()) for event in toy.events]
    store_suggestions(project, [NewSuggestion(row, bare)], Source.IMPORT, schema_version=1)
    accept(row, *(event.to_json(toy.text) for event in toy.events))
    scores = rows(admin)["import", None]["scores"]
    assert (scores["trigger_cls"]["f1"], scores["argument_cls"]["f1"]) == (1, 0)
