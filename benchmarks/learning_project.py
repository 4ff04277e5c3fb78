"""What the benchmarks of retraining and pre-annotation share: a project to fill and train."""

import time
from collections.abc import Iterable
from dataclasses import replace
from pathlib import Path
from tempfile import mkdtemp

from benchmarks.installation import Installation
from extraction.events import Sentence
from extraction.formats.native import write_sentences

SLUG = "learning"


class LearningProject:
    def __init__(self, served: Installation, dataset: Path) -> None:
        self.served = served
        served.run("project", "create", SLUG, "--schema", dataset / "schema.json")
        self.admin = served.person("admin", SLUG, "admin")

    def add(self, sentences: Iterable[Sentence], split: str = "train", *, labelled: bool) -> None:
        """Each split is one film, so that waiting sentences join the training film."""
        path = Path(mkdtemp(dir=self.served.folder), f"{split}.jsonl")
        write_sentences(path, (replace(sentence, document=split) for sentence in sentences))
        self.served.run("import", SLUG, path, "--accept-labels" if labelled else "--skip-screening")

    def retrain(self) -> None:
        self.admin.wait(self.admin.call("POST", f"{self.admin.project}/retrain"), every=1)
        self.wait_for_suggestions()

    def wait_for_suggestions(self) -> None:
        while job := self.admin.call("GET", f"{self.admin.project}/learning")["preannotation"]:
            self.admin.is_running(job)  # raises if it failed
            time.sleep(0.5)
