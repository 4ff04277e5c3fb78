"""Short ways to search the concordance and to correct labels."""

from annotator.labelling.models import Label
from annotator.projects.models import Project
from annotator.projects.versions import Translator
from extraction.events import events_to_json
from tests.support import accept, add_sentences, event

MISTAKEN = {"q": "punch", "type": "Travel"}
TO_FIGHT = {"action": "change_type", "type": "Fight", "matching": MISTAKEN}


def fight(text):
    return event(text, "Fight", text.split()[1], Attacker="Mia", Victim="Rex")


def travel(text):
    return event(text, "Travel", text.split()[1], Traveler="Mia")


def add_punches(project, right=3, wrong=2, unmarked=1, split="train"):
    """Sentences in which "punch" is a Fight, then Travel by mistake, and then not marked."""
    verbs = ("punches", "punched", "PUNCHES")
    texts = [f"Mia {verbs[n % 3]} Rex in {split} {n}." for n in range(right + wrong + unmarked)]
    sentences = add_sentences(project, *texts, film=split, split=split)
    for n, sentence in enumerate(sentences):
        make = fight if n < right else travel if n < right + wrong else None
        accept(sentence, *([make(sentence.text)] if make else []))
    return sentences


def search(person, q, **query):
    response = person.get(f"{person.base}/words", {"q": q, **query})
    assert response.status_code == 200, response.content
    return response.json()


def readings(person, q):
    return {(r["type"], r["role"]): r["count"] for r in search(person, q)["readings"]}


def listed(person, **query):
    return person.get(f"{person.base}/words/inconsistent", query).json()["words"]


def preview(person, body):
    response = person.post(f"{person.base}/corrections/preview", body)
    assert response.status_code == 200, response.content
    return response.json()


def apply(person, body, shown):
    given = {**body, "revision": shown["revision"], "reason": "A punch is a Fight."}
    return person.post(f"{person.base}/corrections", given)


def correct(person, body):
    response = apply(person, body, preview(person, body))
    assert response.status_code == 201, response.content
    return response.json()


def undo(person, correction):
    return person.post(f"{person.base}/corrections/{correction['id']}/undo")


def label_of(sentence):
    label = Label.objects.get(pk=sentence.pk)
    names = Translator(Project.objects.get(pk=sentence.project_id))
    return events_to_json(names.events(label.events, label.schema_version), sentence.text)
