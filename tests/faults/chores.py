"""What else goes on in the fault run: an admin's corrections and jobs, and someone's links."""

import json
import random
from functools import partial

from django.db import Error, connection
from urllib3 import encode_multipart_formdata

from tests.faults.people import Caller
from tests.services import until

BASE = "/api/projects/storm"
ROWS_PER_IMPORT = 1500


def patiently(query):
    """Run a query, waiting for the database to come back if need be."""

    def attempt():
        try:
            return [query()]
        except Error:
            connection.close()

    return until(attempt, 300)[0]


class Admin(Caller):
    def post(self, path, body=None, **headers):
        status, reply = self.call(f"{BASE}/{path}", body, **headers)
        assert status < 300, (path, reply)
        return reply

    def upload(self, path, **fields):
        body, kind = encode_multipart_formdata(fields)
        return self.post(path, body, **{"Content-Type": kind})

    def start_light_jobs(self, film):
        """Import a film, export, and read the same rows as a corrected export. Gives the import."""
        rows = "".join(
            json.dumps({"document": film, "text": f"Cloud {n} of {film} drifts.", "events": []})
            + "\n"
            for n in range(ROWS_PER_IMPORT)
        )
        job = self.upload("imports", files=(f"{film}.jsonl", rows))
        self.post("exports", {"format": "jsonl"})
        self.upload("corrections/uploads", files=(f"{film}.jsonl", rows))
        return job["id"]

    def start_model_job(self):
        """Retrain for one version in four, and import the newest model again for the others."""
        models = self.call(f"{BASE}/models", method="GET")[1]["models"]
        if len(models) % 4 == 0:
            return self.post("retrain")
        _, weights = self.call(f"{BASE}/models/{models[-1]['version']}/weights", method="GET")
        preview = self.upload("model-imports", file=("model.zip", weights))
        return self.post("model-imports/confirm", {"token": preview["token"]})

    def turn_on_llm(self):
        _, llm = self.call(f"{BASE}/llm", method="GET")
        choices = {"destination": llm["offered"], "token_cap": 10**9}
        assert self.call(f"{BASE}/llm", choices, method="PUT")[0] == 200


class Corrector(Caller):
    """Changes the type in many labels at once, or sends a few to audit, and undoes some of it."""

    def work(self, project, enough, seed):
        chance = random.Random(seed)
        fired = project.label_set.filter(source="agreed").exclude(events=[]).order_by("-at")
        while not enough.wait(1 + 4 * chance.random()):
            action, count = chance.choice([("change_type", 40), ("audit", 3)])
            latest = patiently(partial(list, fired.values_list("pk", flat=True)[:count]))
            use = {"position": 0, "type": "Exchange of Fire", "role": ""}
            uses = [{"sentence": pk, **use} for pk in latest]
            form = {"action": action, "uses": uses, "type": "Fight", "reason": "A test."}
            status, preview = self.call(f"{BASE}/corrections/preview", form)
            assert status == 200, preview
            if preview["labels"]:
                done = self.write("corrections", {**form, "revision": preview["revision"]})
                if done and chance.random() < 0.3:
                    self.write(f"corrections/{done['id']}/undo")
        connection.close()

    def write(self, path, form=None):
        """A retry of a write that did arrive is refused, as is one that an auditor overtook."""
        status, reply = self.call(f"{BASE}/{path}", form)
        assert status in (201, 409), reply
        if status == 201:
            self.ledger.corrections[reply["id"]] = reply["labels"]
            return reply


class Linker(Caller):
    """Confirms the scenes in the Link queue, and then goes on correcting those answers."""

    def work(self, enough, seed):
        chance, seen = random.Random(seed), []
        while not enough.wait(2 * chance.random()):
            status, held = self.call(f"{BASE}/links/hold", {})
            assert status == 200, held
            seen += held
            scene = held[0] if held else chance.choice(seen)
            body = {"sentences": scene["sentences"], "key": f"{chance.getrandbits(64):x}"}
            for _ in range(chance.choice([1, 2])):
                status, reply = self.call(f"{BASE}/links/{scene['id']}/confirm", body)
                assert status == 200, reply
            self.ledger.links[scene["id"]] += 1
