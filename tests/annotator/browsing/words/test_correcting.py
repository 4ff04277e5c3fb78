import pytest

from annotator.labelling import corrections
from annotator.labelling.models import Audit, Label
from annotator.releases.freezing import write_release
from annotator.releases.models import Release
from tests.annotator.counts import assert_counts_agree
from tests.annotator.scenes import HALF, both_answer
from tests.annotator.words import (
    MISTAKEN,
    TO_FIGHT,
    add_punches,
    apply,
    correct,
    fight,
    label_of,
    listed,
    preview,
    readings,
    search,
    travel,
    undo,
)
from tests.support import SHOOTS, accept, add_sentences, event


def ticked(person, **query):
    return [{"sentence": use["id"], **use} for use in search(person, **query)["uses"]]


def edit(sentence, *events, **more):
    return {"action": "edit", "sentence": sentence.pk, "events": list(events), **more}


def test_a_type_is_changed_everywhere_and_undone(project, admin):
    wrong = add_punches(project)[3]
    before = list(Label.objects.order_by("pk").values("events", "source", "at", "note"))
    shown = preview(admin, TO_FIGHT)
    assert shown["roles"] == [{"role": "Traveler", "to": "Attacker", "arguments": 2}]
    assert label_of(wrong) == [travel(wrong.text)]

    done = apply(admin, TO_FIGHT, shown).json()
    assert label_of(wrong) == [event(wrong.text, "Fight", "punches", Attacker="Mia")]
    assert readings(admin, "punch") == {("Fight", ""): 5, ("", ""): 1}
    assert listed(admin, kind="type") == []
    assert apply(admin, TO_FIGHT, shown).status_code == 409  # a second click
    assert assert_counts_agree(project) == (6, {"Fight": 5})

    assert undo(admin, done).json()["labels"] == 2
    assert list(Label.objects.order_by("pk").values("events", "source", "at", "note")) == before
    assert undo(admin, done).status_code == 409
    entries = admin.get(f"{admin.base}/sentences/{wrong.pk}").json()["entries"]
    summary = "Changed the type to Fight for “punch”"
    assert [(e["person"], e["note"], e["events"][0]["type"]) for e in entries] == [
        (None, "", "Travel"),
        ("admin", f"{summary}. A punch is a Fight.", "Fight"),
        ("admin", f"Undid: {summary}", "Travel"),
    ]
    log = admin.get(f"{admin.base}/corrections").json()["corrections"]
    assert [(c["undoes"], c["undone"], c["undoable"]) for c in log] == [
        (done["id"], 0, 0),
        (None, 2, 0),
    ]


def test_only_the_selected_event_or_argument_changes(project, admin):
    [sentence] = add_sentences(project, text := "Mia hits Rex and Bo, and Bo hits back.")
    first = event(text, "Fight", "hits", Attacker="Mia", Victim="Rex")
    first["arguments"] += event(text, "Fight", "hits", Victim="Bo")["arguments"]
    second = {"type": "Fight", "trigger": {"start": 28, "end": 32, "text": "hits"}, "arguments": []}
    accept(sentence, first, second)

    def roles():
        return [a["role"] for a in label_of(sentence)[0]["arguments"]]

    change = {"action": "change_roles", "roles": {"Victim": "Attacker", "Attacker": "Victim"}}
    correct(admin, {**change, "uses": ticked(admin, q="Bo", role="Victim")})
    assert roles() == ["Attacker", "Victim", "Attacker"]
    correct(admin, {**change, "matching": {"q": "hit"}})
    assert roles() == ["Victim", "Attacker", "Victim"]
    food = preview(admin, {**change, "roles": {"Victim": "Food"}, "matching": {"q": "hit"}})
    assert food["left_alone"] == [{"why": "The type Fight has no role Food", "sentences": 1}]
    correct(admin, {"action": "remove_event", "uses": ticked(admin, q="hit Rex")})
    assert label_of(sentence) == [second]


def test_a_stale_selection_preview_or_edit_changes_nothing(project, admin):
    *_, wrong, other, _ = add_punches(project)
    uses, shown = ticked(admin, **MISTAKEN), preview(admin, TO_FIGHT)
    revision = admin.get(f"{admin.base}/sentences/{wrong.pk}/label").json()["revision"]
    correct(admin, edit(wrong, event(wrong.text, "Travel", "punches"), label_revision=revision))
    url = f"{admin.base}/corrections/preview"
    for response in (
        admin.post(url, {**TO_FIGHT, "uses": uses}),
        admin.post(url, edit(wrong, label_revision=revision)),
        apply(admin, TO_FIGHT, shown),
    ):
        assert (response.status_code, response.json()["code"]) == (409, "stale")
    assert label_of(other) == [travel(other.text)]


