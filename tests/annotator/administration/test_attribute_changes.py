import random

import pytest

from annotator.administration.schema_changes import change_schema
from annotator.administration.schema_edits import Edit, plan_edit
from annotator.administration.schema_impact import impact_of
from annotator.browsing.sheet import columns_of, event_rows, linked_films
from annotator.labelling.models import Label
from annotator.learning.llm.teaching import _attributes_asked
from annotator.projects.versions import Translator
from extraction.attributes import READY_MADE
from extraction.errors import InputError
from extraction.events import events_from_json
from extraction.validation import check_schema
from tests.annotator.administration.test_schema_changes import (
    KICKS,
    RUNS,
    TEXT,
    assert_index_is_true,
    labels,
)
from tests.support import accept, add_sentences, suggest

NEGATED = {**KICKS, "attributes": {"Polarity": "negated"}}
ATTEMPTED = {**RUNS, "attributes": {"Modality": "attempted"}}


def change(project, action, name, **more):
    change_schema(project, Edit(action, name, **more), version=None, by=None)


def values(project):
    return [(e.type, dict(e.attributes or ())) for own in labels(project).values() for e in own]


@pytest.fixture
def sentence(project):
    for name, own in READY_MADE.items():
        change(project, "add_attribute", name, values=own)
    [sentence] = add_sentences(project, TEXT)
    return sentence


def test_values_follow_renames_and_merges(project, sentence, admin):
    accept(sentence, NEGATED, ATTEMPTED)
    change(project, "set_types", "Polarity", types=["Fight"])
    change(project, "rename_attribute", "Polarity", to="Truth")
    change(project, "rename_value", "Truth", value="negated", to="untrue")
    change(project, "rename_value", "Modality", value="actual", to="real")
    change(project, "merge_type", "Fight", to="Travel")
    assert values(project) == [
        ("Travel", {"Truth": "untrue"}),
        ("Travel", {"Modality": "attempted"}),
    ]
    assert project.schema.negates(("Truth", "untrue"))
    [story] = linked_films([sentence.film], Translator(project), suggestions=False)
    rows = [dict(zip(columns_of(project.schema), row, strict=True)) for row in event_rows(story)]
    assert [(r["Truth"], r["Modality"]) for r in rows] == [
        ("untrue", "real"),
        ("asserted", "attempted"),
    ]
    log = str(admin.get(f"{admin.base}/log").json())
    assert "Renamed the value negated of Truth to untrue, which changed 1 accepted label." in log


@pytest.mark.parametrize(
    "edit", [{"action": "retire_attribute"}, {"action": "set_types", "types": ["Travel"]}]
)
def test_a_negated_event_goes_rather_than_become_asserted(project, sentence, admin, edit):
    accept(sentence, NEGATED, ATTEMPTED)
    change(project, "rename_value", "Polarity", value="negated", to="untrue")
    impact = admin.post(f"{admin.base}/schema/preview", {"name": "Polarity", **edit}).json()
    lost = [impact[f"{what}_lost"] for what in ("events", "arguments", "negated", "values")]
    assert (impact["labels"], lost) == (1, [1, 2, 1, 0])
    change(project, name="Polarity", **edit)
    change(project, "add_attribute", "Polarity", values=["asserted", "untrue"], types=["Fight"])
    assert values(project) == [("Travel", {"Modality": "attempted"})]
    assert_index_is_true(project)


def test_work_in_progress_follows_and_a_retired_value_is_refused(project, sentence, ann, bo):
    suggest(sentence, NEGATED)
    version, first, second = project.schema_version, ann.next(), bo.next()
    change(project, "rename_attribute", "Polarity", to="Truth")
    change(project, "retire_value", "Modality", value="attempted")
    assert ann.next()["suggestion"][0]["attributes"] == {"Truth": "negated"}
    refused = ann.submit(first, NEGATED, ATTEMPTED, schema_version=version)
    assert refused.json()["retired"] == ["Modality: attempted"]
    assert ann.submit(first, NEGATED, schema_version=version).status_code == 200
    assert bo.submit(second, {**KICKS, "attributes": {"Truth": "negated"}}).status_code == 200
    assert values(project) == [("Fight", {"Truth": "negated"})]


def test_agreement_counts_each_value_in_todays_names(project, sentence, admin, ann, bo):
    ann.answer(NEGATED, ATTEMPTED)
    bo.answer(NEGATED, RUNS)
    assert not Label.objects.exists()
    change(project, "rename_value", "Modality", value="attempted", to="tried")
    parts = admin.get(f"{admin.base}/quality/agreement/parts").json()
    found = [(v["value"], v["events"]["shared"], v["events"]["total"]) for v in parts["values"]]
    assert found == [("negated", 1, 2), ("tried", 0, 1)]
    measures = admin.get(f"{admin.base}/quality/agreement").json()["overall"]["measures"]
    assert [measures[name]["f1"]["value"] for name in ("trigger_cls", "event")] == [1, 0.5]


def test_an_llms_answer_knows_only_the_attributes_that_it_was_offered_whole(project, sentence):
    change(project, "rename_attribute", "Polarity", to="Truth")
    change(project, "add_value", "Modality", value="dreamt")
    asked = [_attributes_asked(Translator(project), version) for version in (1, 3, 5)]
    assert asked == [[], ["Truth"], ["Truth", "Modality"]]


@pytest.mark.parametrize(
    ("edit", "cause"),
    [
        (Edit("retire_value", "Modality", value="actual"), "is the default"),
        (Edit("retire_value", "Polarity", value="negated"), "Retire the attribute"),
        (Edit("add_value", "Modality", value="Other"), "a value 'other' already"),
        (Edit("rename_value", "Modality", value="dreamt", to="x"), "no value 'dreamt'"),
        (Edit("rename_attribute", "Modality", to="polarity"), "an attribute 'Polarity'"),
    ],
)
def test_a_bad_edit_is_refused_by_name(project, sentence, edit, cause):
    with pytest.raises(InputError, match=cause):
        plan_edit(project.schema, edit)


@pytest.mark.parametrize("seed", range(3))
def test_any_run_of_edits_is_previewed_truly_and_asserts_nothing(project, sentence, seed):
    rng = random.Random(seed)
    for row in add_sentences(project, *(f"{TEXT} {n}" for n in range(6))):
        modal = {"Modality": rng.choice(READY_MADE["Modality"][1:])}
        accept(
            row,
            {**KICKS, "attributes": {"Polarity": "negated", **modal}},
            RUNS,
            {**RUNS, "attributes": modal},
        )
    kicks = events_from_json([KICKS])[0].trigger
    actions = ["rename_attribute", "rename_value", "add_value", "retire_value"] * 3
    for step in range(12):
        if not (schema := project.schema).attributes:
            break
        name = rng.choice(list(schema.attributes))
        edit = Edit(
            rng.choice([*actions, "set_types", "retire_attribute"]),
            name,
            to=f"name {step}",
            value=rng.choice([*schema.attributes[name], f"new {step}"]),
            types=rng.sample(["Fight", "Travel"], rng.randint(0, 2)),
        )
        try:
            impact = impact_of(project, plan_edit(schema, edit))
        except InputError:
            continue
        before = labels(project)
        change_schema(project, edit, version=None, by=None)
        after = labels(project)
        assert impact["labels"] == sum(before[pk] != after[pk] for pk in before)
        assert impact["events_lost"] == sum(len(before[pk]) - len(after[pk]) for pk in before)
        for events in after.values():
            assert check_schema(events, project.schema) == events
            assert all(project.schema.is_negated(e) == (e.trigger == kicks) for e in events)
        assert_index_is_true(project)
