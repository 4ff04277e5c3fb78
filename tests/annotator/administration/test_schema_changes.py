import random
from collections import Counter

import pytest

from annotator.administration.schema_changes import change_schema
from annotator.administration.schema_edits import ACTIONS, Edit, plan_edit
from annotator.administration.schema_impact import impact_of
from annotator.labelling.labels import index_rows
from annotator.labelling.models import Annotation, Label, LabelIndex
from annotator.projects.versions import Translator
from extraction.errors import InputError
from extraction.validation import check_schema
from tests.support import accept, add_sentences, event, suggest

TEXT = "Mia kicks Rex, who runs to Rome."
KICKS = event(TEXT, "Fight", "kicks", Attacker="Mia", Victim="Rex")
RUNS = event(TEXT, "Travel", "runs", Traveler="Rex", Destination="Rome")


def labels(project):
    translator = Translator(project)
    rows = Label.objects.order_by("pk")
    return {row.pk: translator.events(row.events, row.schema_version) for row in rows}


def names(project):
    return [
        (e.type, *(a.role for a in e.arguments)) for own in labels(project).values() for e in own
    ]


def assert_index_is_true(project):
    expected = (
        m for pk, events in labels(project).items() for m in index_rows(project, pk, events)
    )
    assert Counter(LabelIndex.objects.values_list("sentence", "type", "role")) == Counter(
        (m.sentence_id, m.type, m.role) for m in expected
    )


@pytest.fixture
def labelled(project):
    accept(add_sentences(project, TEXT)[0], KICKS, RUNS)


def test_a_rename_leaves_one_type_with_both_events(project, ann, bo, change):
    add_sentences(project, TEXT)
    ann.answer(KICKS), bo.answer(KICKS)
    templates = project.templates.filter(type="Fight").count()
    impact = change("rename_type", "Fight", to="Brawl")
    assert impact == {
        "archived_labels": 0,
        "labels": 1,
        "events_lost": 0,
        "negated_lost": 0,
        "values_lost": 0,
        "arguments_lost": 0,
        "templates": templates,
        "in_guidelines": True,
    }
    add_sentences(project, TEXT + " Again.")
    ann.answer({**KICKS, "type": "Brawl"}), bo.answer({**KICKS, "type": "Brawl"})
    assert names(project) == [("Brawl", "Attacker", "Victim")] * 2
    assert list(project.schema.event_types)[1] == "Brawl"
    assert project.templates.filter(type="Brawl").count() == templates > 0
    history = [row.events[0]["type"] for row in Annotation.objects.order_by("pk")]
    assert history == ["Fight", "Fight", "Brawl", "Brawl"]
    assert_index_is_true(project)


def test_work_in_progress_follows(project, ann, bo, change):
    suggest(add_sentences(project, TEXT)[0], KICKS)
    first, second = ann.next(), bo.next()
    ann.put(f"/api/assignments/{first['id']}/draft", {"events": [KICKS]})
    change("rename_type", "Fight", to="Brawl")
    change("rename_role", "Victim", to="Target")
    today = event(TEXT, "Brawl", "kicks", Attacker="Mia", Target="Rex")
    assert ann.next()["draft"] == ann.next()["suggestion"] == [today]
    ann.submit(first, today)
    # A page opened before the change still speaks in the old names.
    bo.submit(second, KICKS, schema_version=second["schema_version"])
    assert names(project) == [("Brawl", "Attacker", "Target")]


def test_the_filter_shows_hits_under_the_new_name(project, ann, change, run_jobs):
    add_sentences(project, "A kick.", screened=True)
    change("rename_type", "Fight", to="Brawl")
    run_jobs()
    assert [match["type"] for match in ann.next("filter")["sentence"]["matches"]] == ["Brawl"]


FIGHT, TRAVEL = ("Fight", "Attacker", "Victim"), ("Travel", "Traveler", "Destination")


@pytest.mark.parametrize(
    ("action", "name", "more", "touched", "after"),
    [
        ("merge_type", "Travel", {"to": "Fight"}, (1, 0, 0), [FIGHT, ("Fight", *TRAVEL[1:])]),
        ("retire_type", "Travel", {}, (1, 1, 2), [FIGHT]),
        ("retire_type", "Dining", {}, (0, 0, 0), [FIGHT, TRAVEL]),
        (
            "merge_role",
            "Traveler",
            {"to": "Agent"},
            (1, 0, 0),
            [FIGHT, ("Travel", "Agent", TRAVEL[2])],
        ),
        ("retire_role", "Victim", {}, (1, 0, 1), [FIGHT[:2], TRAVEL]),
        ("set_roles", "Fight", {"roles": ["Victim"]}, (1, 0, 1), [FIGHT[::2], TRAVEL]),
        ("set_concept", "Victim", {"concept": "creature"}, (0, 0, 0), [FIGHT, TRAVEL]),
        ("add_role", "Aid", {"concept": "person", "types": ["Fight"]}, (0, 0, 0), [FIGHT, TRAVEL]),
    ],
)
def test_each_change_does_what_its_preview_said(
    project, labelled, change, action, name, more, touched, after
):
    impact = change(action, name, **more)
    assert (impact["labels"], impact["events_lost"], impact["arguments_lost"]) == touched
    assert names(project) == after
    assert_index_is_true(project)


