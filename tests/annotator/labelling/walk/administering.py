"""What an admin reads, imports, changes and restores."""

import json
from copy import deepcopy
from io import BytesIO
from zipfile import ZipFile

from django.core.management import call_command

from annotator.administration.backups import back_up
from annotator.administration.restore import restore
from annotator.corpus.models import Paragraph, Script, Sentence
from annotator.importing.films import Details
from annotator.importing.importer import Importer
from annotator.importing.label_import import import_labels
from annotator.labelling.models import Label, SuggestionSource
from annotator.labelling.suggestions import NewSuggestion, store_suggestions
from extraction.events import events_from_json
from tests.annotator.labelling.walk.world import World

TEXTS = [f"Mia {verb} Rex in room {n}." for n in range(20) for verb in ("hits", "sees")]

FILMS = {"barn": "train", "road": "train", "ship": "train", "pier": "dev", "mill": "test"}


class Administering(World):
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
