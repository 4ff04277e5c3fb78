"""What annotators do in the queues."""

from dataclasses import dataclass

from django.utils import timezone

from annotator.labelling.models import Assignment
from tests.annotator.labelling.walk.world import World


@dataclass
class Tab:
    """One page's copy of an assignment, which goes stale when another page writes."""

    person: object
    assignment: dict
    names: tuple  # the event type and its roles, as the page knows them
    answer: int | None  # the annotation that it has seen


class Annotating(World):
    def open_tab(self):
        person = self.random.choice(self.people)
        for queue in self.random.sample(["filter", "annotate", "adjudicate", "audit"], 4):
            count = {"count": self.random.choice([1, 1, 2])}
            if held := person.post(f"{person.base}/queues/{queue}/hold", count).json():
                first, *_ = (self.show(person, assignment) for assignment in held)
                return first
        return None

    def show(self, person, assignment):
        seat = person.user.username, assignment["sentence"]["text"]
        if assignment["queue"] == "annotate" and assignment["state"] == "leased":
            assert seat not in self.record.saw_answers
            assert self.record.annotates or person is not self.admin
        if assignment["answers"] is not None or assignment["label"] is not None:
            self.record.saw_answers.add(seat)
        if assignment["suggestion"] is not None:
            self.record.saw_suggestion.add(seat)
        answer, *_ = self.record.answers.get(assignment["id"], [None])
        self.tabs.append(Tab(person, assignment, self.names(), answer))
        return self.tabs[-1]

    def work(self):
        if tab := self.open_tab():
            self.tabs.append(Tab(tab.person, dict(tab.assignment), tab.names, tab.answer))
            assert self.write(tab, "submit") == "stored"

    def write_in_old_tab(self):
        if self.tabs:
            tab = self.random.choice(self.tabs[-self.random.choice([8, 40, 1000]) :])
            actions = ["submit"] * 4 + ["draft", "skip", "resume", "release"]
            action = self.random.choice(actions)
            corrects = "correct" if action == "submit" and tab.answer else action
            self.tally[corrects, self.write(tab, action)] += 1

    def write(self, tab, action):
        known, events = tab.assignment, self.events(tab.names)
        body = {name: known[name] for name in ("revision", "token", "schema_version")}
        body |= {"key": f"{self.random.getrandbits(64):x}", "events": events}
        if known["queue"] == "filter":
            body["verdict"] = self.random.choice(["keep"] * 4 + ["no_event"])
        send = tab.person.put if action == "draft" else tab.person.post
        response = send(f"/api/assignments/{known['id']}/{action}", body)
        if response.status_code in (204, 404):
            return "done" if response.status_code == 204 else "gone"
        reply = response.json()
        if response.status_code == 409:
            if reply["current"]:
                self.show(tab.person, reply["current"])
            return reply["code"]
        assert response.status_code == 200, reply
        if action == "submit":
            self.note_answer(tab, reply["id"], [] if "verdict" in body else events)
        elif action == "resume":
            self.show(tab.person, reply)
        known["revision"] = reply["revision"]
        return "stored"

    def note_answer(self, tab, annotation, events):
        pk = tab.assignment["id"]
        before, *_ = self.record.answers.get(pk, [None])
        if annotation != before:
            assert tab.answer == before, "it replaced an answer that its page had not seen"
            stored = Assignment.objects.get(pk=pk)
            seat = tab.person.user.username, tab.assignment["sentence"]["text"]
            assert stored.sentence.text == seat[1]
            if stored.queue == "annotate":
                assert seat not in self.record.saw_answers
                assert self.record.annotates or tab.person is not self.admin
                if seat in self.record.saw_suggestion:
                    assert (stored.assisted, stored.sentence.split) == (True, "train")
        self.record.answers[pk] = annotation, events, tab.assignment["schema_version"]
        tab.answer = annotation

    def end_leases(self):
        Assignment.objects.update(expires_at=timezone.now())

    def read_overruled(self):
        person = self.random.choice(self.people)
        for row in person.get(f"{person.base}/overruled").json():
            self.record.saw_answers.add((person.user.username, row["text"]))