def test_a_retired_name_that_returns_revives_nothing(project, labelled, change):
    change("retire_type", "Travel")
    assert project.log.last().details["deleted_templates"]
    change("add_type", "Travel", roles=["Traveler", "Destination"])
    assert names(project) == [FIGHT]
    assert not project.templates.filter(type="Travel").exists()


def test_concepts_come_and_go_with_their_roles(project, change):
    change("set_concept", "Time", concept="moment")
    change("set_concept", "Food", concept="PERSON")
    assert project.schema.concepts == ("person", "place", "item", "moment")
    assert project.schema.roles["Food"] == "person"


@pytest.mark.parametrize(
    ("edit", "cause"),
    [
        ({"action": "rename_type", "name": "Fight", "to": "travel"}, "'Travel' already"),
        ({"action": "rename_type", "name": "Fight", "to": "Fight"}, "change nothing"),
        ({"action": "rename_type", "name": "Fight"}, "needs a name"),
        ({"action": "rename_role", "name": "Hero", "to": "Lead"}, "no role 'Hero'"),
        ({"action": "merge_type", "name": "Fight", "to": "Fight"}, "another type"),
        ({"action": "add_type", "name": "Dance", "roles": ["Dancer"]}, "unknown role"),
        ({"action": "add_type", "name": "Two\nlines"}, "one line"),
        ({"action": "add_role", "name": "Dancer"}, "needs a concept"),
        ({"action": "set_roles", "name": "Fight"}, "Send 'roles'"),
        ({"action": "explode", "name": "Fight"}, "not a valid choice"),
    ],
)
def test_a_bad_change_names_its_fault(project, admin, edit, cause):
    response = admin.post(f"{admin.base}/schema/changes", edit)
    assert (response.status_code, cause in response.json()["detail"]) == (400, True)
    assert not project.schema_changes.exists()


def test_a_change_needs_an_admin_who_saw_the_present_schema(project, admin, cy, change):
    edit = {"action": "retire_type", "name": "Fight", "schema_version": 1}
    assert cy.post(f"{cy.base}/schema/changes", edit).status_code == 403
    change("merge_type", "Travel", to="Fight")
    assert admin.post(f"{admin.base}/schema/changes", edit).status_code == 409


def test_a_preview_takes_the_same_queries_at_any_size(admin, labelled, django_assert_num_queries):
    with django_assert_num_queries(6):
        admin.post(f"{admin.base}/schema/preview", {"action": "retire_role", "name": "Victim"})


@pytest.mark.parametrize("seed", range(4))
def test_labels_stay_valid_and_counted_through_any_changes(project, seed):
    generator = random.Random(seed)
    types = {name: project.schema.event_types[name] for name in ("Fight", "Death", "Chase")}

    def any_event():
        name = generator.choice(list(types))
        roles = dict.fromkeys(generator.sample(types[name], generator.randint(0, 2)), "Rex")
        return event(TEXT, name, "kicks", **roles)

    for sentence in add_sentences(project, *(f"{TEXT} {n}" for n in range(25))):
        accept(sentence, *(any_event() for _ in range(3)))
    roles = sorted({role for own in types.values() for role in own})
    for _ in range(40):
        action = generator.choice(list(ACTIONS))
        pool = [*(roles if action.endswith(("role", "concept")) else types), "New"]
        edit = Edit(action, *generator.sample(pool, 2), "person", generator.sample(roles, 3))
        before = labels(project)
        try:
            impact = impact_of(project, plan_edit(project.schema, edit))
        except InputError:
            continue
        change_schema(project, edit, version=None, by=None)
        after = labels(project)
        assert impact["labels"] == sum(before[pk] != after[pk] for pk in before)
        check_schema((e for events in after.values() for e in events), project.schema)
        assert_index_is_true(project)
    assert project.schema_version > 5


def test_a_preview_counts_archived_labels(project, admin, change):
    for film in "kept", "archived":
        [sentence] = add_sentences(project, f"{TEXT} It is {film}.", film=film)
        accept(sentence, KICKS)
    admin.patch(f"{admin.base}/scripts/{sentence.script_id}", {"archived": True})
    impact = change("retire_type", "Fight")
    counts = ("labels", "archived_labels", "events_lost", "arguments_lost")
    assert [impact.get(name) for name in counts] == [2, 1, 2, 4]
