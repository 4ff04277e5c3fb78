"""Whatever four people and an admin's jobs do, in whatever order, the protocol's promises hold.

A seeded walk draws actions by weight. It keeps its own record of what each person was shown and
told, from the API's replies alone, and holds the database against that record.
"""

import json
import random
from collections import Counter, defaultdict
from contextlib import suppress
from copy import deepcopy
from dataclasses import dataclass, field
from io import BytesIO
from types import SimpleNamespace
from zipfile import ZipFile

import pytest
from django.core.files.uploadedfile import SimpleUploadedFile
from django.core.management import call_command
from django.utils import timezone

from annotator.administration.backups import back_up
from annotator.administration.restore import restore
from annotator.core.errors import ConflictError
from annotator.corpus.models import Paragraph, Script, Sentence
from annotator.importing.films import Details
from annotator.importing.importer import Importer
from annotator.importing.label_import import import_labels
from annotator.labelling.accepted import public_id
from annotator.labelling.guidance.precedents import make_precedent
from annotator.labelling.models import Annotation, Assignment, Flag, Label, SuggestionSource
from annotator.labelling.slots import holders
from annotator.labelling.suggestions import NewSuggestion, store_suggestions
from annotator.learning.training_data import freeze, learnt_from, unlabelled_in
from annotator.projects.models import Project
from annotator.projects.versions import Translator
from extraction.errors import InputError
from extraction.events import events_from_json
from extraction.training.recipe import Recipe
from tests.annotator.counts import assert_counts_agree
from tests.annotator.labelling import steering_walk

STEPS = 500
TEXTS = [f"Mia {verb} Rex in room {n}." for n in range(20) for verb in ("hits", "sees")]
FILMS = {"barn": "train", "road": "train", "ship": "train", "pier": "dev", "mill": "test"}
SPANS = {"trigger": (4, 8), "Attacker": (0, 3), "Victim": (9, 12)}
CORRECTIONS = [
    {"action": "change_type", "type": "Death"},
    {"action": "change_roles", "roles": {"Attacker": "Victim", "Victim": "Attacker"}},
    {"action": "remove_event"},
    {"action": "audit"},
    {"action": "edit"},
]

WEIGHTS = {
    "work": 30,
    "open_tab": 8,
    "write_in_old_tab": 20,
    "end_leases": 3,
    "send_back": 4,
    "read_history": 4,
    "read_film": 0.5,
    "read_overruled": 1,
    "download": 0.7,
    "suggest": 2,
    "import_script": 3,
    "import_labels": 2,
    "archive": 2,
    "correct_script": 2,
    "change_schema": 1,
    "switch_filter": 1,
    "read_concordance": 1.5,
    "preview_correction": 4,
    "apply_correction": 3,
    "import_corrections": 0.4,
    "undo_correction": 2,
    "switch_annotating": 0.6,
    "make_precedent": 2,
    "search_precedents": 1,
    "ask_for_precedents": 5,
    "flag_and_reply": 2,
    "read_replies": 2,
    "change_guidelines": 0.7,
}


@dataclass
class Tab:
    """One page's copy of an assignment, which goes stale when another page writes."""

    person: object
    assignment: dict
    names: tuple  # the event type and its roles, as the page knows them
    answer: int | None  # the annotation that it has seen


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


