from concurrent.futures import ThreadPoolExecutor

import pytest
from django.db import connection
from django.utils import timezone

from annotator.corpus.models import Sentence
from annotator.importing.scripts import archive_script
from annotator.labelling.linking.models import LinkAnswer, LinkAssignment
from annotator.labelling.models import Label
from annotator.labelling.rounds import send_back
from tests.annotator.linkers import confirm, confirm_next, hold, in_film, linking_film, shown
from tests.annotator.scenes import add_film
from tests.support import Person, accept, add_sentences, event

BARN = [{"Mia": "MIA", "Rex": "REX"}, {"She": "MIA", "him": "REX"}]


def status(person):
    answer = person.get(f"{person.base}/links").json()
    return answer["available"], answer["pending"]


def to_annotate(person):
    held = person.post(f"{person.base}/queues/annotate/hold", {"count": 5}).json()
    return [assignment["sentence"]["id"] for assignment in held]


def end_leases():
    LinkAssignment.objects.update(expires_at=timezone.now())


def test_the_queue_is_off_until_an_admin_turns_it_on(project, admin, ann):
    add_film(project)
    assert hold(ann) == [] and status(ann) == (False, 0)
    admin.patch(admin.base, {"link_queue": True})
    assert status(ann) == (True, 2)


def test_a_scene_comes_with_proposals_and_is_confirmed_once(film, admin, ann, bo):
    [scene] = hold(ann)
    assert (scene["heading"], shown(scene)) == ("INT. BARN - NIGHT", BARN)
    assert hold(ann) == [scene]
    assert [other["heading"] for other in hold(bo, 3)] == ["EXT. ROAD - DAY"]
    labels = list(Label.objects.values_list("events"))
    for _ in range(2):
        assert confirm(ann, scene, {"him": None}, key="a", revision=0).json() == {"revision": 1}
    assert LinkAnswer.objects.count() == 1 and list(Label.objects.values_list("events")) == labels
    assert in_film(admin, film)[1] == ({"She": "MIA", "him": None}, "confirmed")
    assert status(ann) == (False, 1) and status(bo) == (True, 1)


def test_a_repeat_has_its_own_links(film, admin, ann):
    confirm_next(ann)
    assert in_film(admin, film)[3] == (BARN[0], "proposed")
    confirm_next(ann, {"Rex": "STRANGER"})
    first, _, _, repeat = in_film(admin, film)
    assert (first[0]["Rex"], repeat[0]["Rex"]) == ("REX", "STRANGER")
    assert status(ann) == (False, 0)


def test_a_repeat_in_another_film_is_queued_when_its_text_is_labelled(project, film, ann):
    confirm_next(ann), confirm_next(ann)
    [other] = add_sentences(project, "Rain falls.", film="other")
    Sentence.objects.filter(pk=other.pk).update(stage="duplicate")
    assert status(ann) == (False, 0)
    rain = film.sentences.get(text=other.text)
    accept(rain, event(rain.text, "Outburst", "falls", Agent="Rain"))
    assert status(ann) == (True, 2)
    assert {scene["film"] for scene in hold(ann, 3)} == {"The Barn", "other"}


def test_an_ended_lease_can_be_answered_until_someone_else_has_the_scene(film, ann, bo):
    first, second = hold(ann, 2)
    end_leases()
    [taken] = hold(bo)
    assert confirm(ann, first).json()["code"] == "taken"
    assert confirm(ann, second).status_code == 200
    assert confirm(bo, taken).status_code == 200
    assert confirm(ann, first).json()["code"] == "taken"
    assert confirm(bo, second).status_code == 404


def test_a_scene_handed_back_keeps_its_id_for_the_same_person(film, ann):
    [scene] = hold(ann)
    ann.post(f"{ann.base}/links/{scene['id']}/release")
    assert hold(ann) == [scene]


def test_a_skipped_scene_goes_to_someone_else(film, ann, bo):
    [scene] = hold(ann)
    assert ann.post(f"{ann.base}/links/{scene['id']}/skip").status_code == 200
    assert [each["number"] for each in hold(ann, 3)] == [2]
    assert shown(hold(bo)[0]) == BARN


def test_an_answer_can_be_corrected_but_not_from_a_stale_page(film, admin, ann):
    scene = confirm_next(ann, {"She": "REX"})
    [again] = ann.get(f"{ann.base}/links/answers").json()
    assert shown(again)[1]["She"] == "REX"
    refusal = confirm(ann, scene, revision=0).json()
    assert (refusal["code"], refusal["current"]) == ("stale", again)
    assert confirm(ann, again, {"She": "MIA"}, revision=1).status_code == 200
    assert in_film(admin, film)[1] == (BARN[1], "confirmed")
    assert LinkAnswer.objects.count() == 2


