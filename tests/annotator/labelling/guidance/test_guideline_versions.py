import random
from importlib import import_module

import pytest
from django.apps import apps

from annotator.labelling.guidance.diff import changed_passages
from annotator.labelling.models import Annotation
from annotator.projects.log import record
from tests.support import EXAMPLE, SHOOTS, Person, accept, add_sentences, event

FIRE = "Exchange of Fire"


def publish(admin, text, summary=""):
    saved = admin.patch(admin.base, {"guidelines": text, "guidelines_summary": summary})
    return saved.json()["guidelines_version"]


def written(before, after):
    marks = {"same": "{}", "added": "[+{}]", "removed": "[-{}]"}
    return [
        (each["heading"], "".join(marks[p["kind"]].format(p["text"]) for p in each["pieces"]))
        for each in changed_passages(before, after)
    ]


def test_a_diff_shows_words_under_their_heading_and_ignores_wrapping():
    before = (
        "# Travel\n\nSomeone moves from one\nplace to another.\n\n- Walking counts.\n- Pacing too."
    )
    after = "# Travel\n\nSomeone moves from\none town to another.\n\n- Walking counts.\n"
    assert written(before, after) == [
        ("Travel", "Someone moves from one[- place][+ town] to another."),
        ("Travel", "[-Pacing too.]"),
    ]
    table = "| Type | Label |\n| --- | --- |\n| Fight | a {} |"
    assert written(table.format("blow"), table.format("kick")) == [
        ("", "Fight · a[- blow][+ kick]")
    ]
    assert written("One two\nthree.", "One  two three.\n\n") == []
    assert written("某人走到别处。", "某人跑到别处。") == [("", "某人[-走][+跑]到别处。")]


def test_a_diff_holds_every_word_that_came_or_went():
    draw = random.Random(1)
    for _ in range(200):
        words = [f"w{n}" for n in range(40)]
        old, new = ([w for w in words if draw.random() < 0.8] for _ in range(2))
        texts = (
            "".join(w + draw.choice([" "] * 6 + ["\n", "\n\n"]) for w in ws) for ws in (old, new)
        )
        pieces = [piece for each in changed_passages(*texts) for piece in each["pieces"]]
        shown = {
            kind: {w for piece in pieces if piece["kind"] == kind for w in piece["text"].split()}
            for kind in ("added", "removed")
        }
        assert set(new) - set(old) <= shown["added"] <= set(new)
        assert set(old) - set(new) <= shown["removed"] <= set(old)


def test_people_are_told_of_the_versions_that_came_after_they_joined(project, admin, ann):
    add_sentences(project, EXAMPLE, "It rains.")
    assert [publish(admin, text, "Why.") for text in ("Two.", "Two.", "Three.")] == [2, 2, 3]
    newcomer = Person(project, "new")

    def told(person):
        changes = person.get(f"{person.base}/guidelines/changes").json()
        assert person.next()["guidelines_read"] == changes["since"]
        return [version["number"] for version in changes["versions"]]

    assert (told(ann), told(newcomer), told(admin)) == ([3, 2], [], [])
    for version, status in (3, 204), (2, 204), (4, 400):
        assert ann.put(f"{ann.base}/guidelines/read", {"version": version}).status_code == status
    assert told(ann) == []
    publish(admin, "Four.")
    assert (told(ann), told(newcomer)) == ([4], [4])


@pytest.mark.parametrize(("named", "stored"), [(None, 1), (1, 1), (2, 2), (9, 2)])
def test_an_answer_records_the_version_that_its_author_had(project, admin, ann, named, stored):
    add_sentences(project, EXAMPLE, "It rains.")
    held = ann.next()
    publish(admin, "Two.")
    assert ann.next()["guidelines_version"] == 2
    ann.submit(held, **({"guidelines_version": named} if named else {}))
    ann.answer()
    assert [a.guidelines_version for a in Annotation.objects.order_by("pk")] == [stored, 2]


def test_a_recheck_takes_the_labels_whose_last_word_is_older(project, admin, ann, bo, cy):
    admin.patch(admin.base, {"audit_share": 0})

    def add(name):
        return add_sentences(project, f"{EXAMPLE} {name}.")[0]

    imported, other_type, sent_back = add("Imported"), add("Other"), add("Back")
    accept(imported, SHOOTS)
    accept(other_type, event(EXAMPLE, "Death", "shoots"))
    accept(sent_back, SHOOTS)
    add("Disputed")
    ann.answer(SHOOTS), bo.answer()
    half = add("Half")
    ann.answer(SHOOTS)
    publish(admin, "Two.")
    bo.answer(SHOOTS), cy.answer(SHOOTS, queue="adjudicate")
    add("Fresh")
    ann.answer(SHOOTS), bo.answer(SHOOTS)
    admin.post(f"{admin.base}/sentences/send-back", {"sentences": [sent_back.pk]})

    asked = {"action": "recheck", "type": FIRE, "guidelines_version": 2}

    def preview(**other):
        return admin.post(f"{admin.base}/corrections/preview", asked | other)

    shown = preview().json()
    assert [change["id"] for change in shown["changes"]] == [imported.pk, half.pk]
    assert (shown["left_alone"], preview(guidelines_version=1).json()["labels"]) == ([], 0)
    assert preview(type="Dance").status_code == preview(guidelines_version=3).status_code == 400
    body = {**asked, "revision": shown["revision"], "reason": "Aiming is not firing."}
    assert admin.post(f"{admin.base}/corrections", body).json()["labels"] == 2
    for _ in range(2):
        assert cy.answer(SHOOTS, queue="audit")["reason"] == "Aiming is not firing."
    assert preview().json()["labels"] == 0


def test_an_upgrade_tells_the_answers_from_before_the_last_edit(project, admin, ann):
    add_sentences(project, EXAMPLE, "It rains.")
    ann.answer()
    record(project, "changed settings", by=admin.user, guidelines="edited")
    record(project, "changed settings", by=admin.user, name="Other")
    ann.answer()
    project.guidelines_versions.all().delete()
    migration = import_module("annotator.labelling.guidance.migrations.0002_first_versions")
    migration.keep_first_versions(apps, None)
    assert [a.guidelines_version for a in Annotation.objects.order_by("pk")] == [0, 1]
    first = project.guidelines_versions.get()
    assert (first.number, first.text, first.user) == (1, project.guidelines, admin.user)
