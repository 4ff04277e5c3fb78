"""Freeze the labels that a retrain learns from and is scored on, as a dataset folder."""

import json
from collections.abc import Iterable, Sequence
from dataclasses import asdict, dataclass, field, fields
from pathlib import Path

from annotator.corpus.models import Sentence as Row
from annotator.corpus.models import Split, Stage
from annotator.corpus.splits import held_out_texts
from annotator.labelling.accepted import Accepted, public_id
from annotator.labelling.models import Label
from annotator.learning.dev_set import (
    ENOUGH_DEV_EVENTS,
    ENOUGH_DEV_SENTENCES,
    dev_labels,
    is_enough,
)
from annotator.learning.figures import hours_worked
from annotator.learning.held_out import hold_out_scenes, scenes_in
from annotator.learning.models import ModelVersion
from annotator.learning.state import accepted_labels
from annotator.learning.unlabelled import unlabelled_text
from annotator.projects.models import Project
from extraction.errors import InputError
from extraction.events import Sentence
from extraction.formats.native import read_sentences, write_sentences
from extraction.selection.replay import label_key, replay
from extraction.training.examples import encoder_texts
from extraction.training.recipe import Recipe

MOST_DEV = 2000  # more would slow every retrain, and sharpen no choice
NEGATIVE_SHARE = 0.5  # of the accepted labels, at most

INFO = "training.json"
EARLIER = "earlier.jsonl"  # what the models before learnt from, but has since changed or gone
UNLABELLED = "unlabelled.json"  # other text that shaped a model: its encoder's, or machine-labelled


@dataclass
class DatasetInfo:
    """How a frozen dataset was made. It is stored beside the labels."""

    schema_version: int
    hours: float
    accepted: int | None = None  # `accepted_labels` at the time; version 0.1 did not record it
    labels: int = 0  # that the model learns from
    held_out_scenes: bool = False
    started_from: int | None = None
    replayed: list[int] | None = None  # the lines of train.jsonl, from 0, in a quick retrain
    notes: list[str] = field(default_factory=list)

    @classmethod
    def load(cls, folder: Path) -> "DatasetInfo":
        stored = json.loads((folder / INFO).read_bytes())
        return cls(**{f.name: stored[f.name] for f in fields(cls) if f.name in stored})


def learnt_from(folder: Path) -> list[Sentence]:
    """Every label that shaped the weights of the model whose labels lie in `folder`."""
    paths = (folder / name for name in ("train.jsonl", EARLIER))
    return [sentence for path in paths if path.exists() for sentence in read_sentences(path)]


def unlabelled_in(folder: Path) -> list[str]:
    """The texts without an accepted label that the model may have learnt from."""
    path = folder / UNLABELLED
    return list(json.loads(path.read_bytes())) if path.exists() else []


def add_unlabelled(folder: Path, texts: Iterable[str]) -> None:
    if every := list(dict.fromkeys([*unlabelled_in(folder), *texts])):
        (folder / UNLABELLED).write_text(json.dumps(every) + "\n")


def trainable(accepted: Accepted) -> dict[int, Sentence]:
    """The accepted labels that a model may learn from, by their sentence's row."""
    rows = {pk: each for chunk in accepted.chunks(Split.TRAIN) for pk, each in chunk.items()}
    held_out = held_out_texts(accepted.project, (sentence.text for sentence in rows.values()))
    return {pk: sentence for pk, sentence in rows.items() if sentence.text not in held_out}


