"""The concordance, and corrections of accepted labels."""

import json
from collections import Counter

from django.core.files.uploadedfile import SimpleUploadedFile

from annotator.corpus.models import Sentence
from annotator.labelling.accepted import public_id
from annotator.labelling.models import Annotation, Assignment, Label
from annotator.projects.versions import Translator
from extraction.events import events_from_json
from tests.annotator.labelling.walk.world import World

CORRECTIONS = [
    {"action": "change_type", "type": "Death"},
    {"action": "change_roles", "roles": {"Attacker": "Victim", "Victim": "Attacker"}},
    {"action": "remove_event"},
    {"action": "audit"},
    {"action": "edit"},
]


class Correcting(World):
    def read_concordance(self):
        """It agrees with the labels that are not sealed, as does the list."""
        word = self.random.choice(["hit", "see"])
        while (found := self.ask("get", f"words?q={word}").json())["unread"]:
            pass
        self.saw(use["text"] for use in found["uses"])
        expected = Counter()
        for pk, (text, stage, events) in self.labels().items():
            if stage in ("accepted", "audit") and text.startswith(f"Mia {word}"):
                expected.update([(pk, event.type) for event in events] or [(pk, "")])
        assert Counter((use["id"], use["type"]) for use in found["uses"]) == expected
        for listed in self.ask("get", "words/inconsistent?kind=unmarked").json()["words"]:
            assert listed["trigger"] != word or listed["readings"] == found["readings"]
        return word, found["uses"]

    def preview_correction(self):
        word, uses = self.read_concordance()
        if not uses:
            return
        use, action = self.random.choice(uses), self.random.choice(CORRECTIONS)
        if action["action"] == "edit":
            response = self.ask("get", f"sentences/{use['id']}/label", allowed=(200, 409))
            seen = {"label_revision": response.json().get("revision", "none")}
            selection = {"sentence": use["id"], "events": self.events(self.names()), **seen}
        elif self.random.random() < 0.3:
            selection = {"matching": {"q": word}}
        else:
            selection = {"uses": [{"sentence": use["id"], **use}]}
        self.preview({**action, **selection})

    def preview(self, body):
        changes, page, pages = [], 0, 1
        while (page := page + 1) <= pages:
            shown = self.ask("post", "corrections/preview", {**body, "page": page}).json()
            changes, pages = changes + shown["changes"], shown["pages"]
        self.saw(change["text"] for change in changes)
        self.previews.append(({**body, "revision": shown["revision"], "reason": "Why."}, changes))

    def import_corrections(self):
        rows = [
            {"id": public_id(s.key, s.film.document, s.pk), "document": s.film.document}
            | {"text": s.text, "events": self.events(self.names())}
            for s in Sentence.objects.live(self.project).exclude(label=None).order_by("pk")[:3]
        ]
        if rows:
            file = SimpleUploadedFile("rows.jsonl", "\n".join(map(json.dumps, rows)).encode())
            url = f"{self.admin.base}/corrections/uploads"
            job = self.admin.post(url, {"files": file}, format="multipart").json()["id"]
            if all(done.state == "done" for done in self.run_jobs()):  # an id may come twice
                self.preview({"action": "import", "upload": job})
                self.apply_correction()

    def apply_correction(self):
        """It does exactly what its preview showed, however old that is, or nothing at all."""
        if not self.previews:
            return
        body, changes = self.previews.pop(self.random.choice([-1, -1, 0]))
        before = self.labels()
        expected = dict(before)
        response = self.ask("post", "corrections", body, allowed=(201, 400, 404, 409))
        self.tally["apply_correction", response.status_code] += 1
        for change in changes if response.status_code == 201 else ():
            text, stage, events = before[change["id"]]
            assert (stage, events) == ("accepted", events_from_json(change["before"]))
            if change["after"] is None:
                expected[change["id"]] = text, "audit", events
            else:
                expected[change["id"]] = text, stage, events_from_json(change["after"])
        assert self.labels() == expected
        self.note_corrected(before)

    def undo_correction(self):
        """It brings back the label that was replaced, and only where no answer came since."""
        if not (correction := self.any_of(self.project.corrections.filter(undoes=None))):
            return
        before, todays = self.labels(), Translator(self.project).events
        response = self.ask("post", f"corrections/{correction.pk}/undo", allowed=(201, 409))
        self.tally["undo_correction", response.status_code] += 1
        for pk, (_, stage, events) in self.labels().items():
            if events != before[pk][2]:
                past = correction.labels.get(sentence=pk).replaced
                assert (stage, events) == ("accepted", todays(past.events, past.schema_version))
                assert self.record.corrected[pk][0] >= self.last_decision(pk)
        self.note_corrected(before)

    def last_decision(self, sentence):
        audits = Assignment.objects.filter(sentence=sentence, queue="audit", state="submitted")
        return max(audits.values_list("answer", flat=True), default=0)

    def note_corrected(self, before):
        latest = Annotation.objects.order_by("pk").values_list("pk", flat=True).last() or 0
        for pk, (*_, events) in self.labels().items():
            if events != before[pk][2]:
                self.record.corrected[pk] = latest, Label.objects.get(pk=pk)

    def switch_annotating(self):
        """While the admin never annotates, any search or count may tell them any answer."""
        if not self.record.annotates:
            answers = Annotation.objects.exclude(assignment__queue="filter")
            self.saw(answers.values_list("assignment__sentence__text", flat=True))
            self.saw(Label.objects.values_list("sentence__text", flat=True))
        self.record.annotates = not self.record.annotates
        self.ask("delete" if self.record.annotates else "put", "never-annotate")
