"""Confirmed links outlast changes to the cast, the labels, the schema and the script."""

import pytest
from django.core.management import call_command

from annotator.administration.backups import back_up
from annotator.administration.restore import restore
from annotator.administration.schema_changes import change_schema
from annotator.administration.schema_edits import Edit
from annotator.core.errors import ConflictError
from annotator.importing.corrections import correct_paragraph, follow_dialogue_setting
from annotator.labelling import corrections
from extraction.progress import silently
from tests.annotator.linkers import confirm, confirm_next, hold, in_film, shown
from tests.support import accept, event

TEXT = "She hits him."
CHANGED = {"She": "STRANGER", "him": "MIA"}  # not what would be proposed


@pytest.fixture
def confirmed(film, ann):
    confirm_next(ann, CHANGED)
    confirm_next(ann)


@pytest.fixture
def links(film, admin):
    return lambda: in_film(admin, film)[1]


@pytest.fixture
def edit(film, admin):
    return lambda path, **body: admin.post(f"{admin.base}/films/{film.pk}/{path}", body)


def test_links_follow_the_cast_and_come_back_when_a_change_is_undone(confirmed, links, edit):
    for path, body, she in [
        ("aliases", {"name": "stranger", "character": "Rex"}, "REX"),
        ("cast/rename", {"name": "Rex", "to": "Rex King"}, "REX KING"),
        ("cast/part", {"name": "stranger"}, "STRANGER"),
        ("cast/remove", {"name": "stranger"}, None),
        ("aliases/remove", {"name": "stranger"}, "STRANGER"),
        ("cast/rename", {"name": "stranger", "to": "Sam"}, "SAM"),
        ("cast/rename", {"name": "Sam", "to": "stranger"}, "STRANGER"),
    ]:
        assert edit(path, **body).status_code == 204
        assert links() == ({"She": she, "him": "MIA"}, "confirmed"), (path, body)


def test_a_change_to_the_cast_is_checked(film, admin, ann, edit):
    revision = admin.get(f"{admin.base}/films/{film.pk}").json()["cast_revision"]
    assert edit("cast/add", name="The Dog", revision=revision).status_code == 204
    assert "THE DOG" in hold(ann)[0]["cast"]
    assert edit("cast/remove", name="Rex", revision=revision).json()["code"] == "stale"
    assert "Merge the two" in edit("cast/rename", name="Rex", to="Mia").json()["detail"]
    assert "already" in edit("cast/part", name="Rex").json()["detail"]
    assert "a letter" in edit("cast/add", name="...").json()["detail"]
    assert edit("aliases/remove", name="Rex").status_code == 404


def test_a_page_that_still_shows_an_old_name_can_confirm(film, ann, links, edit):
    [scene] = hold(ann)
    edit("cast/rename", name="Mia", to="Mia Lee")
    edit("cast/remove", name="Rex")
    assert confirm(ann, scene).status_code == 200
    assert links() == ({"She": "MIA LEE", "him": None}, "confirmed")


def test_a_corrected_label_keeps_the_links_of_its_words(film, confirmed, ann, links):
    sentence = film.sentences.get(text=TEXT)
    accept(sentence, event(TEXT, "Fight", "hits", Attacker="him", Victim="She"))
    assert links() == (CHANGED, "confirmed") and hold(ann) == []
    accept(sentence, event(TEXT, "Death", "hits", Attacker="She", Victim="him"))
    assert links() == (CHANGED, "proposed")
    assert shown(hold(ann)[0]) == [CHANGED]


def test_what_a_label_gained_while_its_scene_was_open_is_not_confirmed(film, ann):
    sentence = film.sentences.get(text=TEXT)
    accept(sentence, event(TEXT, "Fight", "hits", Attacker="She"))
    [scene] = hold(ann)
    accept(sentence, event(TEXT, "Fight", "hits", Attacker="She", Victim="him"))
    confirm(ann, scene, CHANGED)
    assert shown(hold(ann)[0]) == [{"She": "STRANGER", "him": "REX"}]


def test_links_and_open_pages_survive_schema_changes(project, film, ann, links):
    accept(film.sentences.get(text=TEXT), event(TEXT, "Fight", "hits", Attacker="She"))
    [scene] = hold(ann)
    scene["sentences"][1]["events"][0]["implied"] = [{"role": "Victim", "character": "STRANGER"}]
    change_schema(project, Edit("rename_role", "Victim", to="Target"), version=None, by=None)
    assert confirm(ann, scene, {"She": "REX"}).status_code == 200
    change_schema(project, Edit("merge_type", "Fight", to="Death"), version=None, by=None)
    assert links() == ({"She": "REX", "Target": "STRANGER"}, "confirmed")
    change_schema(project, Edit("retire_role", "Target"), version=None, by=None)
    assert links() == ({"She": "REX"}, "confirmed")


def test_an_undone_correction_brings_its_scene_back_to_the_queue(project, film, admin, ann):
    def pending():
        return admin.get(f"{admin.base}/links").json()["pending"]

    member = project.members.get(user__username="admin")
    plan = corrections.Plan("Removed a fight", project.schema_version)
    plan.add(*corrections.standing_labels(project, [film.sentences.get(text=TEXT).pk]), ())
    removal = corrections.apply(plan, "It is no fight.", by=member)
    accept(film.sentences.get(text="Rain falls."))  # the film's newest label from now on
    confirm_next(ann), confirm_next(ann)
    assert pending() == 0
    corrections.undo(removal, by=member)
    assert pending() == 1


def test_leaving_dialogue_out_keeps_a_repeat_that_has_links(project, film, confirmed):
    repeat = film.sentences.get(stage="duplicate")
    film.scripts.get().paragraphs.filter(pk=repeat.paragraph_id).update(kind="dialogue")
    follow_dialogue_setting(project, silently)
    assert film.sentences.get(pk=repeat.pk).links.answer


def test_a_correction_that_would_remove_a_repeats_links_is_refused(film, confirmed):
    repeat = film.sentences.get(stage="duplicate")
    alone = film.scripts.get().paragraphs.create(
        scene=repeat.scene, position=99, kind="action", text=repeat.text
    )
    film.sentences.filter(pk=repeat.pk).update(paragraph=alone, start=0)
    with pytest.raises(ConflictError, match="confirmed links"):
        correct_paragraph(alone, {"kind": "other"}, revision=None, by=None)
    assert film.sentences.get(pk=repeat.pk, paragraph__kind="action").links.answer


def test_links_survive_corrections_of_the_script(film, confirmed, admin, ann):
    before, sentence = in_film(admin, film), film.sentences.get(text=TEXT)
    correct_paragraph(sentence.paragraph, {"split_at": sentence.start}, revision=None, by=None)
    script = film.scripts.get()
    road = script.paragraphs.get(text="EXT. ROAD - DAY")
    correct_paragraph(road, {"kind": "other"}, revision=None, by=None)
    cue = script.paragraphs.get(text="STRANGER")
    correct_paragraph(cue, {"kind": "other"}, revision=None, by=None)
    assert in_film(admin, film) == before and hold(ann) == []
    assert admin.delete(f"{admin.base}/scripts/{script.pk}").status_code == 409


def test_links_and_the_cast_survive_a_backup(transactional_db, confirmed, links, edit, tmp_path):
    edit("cast/rename", name="Mia", to="Mia Lee")
    back_up(tmp_path / "backup.zip")
    call_command("flush", interactive=False, verbosity=0)
    restore(tmp_path / "backup.zip")
    assert links() == ({"She": "STRANGER", "him": "MIA LEE"}, "confirmed")