def freeze(
    project: Project,
    folder: Path,
    recipe: Recipe,
    learnt: list[Sentence],
    *,
    start_from: ModelVersion | None,
    unlabelled: Sequence[str] = (),
) -> None:
    """Write the dataset into `folder`. `start_from` asks for a quick retrain from that model.

    `learnt` and `unlabelled` are the labels and the other text that the live model was trained on.
    """
    info = DatasetInfo(project.schema_version, hours_worked(project), accepted_labels(project))
    train, dev = _split(project, {sentence.text for sentence in learnt}, info)
    info.labels = len(train)
    train += _negatives(project, train, dev, info)
    folder.mkdir(parents=True)
    seen = {*unlabelled, *(sentence.text for sentence in learnt)}
    if start_from and (problem := _why_afresh(project, start_from, seen, dev, recipe)):
        info.notes.append(f"{problem}, so training started afresh.")
    elif start_from:
        info.started_from = start_from.version
        info.replayed = replay(train, learnt, seed=len(train))
        today = set(map(label_key, train))
        write_sentences(folder / EARLIER, (s for s in learnt if label_key(s) not in today))
    if info.started_from is not None:
        add_unlabelled(folder, unlabelled)
    elif recipe.own_encoder:
        add_unlabelled(folder, encoder_texts(train, dev, unlabelled_text(project, dev)))
    write_sentences(folder / "train.jsonl", train)
    write_sentences(folder / "dev.jsonl", dev)
    project.schema.save(folder / "schema.json")
    (folder / INFO).write_text(json.dumps(asdict(info)) + "\n")


def _split(
    project: Project, seen: set[str], info: DatasetInfo
) -> tuple[list[Sentence], list[Sentence]]:
    accepted = Accepted(project)
    train = list(trainable(accepted).values())
    if repeated := len(accepted.ids[Split.TRAIN]) - len(train):
        info.notes.append(
            f"Labels left out because their text is also in a dev or test film: {repeated:,}."
        )
    if not any(sentence.events for sentence in train):
        raise InputError("None of the accepted sentences from training films has an event yet.")
    dev = dev_labels(project, MOST_DEV)
    if is_enough(dev):
        return train, dev
    events = sum(len(sentence.events) for sentence in dev)
    texts = {sentence.text for sentence in hold_out_scenes(train, seen)}
    held = [sentence for sentence in train if sentence.text in texts]
    info.held_out_scenes = True
    info.notes.append(
        f"Dev films have too few labels ({len(dev):,}, with {events:,} events; they need "
        f"{ENOUGH_DEV_SENTENCES}, with {ENOUGH_DEV_EVENTS}), so some scenes of training films were "
        f"held out to score on ({len(held):,} sentences). A new film will score lower."
    )
    return [sentence for sentence in train if sentence.text not in texts], dev + held


def _negatives(
    project: Project, train: list[Sentence], dev: list[Sentence], info: DatasetInfo
) -> list[Sentence]:
    """Sentences that the filter found to have no event, from scenes that are not held out."""
    rows = Row.objects.live(project).filter(stage=Stage.NO_EVENT, split=Split.TRAIN)
    rows = rows.exclude(pk__in=Label.objects.filter(project=project).values("pk"))
    columns = rows.order_by("digest").values_list(
        "pk", "key", "film__document", "text", "scene__number"
    )
    drawn = list(columns[: int(NEGATIVE_SHARE * len(train))])
    texts = {s.text for s in (*train, *dev)} | held_out_texts(project, (row[3] for row in drawn))
    scenes = scenes_in(dev)
    found = [
        Sentence(public_id(key, document, pk), document, text, (), {"verdict": "no_event"})
        for pk, key, document, text, scene in drawn
        if text not in texts and (document, scene) not in scenes
    ]
    if found:
        info.notes.append(f"“No event” verdicts of the filter used as examples: {len(found):,}.")
    return found


def _why_afresh(
    project: Project,
    model: ModelVersion,
    seen: set[str],
    dev: list[Sentence],
    recipe: Recipe,
) -> str:
    """Why training cannot continue from `model`, which has `seen` these texts; or nothing."""
    if model.imported_from:
        return f"Version {model.version} was imported, and its training text is unknown"
    if model.schema_version != project.schema_version:
        return f"The schema has changed since version {model.version}"
    if not recipe.continues(model.report["model"], model.report["encoder"]):
        return f"Version {model.version} is another model, or has another encoder"
    if model.report.get("films_read"):  # version 0.1 recorded the films, but not their text
        return f"Version {model.version} may have learnt from text that is now held out"
    if any(sentence.text in seen for sentence in dev) or held_out_texts(project, seen):
        return f"Version {model.version} learnt from text that is now held out"
    return ""
