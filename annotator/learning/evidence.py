"""What a retrain learns from besides accepted labels: machines' labels and unlabelled text.

All of it comes from training films. It is frozen with the job, and not kept among a model's labels,
which admins download: machines' labels are suggestions, and nobody may see those unrecorded.
"""

import json
import random
from collections.abc import Sequence
from dataclasses import dataclass, replace
from pathlib import Path

from annotator.corpus.models import Split, Stage
from annotator.labelling.models import Assignment, Queue, State, Verdict
from annotator.learning.llm.teaching import llm_teaching
from annotator.learning.unlabelled import unlabelled_text
from annotator.projects.models import Project
from extraction.events import Sentence
from extraction.formats.native import read_sentences, write_sentences
from extraction.training.teaching import Teaching

CHOICE = 5  # the teacher chooses among this many times the texts that it has time for
INDEX = "evidence.json"


@dataclass(frozen=True)
class Evidence:
    teaching: Sequence[Teaching] = ()
    unlabelled: Sequence[str] = ()  # for a teacher to label
    with_event: Sequence[str] = ()  # those of them that the filter kept

    @property
    def texts(self) -> set[str]:
        return {*self.unlabelled, *(s.text for each in self.teaching for s in each.sentences)}

    def save(self, folder: Path) -> None:
        folder.mkdir(parents=True, exist_ok=True)
        for each in self.teaching:
            write_sentences(folder / f"{each.source}.jsonl", each.sentences)
        taught = [[each.source, each.passes, each.covers] for each in self.teaching]
        (folder / INDEX).write_text(json.dumps([taught, self.unlabelled, self.with_event]))

    @classmethod
    def load(cls, folder: Path) -> "Evidence":
        taught, unlabelled, with_event = json.loads((folder / INDEX).read_bytes())
        teaching = [
            Teaching(source, list(read_sentences(folder / f"{source}.jsonl")), passes, covers)
            for source, passes, covers in taught
        ]
        return cls(teaching, unlabelled, with_event)


def gather_evidence(project: Project, dev: Sequence[Sentence], for_teacher: int) -> Evidence:
    """`for_teacher` is how many texts a teacher has time to label; 0 if there is to be none."""
    offered = llm_teaching(project)
    if not offered and not for_teacher:
        return Evidence()
    # Where the filter has ruled an event out, no machine overrules it.
    ruled_out = (Stage.NO_EVENT, Stage.UNUSABLE)
    allowed = dict.fromkeys(unlabelled_text(project, dev, without=ruled_out))
    teaching = [
        replace(each, sentences=own)
        for each in offered
        if (own := [sentence for sentence in each.sentences if sentence.text in allowed])
    ]
    draw = random.Random(len(allowed))
    kept = sorted(text for text in _kept_by_filter(project) if text in allowed)
    kept = draw.sample(kept, min(len(kept), for_teacher))
    others = draw.sample(list(allowed), min(len(allowed), CHOICE * for_teacher))
    return Evidence(teaching, list(dict.fromkeys([*kept, *others])), kept)


def _kept_by_filter(project: Project) -> set[str]:
    verdicts = Assignment.objects.filter(
        project=project,
        state=State.SUBMITTED,
        queue=Queue.FILTER,
        answer__verdict=Verdict.KEEP,
        sentence__split=Split.TRAIN,
        sentence__label__isnull=True,
    )
    return set(verdicts.values_list("sentence__text", flat=True))