def test_an_admin_corrects_a_scene_from_its_film(film, admin, ann):
    def open_scene():
        return admin.post(f"{admin.base}/films/{film.pk}/links", {"sentence": sentence.pk})

    sentence = film.sentences.get(text="She hits him.")
    [scene] = hold(ann)
    assert open_scene().json()["detail"] == "ann is linking this scene now."
    confirm(ann, scene, {"She": "REX"})
    assert confirm(admin, open_scene().json(), {"She": "MIA"}).status_code == 200
    assert confirm(ann, scene, {"She": None}).json()["code"] == "taken"
    assert in_film(admin, film)[1] == (BARN[1], "confirmed")


@pytest.mark.parametrize(
    ("body", "reason"),
    [
        ({"changes": {"She": "ZOE"}}, "Nobody in this film's cast is called “ZOE”."),
        ({"sentences": [{"id": 0, "events": []}]}, "Sentence 0 is not in this scene."),
        ({"schema_version": 9}, "The schema has no version 9. Open the scene again."),
    ],
)
def test_a_bad_answer_is_refused_with_its_cause(film, ann, body, reason):
    response = confirm(ann, hold(ann)[0], **body)
    assert (response.status_code, response.json()["detail"]) == (400, reason)
    assert not LinkAnswer.objects.exists()


def test_short_scenes_share_a_page(project, admin, ann):
    film = add_film(project)
    accept(film.sentences.get(text="Rain falls."))
    admin.patch(admin.base, {"link_queue": True, "link_sample_share": 0})
    [page] = hold(ann, 3)
    assert (page["number"], page["scenes"], len(page["sentences"])) == (1, 2, 4)
    confirm(ann, page)
    assert {state for _, state in in_film(admin, film)} == {"confirmed"}


def test_a_long_scene_comes_in_parts(project, film, ann):
    confirm_next(ann), confirm_next(ann)
    for row in add_sentences(project, *(f"Mia hits Rex {n} times." for n in range(15))):
        accept(row, event(row.text, "Fight", "hits", Attacker="Mia"))
    assert [len(scene["sentences"]) for scene in hold(ann, 3)] == [13, 2]


def test_seeing_a_scene_counts_as_seeing_its_labels(project, film, admin, ann, bo):
    hold(ann)
    pronouns = film.sentences.get(text="She hits him.")
    send_back(project, [pronouns.pk], by=admin.user)
    assert pronouns.pk not in to_annotate(ann) and pronouns.pk in to_annotate(bo)


def test_a_label_that_was_sent_back_is_not_shown_to_those_still_blind(project, film, admin, ann):
    pronouns = film.sentences.get(text="She hits him.")
    send_back(project, [pronouns.pk], by=admin.user)
    assert [shown(scene) for scene in hold(ann, 2) if scene["number"] == 1] == [BARN[:1]]
    assert pronouns.pk in to_annotate(ann)


def test_no_scene_of_an_archived_script_or_a_paused_film_is_pending(
    project, admin, ann, monkeypatch
):
    film = linking_film(project, monkeypatch, link_sample_share=1)
    confirm_next(ann)

    def pending():
        waiting = admin.get(f"{admin.base}/links/agreement").json()["waiting"]
        return admin.get(f"{admin.base}/links").json()["pending"], waiting

    assert pending() == (2, 1)
    archive_script(film.scripts.get(), True, by=None)
    assert pending() == (0, 0)
    archive_script(film.scripts.get(), False, by=None)
    assert pending() == (2, 1)
    admin.put(f"{admin.base}/films/{film.pk}/priority", {"order": "paused"})
    assert pending() == (0, 1)


def test_a_sample_is_linked_twice_without_proposals(project, admin, ann, bo, monkeypatch):
    film = linking_film(project, monkeypatch, link_sample_share=1)
    confirm_next(ann)
    assert hold(ann)[0]["number"] == 2
    in_film(admin, film)
    assert hold(admin) == []  # they have seen the first person's links
    [second] = hold(bo)
    assert shown(second) == [dict.fromkeys(links) for links in BARN]
    assert not any(sentence["candidates"] for sentence in second["sentences"])
    confirm(bo, second, {**BARN[0], "She": "MIA", "him": "STRANGER"})
    assert in_film(admin, film)[1] == (BARN[1], "confirmed")

    def agreement():
        return admin.get(f"{admin.base}/links/agreement").json()

    assert (agreement()["arguments"], agreement()["same_arguments"]["value"]) == (4, 0.75)
    [difference] = agreement()["differences"]
    assert [difference[key] for key in ("words", "first", "second")] == [
        "him",
        ["REX"],
        ["STRANGER"],
    ]
    admin.post(f"{admin.base}/films/{film.pk}/aliases", {"name": "stranger", "character": "Rex"})
    assert agreement()["same_arguments"]["value"] == 1


def test_people_who_ask_at_once_get_different_scenes(transactional_db, film, project):
    def ask(person):
        try:
            return hold(person)
        finally:
            connection.close()

    people = [Person(project, f"p{n % 3}") for n in range(6)]
    with ThreadPoolExecutor(6) as pool:
        list(pool.map(ask, people))
    leases = LinkAssignment.objects.values_list("user", "sentences")
    assert len(leases) == len({user for user, _ in leases}) == 2
    assert leases[0][1] != leases[1][1]
