"""What all of the walk's actions share: the people, their open pages and the record."""

import random
from collections import Counter
from dataclasses import dataclass, field

from annotator.labelling.models import Label
from annotator.projects.models import Project
from annotator.projects.versions import Translator

SPANS = {"trigger": (4, 8), "Attacker": (0, 3), "Victim": (9, 12)}


@dataclass
class Record:
    """What people were shown and told. A restore takes it back with the database."""

    answers: dict = field(default_factory=dict)  # by assignment: annotation, events, version
    saw_answers: set = field(default_factory=set)  # of (person, text)
    saw_suggestion: set = field(default_factory=set)
    priorities: dict = field(default_factory=dict)  # by film
    held_out: set = field(default_factory=set)  # the ids of dev and test sentences
    corrected: dict = field(default_factory=dict)  # by sentence: the latest annotation then, label
    annotates: bool = True  # the admin


class World:
    def __init__(self, seed, people, folder, run_jobs):
        random.seed(seed)  # the queue's order and the audits' draw
        self.random, self.folder, self.run_jobs = random.Random(seed), folder, run_jobs
        self.people, self.admin = people, people[0]
        self.previews = []
        self.tabs, self.record, self.tally = [], Record(), Counter()
        self.ask("patch", "", {"filter_hits": False, "audit_share": 0.3, "sample_share": 0.5})

    @property
    def project(self):
        return Project.objects.get()

    def ask(self, method, path, body=None, *, allowed=(200, 201, 202, 204)):
        response = getattr(self.admin, method)(f"{self.admin.base}/{path}".rstrip("/"), body)
        assert response.status_code in allowed, response.content
        return response

    def any_of(self, rows):
        return self.random.choice(list(rows.order_by("pk")) or [None])

    def names(self):
        types = self.project.schema.event_types
        name = "Fight" if "Fight" in types else "Brawl"
        return name, tuple(role for role in types[name] if role in SPANS)

    def events(self, names):
        """Three possible answers, of which one is common, so that people often agree."""
        name, roles = names
        spans = {part: {"start": start, "end": end} for part, (start, end) in SPANS.items()}
        arguments = [{"role": role, **spans[role]} for role in roles]
        choice = self.random.choices([arguments, arguments[:1], None], [4, 1, 1])[0]
        return [{"type": name, "trigger": spans["trigger"], "arguments": choice}] if choice else []

    def saw(self, texts):
        self.record.saw_answers |= {("admin", text) for text in texts}

    def labels(self):
        events, live = Translator(self.project).events, Label.objects.live(self.project)
        return {
            row.pk: (row.sentence.text, row.sentence.stage, events(row.events, row.schema_version))
            for row in live.select_related("sentence")
        }

    def recent_tab(self):
        return self.random.choice(self.tabs[-8:] or [None])