def test_a_label_that_changes_while_a_plan_is_applied_is_left_alone(project, admin):
    first, second = add_punches(project, right=0, unmarked=0)
    plan = corrections.Plan("Removed", project.schema_version)
    for label in corrections.standing_labels(project, [first.pk, second.pk]):
        plan.add(label, ())
    accept(second, fight(second.text))
    assert corrections.apply(plan, "Why", by=admin.member).labels.count() == 1
    assert (label_of(first), label_of(second)) == ([], [fight(second.text)])


def test_an_undo_spares_what_was_changed_or_checked_since(project, admin, cy):
    plain, edited, checked, reopened = add_punches(project, right=0, wrong=4, unmarked=0)
    done = correct(admin, TO_FIGHT)
    later = correct(admin, edit(edited))
    corrections.recheck(project, [checked.pk], "Sure?", by=admin.user)
    cy.answer(*label_of(checked), queue="audit")
    admin.post(f"{admin.base}/sentences/send-back", {"sentences": [reopened.pk]})
    assert undo(admin, done).json()["labels"] == 1
    types = [[e["type"] for e in label_of(s)] for s in (plain, edited, checked, reopened)]
    assert types == [["Travel"], [], ["Fight"], ["Fight"]]
    undo(admin, later)
    admin.post(
        f"{admin.base}/schema/changes", {"action": "rename_type", "name": "Travel", "to": "Trip"}
    )
    assert undo(admin, done).json()["labels"] == 1
    assert label_of(edited) == [{**travel(edited.text), "type": "Trip"}]


def test_an_audit_is_asked_for_and_withdrawn_unless_someone_has_it(project, admin, cy):
    add_punches(project)
    done = correct(admin, {"action": "audit", "matching": MISTAKEN})
    assert preview(admin, TO_FIGHT)["left_alone"] == [
        {"why": "It waits for an audit", "sentences": 2}
    ]
    held = cy.next("audit")
    assert held["reason"] == "A punch is a Fight."
    assert undo(admin, done).json()["labels"] == 1
    assert Audit.objects.get().sentence_id == held["sentence"]["id"]
    assert cy.submit(held).status_code == 200 and cy.next("audit") is None


def test_a_sealed_label_is_neither_shown_nor_guessed(project, admin):
    [sentence] = add_punches(project, 1, 0, 0)
    admin.post(f"{admin.base}/sentences/send-back", {"sentences": [sentence.pk]})
    assert admin.get(f"{admin.base}/sentences/{sentence.pk}/label").status_code == 409
    guesses = [preview(admin, edit(sentence, *events)) for events in ([], [fight(sentence.text)])]
    assert guesses[0] == guesses[1] and not guesses[0]["changes"]
    assert admin.next()["sentence"]["id"] == sentence.pk


def test_annotators_and_the_card_are_told_of_a_correction(project, admin, ann, bo, tmp_path):
    sentence = both_answer(project, {ann: [SHOOTS], bo: [SHOOTS]})
    done = correct(admin, edit(sentence, HALF))
    [row] = ann.get(f"{ann.base}/overruled").json()
    assert (row["accepted"], row["note"]) == ([HALF], "A punch is a Fight.")
    write_release(tmp_path, Release(project=project, name="one", text=True, answers=True))
    card = (tmp_path / "README.md").read_text()
    assert "| Changed by one admin after it was accepted | 1 | 0 | 0 |" in card
    assert "People who labelled: 3." in card and "| Neither annotator" not in card
    assert "Labels that one person changed after they were accepted: 1" in card
    undo(admin, done)
    assert ann.get(f"{ann.base}/overruled").json() == []


@pytest.mark.parametrize(
    ("body", "said"),
    [
        ({"action": "change_type", "matching": MISTAKEN}, "needs 'type'"),
        ({"action": "audit"}, "needs 'uses' or 'matching'"),
        ({**TO_FIGHT, "type": "Dance"}, "no event type 'Dance'"),
        ({**TO_FIGHT, "roles": {"Traveler": "Food"}}, "does not allow the role 'Food'"),
        ({**TO_FIGHT, "action": "change_roles", "roles": {"Cook": None}}, "no role 'Cook'"),
    ],
)
def test_a_bad_request_names_its_fault(admin, body, said):
    response = admin.post(f"{admin.base}/corrections/preview", body)
    assert response.status_code == 400 and said in response.json()["detail"]
