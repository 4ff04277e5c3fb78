from annotator.projects.models import SchemaChange
from annotator.projects.versions import Translator
from extraction.events import events_from_json
from extraction.schema import Schema
from tests.support import EXAMPLE, add_sentences, event

FIGHT = event(EXAMPLE, "Fight", "shoots", Attacker="Peter", Victim="Ruth")


def change(project, event_types, types=(), roles=()):
    before = project.schema_text
    names = {role: "person" for own in event_types.values() for role in own}
    project.schema = Schema(("person",), names, event_types)
    project.schema_version += 1
    project.save()
    SchemaChange.objects.create(
        project=project,
        version=project.schema_version,
        types=dict(types),
        roles=dict(roles),
        schema_before=before,
    )


def test_a_name_that_returns_revives_nothing(project):
    change(project, {"Brawl": ("Hitter",)}, {"Fight": "Brawl"}, {"Attacker": "Hitter"})
    change(project, {"Brawl": ("Hitter", "Victim"), "Fight": ("Victim",)})
    [today] = Translator(project).events([FIGHT], 1)
    assert today.to_json(EXAMPLE) == event(EXAMPLE, "Brawl", "shoots", Hitter="Peter")


def test_answers_from_before_and_after_a_rename_agree(project, ann, bo):
    add_sentences(project, EXAMPLE)
    ann.answer(FIGHT)
    opened_before = bo.next()
    change(project, {"Brawl": ("Attacker", "Victim")}, {"Fight": "Brawl"})
    assert bo.submit(opened_before, FIGHT).status_code == 400
    assert bo.submit(opened_before, FIGHT, schema_version=1).status_code == 200
    stored = events_from_json(project.label_set.get().events)
    assert stored == events_from_json([{**FIGHT, "type": "Brawl"}])
