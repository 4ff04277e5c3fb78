"""Short ways to set a project up and to act in it."""

from rest_framework.test import APIClient

from annotator.accounts.tokens import create_token
from annotator.administration.people import find_or_add_user, set_role
from annotator.corpus.initial_stage import place, project_screen
from annotator.corpus.models import Film, Script, Sentence, Stage, Visibility
from annotator.labelling.labels import store_labels
from annotator.labelling.models import Source, Suggestion
from extraction.events import events_from_json, events_to_json
from extraction.validation import parse_events

EXAMPLE = "Peter picks up the pistol and shoots Ruth."


def span(text, words):
    start = text.index(words)
    return {"start": start, "end": start + len(words), "text": words}


def event(text, type, trigger, **roles):
    arguments = [{"role": role, **span(text, words)} for role, words in roles.items()]
    return {"type": type, "trigger": span(text, trigger), "arguments": arguments}


SHOOTS = event(
    EXAMPLE, "Exchange of Fire", "shoots", Attacker="Peter", Victim="Ruth", Weapon="pistol"
)


def with_words(stored, text=EXAMPLE):
    """Stored events in the form that `event` makes."""
    return events_to_json(events_from_json(stored), text)


def add_sentences(project, *texts, film="film", split="train", screened=False):
    """Live sentences, waiting for annotation unless `screened`."""
    defaults = {"title": film, "split": split}
    film, _ = Film.objects.get_or_create(project=project, document=film, defaults=defaults)
    script = Script.objects.create(
        project=project, film=film, name="rows", visibility=Visibility.LIVE
    )
    screen = project_screen(project) if screened else None
    shared = {"project": project, "film": film, "script": script, "visibility": Visibility.LIVE}
    sentences = [Sentence(text=text, split=split, **shared) for text in texts]
    for sentence in sentences:
        place(sentence, project, screen)
    return Sentence.objects.bulk_create(sentences)


def accept(sentence, *events):
    store_labels(
        sentence.project, [(sentence, parse_events(list(events), sentence.text))], Source.IMPORTED
    )
    Sentence.objects.filter(pk=sentence.pk).update(stage=Stage.ACCEPTED)


def suggest(sentence, *events, **more):
    version = sentence.project.schema_version
    return Suggestion.objects.create(
        sentence=sentence, events=list(events), schema_version=version, model_version=1, **more
    )


class Person(APIClient):
    """A member who calls the API with a token."""

    def __init__(self, project, name, role="annotator"):
        super().__init__()
        self.user = find_or_add_user(name)
        self.member = set_role(project, self.user, role, by=None)
        self.base = f"/api/projects/{project.slug}"
        self.token = create_token(self.user, "test")[1]
        self.credentials(HTTP_AUTHORIZATION=f"Token {self.token}")

    def next(self, queue="annotate"):
        response = self.post(f"{self.base}/queues/{queue}/next")
        assert response.status_code in (200, 204), response.content
        return response.json() if response.status_code == 200 else None

    def submit(self, assignment, *events, **body):
        body = body if "verdict" in body else {"events": list(events), **body}
        return self.post(f"/api/assignments/{assignment['id']}/submit", body)

    def answer(self, *events, queue="annotate", **body):
        """Take the next sentence and answer it."""
        assignment = self.next(queue)
        response = self.submit(assignment, *events, **body)
        assert response.status_code == 200, response.content
        return assignment
