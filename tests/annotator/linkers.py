"""Short ways to work in the Link queue through the API."""

from annotator.labelling.linking import scenes
from tests.annotator.scenes import add_film


def linking_film(project, monkeypatch, **settings):
    """`add_film`, in a project whose Link queue is on. Its two short scenes come one by one."""
    monkeypatch.setattr(scenes, "SCREEN_CHOICES", 0)
    settings = {"link_queue": True, "link_sample_share": 0, **settings}
    type(project).objects.filter(pk=project.pk).update(**settings)
    project.refresh_from_db()
    return add_film(project)


def hold(person, count=1):
    response = person.post(f"{person.base}/links/hold", {"count": count})
    assert response.status_code == 200, response.content
    return response.json()


def links_of(events):
    """Each argument's words with its character, and each implied role with its."""
    named = {a["text"]: a.get("character") for event in events for a in event["arguments"]}
    return named | {i["role"]: i["character"] for event in events for i in event.get("implied", ())}


def shown(scene):
    return [links_of(sentence["events"]) for sentence in scene["sentences"]]


def confirm(person, scene, changes=(), **body):
    """`changes` maps an argument's words to its character, or to None for nobody."""
    changes = dict(changes)

    def changed(event):
        arguments = [
            {**a, "character": changes.get(a["text"], a.get("character"))}
            for a in event["arguments"]
        ]
        return {**event, "arguments": arguments}

    sentences = [{**s, "events": [*map(changed, s["events"])]} for s in scene["sentences"]]
    body = {"sentences": sentences, "schema_version": scene["schema_version"], **body}
    return person.post(f"{person.base}/links/{scene['id']}/confirm", body)


def confirm_next(person, changes=()):
    [scene] = hold(person)
    response = confirm(person, scene, changes)
    assert response.status_code == 200, response.content
    return scene


def in_film(admin, film):
    """For each sentence with a person role, its links and whether they are confirmed."""
    lines = admin.get(f"{admin.base}/films/{film.pk}").json()["lines"]
    pieces = (piece for line in lines for piece in line["pieces"] if piece["links"])
    return [(links_of(piece["events"]), piece["links"]) for piece in pieces]
