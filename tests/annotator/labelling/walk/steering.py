"""Priorities and pilots."""

from annotator.corpus.models import Sentence
from annotator.labelling.models import Assignment
from annotator.quality.pilots.models import PilotAnswer, PilotSentence
from extraction.events import events_from_json
from tests.annotator.labelling.walk.world import World

WEIGHTS = {
    "set_priority": 16,
    "start_pilot": 12,
    "answer_pilot": 32,
    "read_pilot": 8,
    "settle_pilot": 16,
}


class Steering(World):
    def set_priority(self):
        film = self.any_of(self.project.films)
        order = self.random.choice(["first", "paused", "usual", "usual"])
        people = self.random.sample(self.people, self.random.choice([0, 0, 0, 2, 3]))
        body = {"order": order, "people": [person.user.pk for person in people]}
        if (
            self.ask("put", f"films/{film.pk}/priority", body, allowed=(204, 409)).status_code
            == 204
        ):
            self.record.priorities[film.pk] = body

    def is_open_to(self, person, film, *, deciding=False, paused_too=False):
        priority = self.record.priorities.get(film, {"order": "usual", "people": []})
        anywhere = deciding and person.member.has_role("adjudicator")
        admitted = anywhere or not priority["people"] or person.user.pk in priority["people"]
        return admitted and (paused_too or priority["order"] != "paused")

    def check_priorities(self, latest):
        """No assignment after the id `latest` was made against a priority."""
        for new in Assignment.objects.filter(pk__gt=latest).select_related("sentence"):
            person = next(each for each in self.people if each.user.pk == new.user_id)
            deciding = new.queue in ("adjudicate", "audit")
            assert self.is_open_to(person, new.sentence.film_id, deciding=deciding)
        steered = {
            film
            for film, priority in self.record.priorities.items()
            if priority != {"order": "usual", "people": []}
        }
        for film, pool in Sentence.objects.values_list("film", "pool").distinct():
            assert pool == (film if film in steered else 0)

    def start_pilot(self):
        """Mostly from sentences that it may use. Otherwise from any, or from the queues."""
        live = Sentence.objects.live(self.project).order_by("pk")
        if self.random.random() < 0.7:
            held_out = Sentence.objects.exclude(split="train").values("text")
            live = live.exclude(text__in=held_out).exclude(stage="duplicate")
        ids = list(live.values_list("pk", flat=True))
        chosen = self.random.sample(ids, min(len(ids), self.random.choice([0, 2, 3, 3])))
        body = {"name": f"{self.random.getrandbits(32):x}", "size": 2, "sentences": chosen}
        self.ask("post", "pilots", body, allowed=(201, 400, 409))

    def check_not_held_out(self, text):
        assert not Sentence.objects.filter(text=text).exclude(split="train").exists()

    def answer_pilot(self):
        """Several people are given a sentence, and the admin may look before they answer."""
        given = []
        for person in self.random.sample(self.people, 3):
            for item in person.get(f"{person.base}/pilots/work?count=1").json()["sentences"]:
                assert self.is_blind(person, item["text"])
                self.check_not_held_out(item["text"])
                film = PilotSentence.objects.get(pk=item["id"]).sentence.film_id
                assert self.is_open_to(person, film, paused_too=True)
                given.append((person, item))
        if self.random.random() < 0.2:
            self.read_pilot()
        for person, item in given:
            body = {"events": self.events(self.names())}
            counts = person.post(f"{person.base}/pilots/work/{item['id']}", body).json()["counts"]
            assert self.is_blind(person, item["text"]) or not counts
            self.tally["answer_pilot", counts] += 1

    def is_blind(self, person, text):
        seen = self.record.saw_answers | self.record.saw_suggestion
        annotates = self.record.annotates or person is not self.admin
        return annotates and (person.user.username, text) not in seen

    def read_pilot(self):
        if not (pilot := self.any_of(self.project.pilots)):
            return None, []
        if self.random.random() < 0.5:
            self.ask("post", f"pilots/{pilot.pk}/reveal")
        cases = self.ask("get", f"pilots/{pilot.pk}").json()["cases"]
        for case in cases:
            self.check_not_held_out(case["text"])
        self.saw(case["text"] for case in cases)
        return pilot, cases

    def settle_pilot(self):
        """It changes one label at most, and never one that people are working on."""
        pilot, cases = self.read_pilot()
        if not cases:
            return
        case, events, before = self.random.choice(cases), self.events(self.names()), self.labels()
        pk, expected = case["sentence"], dict(before)
        was_taken = Sentence.objects.get(pk=pk).taken
        body = {"events": events, "note": "Why.", "revision": case["revision"]}
        obstacle = self.ask("put", f"pilots/{pilot.pk}/sentences/{case['id']}", body).json()[
            "obstacle"
        ]
        if not obstacle:
            others = PilotAnswer.objects.filter(item=case["id"], blind=True)
            assert not was_taken
            assert pk in before or others.exclude(user=self.admin.user).count() >= 2
            expected[pk] = case["text"], "accepted", events_from_json(events)
        assert self.labels() == expected
        self.note_corrected(before | {pk: before.get(pk, expected.get(pk))})
        self.tally["settle_pilot", not obstacle] += 1
