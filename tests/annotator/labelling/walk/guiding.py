"""Precedents, flags with their replies, and changes of the guidelines."""

from contextlib import suppress

from annotator.core.errors import ConflictError
from annotator.corpus.models import Sentence
from annotator.labelling.guidance.precedents import make_precedent
from annotator.labelling.models import Assignment, Flag
from extraction.events import events_from_json
from tests.annotator.labelling.walk.world import SPANS, World


class Guiding(World):
    def see_precedents(self, person, shown, in_hand):
        """Each is from train, is not in the person's hands, and has its label as it is now."""
        labels, texts = self.labels(), {each["text"] for each in shown}
        assert not Sentence.objects.filter(text__in=texts).exclude(split="train").exists()
        assert not texts & in_hand
        for each in (each for each in shown if each["id"] in labels):
            _, stage, events = labels[each["id"]]
            assert stage in ("accepted", "audit") and events == events_from_json(each["events"])
        self.record.saw_answers |= {(person.user.username, text) for text in texts}

    def texts_held(self, person):
        held = Assignment.objects.filter(user=person.user, state="leased")
        return set(held.values_list("sentence__text", flat=True))

    def search_precedents(self):
        person, word = self.random.choice(self.people), self.random.choice(["", "hit", "saw"])
        in_hand = self.texts_held(person)
        shown = person.get(f"{person.base}/precedents?q={word}").json()["precedents"]
        self.tally["search_precedents", bool(shown)] += 1
        self.see_precedents(person, shown, in_hand)

    def ask_for_precedents(self):
        if not (tab := self.open_tab() if self.random.random() < 0.7 else self.recent_tab()):
            return
        in_hand = self.texts_held(tab.person)
        trigger = dict(zip(("start", "end"), SPANS["trigger"], strict=True))
        response = tab.person.post(f"/api/assignments/{tab.assignment['id']}/precedents", trigger)
        shown = response.json().get("precedents", [])
        self.tally["ask_for_precedents", bool(shown)] += 1
        self.see_precedents(tab.person, shown, in_hand)
        if shown:
            stored = Assignment.objects.get(pk=tab.assignment["id"])
            assert stored.sentence.split == "train"
            if stored.queue == "annotate":
                self.record.saw_suggestion.add((tab.person.user.username, stored.sentence.text))

    def flag_and_reply(self):
        if not (tab := self.recent_tab()):
            return
        raised = tab.person.post(f"/api/assignments/{tab.assignment['id']}/flag", {"comment": "?"})
        if raised.status_code == 201 and tab.person is not self.admin:
            flag = Flag.objects.get(pk=raised.json()["id"])
            if self.random.random() < 0.5:
                self.ask("post", f"sentences/{flag.sentence_id}/reveal", allowed=(204, 404))
            body = {"text": f"Reply {self.random.random()}", "resolve": self.random.random() < 0.5}
            sent = self.ask("post", f"flags/{flag.pk}/replies", body, allowed=(204, 409))
            if sent.status_code == 204:
                self.saw([flag.sentence.text])

    def read_replies(self):
        """Listing shows no new reply, and reading one is as good as seeing the answer."""
        for person in self.people:
            for row in person.get(f"{person.base}/questions").json()["questions"]:
                seat = person.user.username, row["text"]
                assert not row["replies"] or seat in self.record.saw_answers
                if row["unread"]:
                    body = {"give_up_slot": self.random.random() < 0.5}
                    read = person.post(f"{person.base}/questions/{row['id']}/read", body)
                    self.tally["read_replies", read.status_code] += 1
                    if read.status_code == 200:
                        self.record.saw_answers.add(seat)

    def make_precedent(self):
        """From an accepted label, or from an answer that was settled outside the queues."""
        live = Sentence.objects.live(self.project)
        accepted = live.filter(stage="accepted") if self.random.random() < 0.7 else live.none()
        if sentence := self.any_of(accepted) or self.any_of(live):
            by = self.project.members.get(user=self.admin.user)
            with suppress(ConflictError):
                events = events_from_json(self.events(self.names()))
                make_precedent(sentence.pk, "Hits and sees.", by=by, events=events)
                self.saw([sentence.text])

    def change_guidelines(self):
        saved = self.ask("patch", "", {"guidelines": f"Rule {self.random.random()}."}).json()
        recheck = {"action": "recheck", "type": self.names()[0]}
        self.preview({**recheck, "guidelines_version": saved["guidelines_version"]})