class Walk(steering_walk.Steering):
    def __init__(self, seed, people, folder, run_jobs):
        random.seed(seed)  # the queue's order and the audits' draw
        self.random, self.folder, self.run_jobs = random.Random(seed), folder, run_jobs
        self.people, self.admin = people, people[0]
        self.previews = []
        self.tabs, self.record, self.tally = [], Record(), Counter()
        self.ask("patch", "", {"filter_hits": False, "audit_share": 0.3, "sample_share": 0.5})
        for _ in range(3):
            self.import_script()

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

    # What annotators do.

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

    def recent_tab(self):
        return self.random.choice(self.tabs[-8:] or [None])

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

    # What the admin does.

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

    def send_back(self):
        if sentence := self.any_of(Sentence.objects.live(self.project).exclude(stage="unmatched")):
            self.ask("post", "sentences/send-back", {"sentences": [sentence.pk]})

    def read_history(self):
        mine = [tab.assignment["sentence"]["id"] for tab in self.tabs if tab.person is self.admin]
        live = Sentence.objects.live(self.project)
        if sentence := self.any_of(live.filter(pk__in=mine[-3:])) or self.any_of(live):
            shown = self.ask("get", f"sentences/{sentence.pk}").json()
            others = [entry for entry in shown["entries"] if entry["person"] != "admin"]
            if shown["label"] is not None or any("events" in entry for entry in others):
                self.record.saw_answers.add(("admin", sentence.text))
            if shown["suggestion"] is not None or any("suggestion" in entry for entry in others):
                self.record.saw_suggestion.add(("admin", sentence.text))

    def read_film(self):
        film = self.any_of(self.project.films)
        if self.random.random() < 0.5:
            self.ask("post", f"films/{film.pk}/suggestions", allowed=(204, 404))
        for line in self.ask("get", f"films/{film.pk}", allowed=(200, 404)).json().get("lines", ()):
            for piece in line["pieces"]:
                seen = self.record.saw_suggestion if piece["suggested"] else self.record.saw_answers
                if piece["events"]:
                    seen.add(("admin", piece["text"]))

    def download(self):
        job = self.ask("post", "exports", {"format": "jsonl"}).json()["id"]
        self.run_jobs()
        content = b"".join(self.ask("get", f"downloads/{job}").streaming_content)
        with ZipFile(BytesIO(content)) as archive:
            for name in archive.namelist():
                for line in archive.read(name).splitlines() if name.endswith(".jsonl") else ():
                    self.record.saw_answers.add(("admin", json.loads(line)["text"]))

    def saw(self, texts):
        self.record.saw_answers |= {("admin", text) for text in texts}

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

    def labels(self):
        events, live = Translator(self.project).events, Label.objects.live(self.project)
        return {
            row.pk: (row.sentence.text, row.sentence.stage, events(row.events, row.schema_version))
            for row in live.select_related("sentence")
        }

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

    def suggest(self):
        project, live = self.project, list(Sentence.objects.live(self.project).order_by("pk"))
        found = [
            NewSuggestion(sentence, events_from_json(self.events(self.names())))
            for sentence in self.random.sample(live, min(len(live), 6))
        ]
        version = project.schema_version
        store_suggestions(project, found, SuggestionSource.MODEL, schema_version=version)

    def import_script(self):
        """Films share some texts, and a film that is here already gets another draft."""
        document = self.random.choice(list(FILMS))
        lines = [f"INT. ROOM {n} - DAY\n\n{text}" for n, text in enumerate(self.some_texts(7))]
        path = self.folder / f"{document}.fountain"
        path.write_text("\n\n".join(lines))
        details, reports = Details(split=FILMS[document]), []
        skip = self.random.random() < 0.3
        importer = Importer(self.project, by=None, details=details, skip_screening=skip)
        importer.run([path], reports.append)
        assert reports[0].outcome == "imported", reports[0].message

    def some_texts(self, count):
        return self.random.sample(TEXTS, count)

    def import_labels(self):
        document = self.random.choice([*FILMS, "dataset"])
        rows = [
            {
                "id": text[4:],
                "document": document,
                "text": text,
                "events": self.events(self.names()),
            }
            for text in self.some_texts(2)
        ]
        path = self.folder / self.random.choice(["rows.jsonl", "train.jsonl", "test.jsonl"])
        path.write_text("".join(f"{json.dumps(row)}\n" for row in rows))
        by_people = list(Label.objects.exclude(source="imported").order_by("pk").values())
        import_labels(self.project, [path], accept=self.random.random() < 0.7)
        assert list(Label.objects.exclude(source="imported").order_by("pk").values()) == by_people

    def archive(self):
        archived = self.any_of(Script.objects.filter(visibility=2))
        script = archived or self.any_of(Script.objects)
        self.ask("patch", f"scripts/{script.pk}", {"archived": not archived})

    def correct_script(self):
        paragraph = self.any_of(Paragraph.objects.exclude(kind="heading"))
        kind = "dialogue" if paragraph.kind == "action" else "action"
        path = f"scripts/{paragraph.script_id}/paragraphs/{paragraph.pk}"
        response = self.ask("patch", path, {"kind": kind}, allowed=(200, 204, 409))
        self.tally["correct_script", response.status_code < 300] += 1

    def change_schema(self):
        name, roles = self.names()
        other = {"Fight": "Brawl", "Brawl": "Fight"}[name]
        fewer_or_more = ["Attacker"] if "Victim" in roles else ["Attacker", "Victim"]
        edits = [
            {"action": "rename_type", "name": name, "to": other},
            {"action": "set_roles", "name": name, "roles": fewer_or_more},
        ]
        self.ask("post", "schema/changes", self.random.choice(edits))

    def switch_filter(self):
        self.ask("patch", "", {"filter_hits": not self.project.filter_hits})

    def back_up(self):
        back_up(self.folder / "backup.zip")
        self.backed_up = deepcopy(self.record)

    def restore(self):
        """Open pages outlive it, and go on sending what they hold."""
        call_command("flush", interactive=False, verbosity=0)
        restore(self.folder / "backup.zip")
        self.record = self.backed_up
        version = self.project.schema_version
        self.tabs = [tab for tab in self.tabs if tab.assignment["schema_version"] <= version]

    # The promises.

    def check_answers(self):
        """Every acknowledged answer stands whole, and nothing else counts as an answer."""
        names = Translator(self.project)
        submitted = Assignment.objects.filter(state="submitted").select_related("answer")
        assert {
            a.pk: (a.answer_id, set(names.events(a.answer.events, a.answer.schema_version)))
            for a in submitted
        } == {
            pk: (annotation, set(names.events(events, version)))
            for pk, (annotation, events, version) in self.record.answers.items()
        }
        rounds = defaultdict(lambda: defaultdict(list))
        for assignment in submitted.order_by("answer_id"):
            rounds[assignment.sentence_id, assignment.round][assignment.queue].append(assignment)
        for sentence in Sentence.objects.select_related("label"):
            self.check_round(sentence, rounds[sentence.pk, sentence.round], names)

    def check_round(self, sentence, answers, names):
        def said(stored):
            return set(names.events(stored.events, stored.schema_version))

        blind, third = answers["annotate"], answers["adjudicate"]
        if sentence.stage in ("filter", "annotate", "adjudicate", "audit"):
            assert sentence.taken == len(holders(sentence))
        assert len({a.user_id for a in blind + third}) == len(blind + third) <= 3
        assert sum(a.assisted for a in blind) <= (sentence.split == "train")
        if len(blind) == 1:
            assert (sentence.stage, third) == ("annotate", [])
        elif blind and sentence.stage != "adjudicate":
            assert sentence.stage in ("accepted", "audit")
            answer = (blind + third + answers["audit"])[-1].answer
            latest_then, corrected = self.record.corrected.get(sentence.pk, (0, None))
            assert said(sentence.label) == said(answer if answer.pk > latest_then else corrected)
            assert third or said(blind[0].answer) == said(blind[1].answer)

    def check_training(self, step):
        """Nothing leaves dev or test, and no text of theirs is trained on."""
        splits = dict(Sentence.objects.values_list("pk", "split"))
        assert all(splits.get(pk) != "train" for pk in self.record.held_out)
        self.record.held_out |= {pk for pk, split in splits.items() if split != "train"}
        held_out = Sentence.objects.exclude(split="train").values_list("text", flat=True)
        folder = self.folder / f"labels-{step}"
        with suppress(InputError):  # there is nothing to learn from yet
            freeze(self.project, folder, Recipe(), [], start_from=None)
            learnt = {row.text for row in learnt_from(folder)} | set(unlabelled_in(folder))
            assert not learnt & set(held_out)
            self.tally["train", bool(learnt)] += 1


def walk(seed, people, folder, run_jobs, steps=STEPS, weights=WEIGHTS):
    world = Walk(seed, people, folder, run_jobs)
    backup_at = world.random.randrange(steps // 4, steps // 2)
    fixed = {backup_at: "back_up", backup_at + 40: "restore"}
    for step in range(steps):
        action = fixed.get(step) or world.random.choices(list(weights), weights.values())[0]
        print(step, action)  # shown if the test fails
        latest = max(Assignment.objects.values_list("pk", flat=True), default=0)
        getattr(world, action)()
        world.check_priorities(latest)
        world.check_answers()
        if step % 25 == 24:
            world.run_jobs()
            world.check_training(step)
            assert_counts_agree(world.project)
    return world.tally


@pytest.mark.django_db(transaction=True, reset_sequences=True)
@pytest.mark.parametrize("seed", [1, 2])
def test_the_promises_hold_in_any_order(
    seed, admin, ann, bo, cy, tmp_path, run_jobs, settings, monkeypatch
):
    # The ids that follow a restore come from the time, and they decide which lane is due.
    monkeypatch.setattr("annotator.administration.restore.time", SimpleNamespace(time=lambda: 2e9))
    settings.MEDIA_ROOT = tmp_path / "files"
    tally = walk(seed, [admin, ann, bo, cy], tmp_path, run_jobs)
    print(sorted(tally.items(), key=str), Counter(Label.objects.values_list("source", flat=True)))
    reached = [("submit", "stale"), ("correct", "stored"), ("correct", "too_late"), ("train", True)]
    reached += [("apply_correction", 201), ("apply_correction", 409), ("undo_correction", 201)]
    assert all(tally[outcome] for outcome in reached), tally


@pytest.mark.django_db(transaction=True, reset_sequences=True)
def test_they_hold_while_an_admin_steers(
    admin, ann, bo, cy, tmp_path, run_jobs, settings, monkeypatch
):
    monkeypatch.setattr("annotator.administration.restore.time", SimpleNamespace(time=lambda: 2e9))
    settings.MEDIA_ROOT = tmp_path / "files"
    weights = steering_walk.WEIGHTS | WEIGHTS
    tally = walk(3, [admin, ann, bo, cy], tmp_path, run_jobs, 120, weights)
    print(sorted(tally.items(), key=str), Counter(Label.objects.values_list("source", flat=True)))
    assert tally["answer_pilot", True] and tally["settle_pilot", True], tally
