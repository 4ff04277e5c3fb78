"""Freeze the labels that a retrain learns from and is judged on, as a dataset folder."""

import json
from dataclasses import asdict, dataclass, field
from pathlib import Path

from annotator.corpus.models import Sentence as Row
from annotator.corpus.models import Split, Stage
from annotator.corpus.placing import text_digest
from annotator.labelling.accepted import Accepted, public_id
from annotator.labelling.models import Label
from annotator.learning.figures import hours_worked
from annotator.learning.held_out import held_out_texts, hold_out_scenes
from annotator.learning.models import ModelVersion
from annotator.learning.unlabelled import films_to_read
from annotator.projects.models import Project
from extraction.errors import InputError
from extraction.events import Sentence
from extraction.formats.native import read_sentences, write_sentences
from extraction.selection.replay import label_key, replay
from extraction.training.recipe import Recipe

ENOUGH_DEV_SENTENCES = 50
ENOUGH_DEV_EVENTS = 25
MOST_DEV = 2000  # more would slow every retrain, and sharpen no choice
NEGATIVE_SHARE = 0.5  # of the accepted labels, at most

ABOUT = "training.json"
EARLIER = "earlier.jsonl"  # what the models before learnt from, but has since changed or gone


@dataclass
class About:
    schema_version: int
    hours: float
    labels: int = 0
    held_out_scenes: bool = False
    started_from: int | None = None
    replayed: list[int] | None = None  # the lines of train.jsonl, from 0, in a quick retrain
    films_read: list[int] = field(default_factory=list)  # whose unlabelled text word2vec saw
    notes: list[str] = field(default_factory=list)

    @classmethod
    def load(cls, folder: Path) -> "About":
        return cls(**json.loads((folder / ABOUT).read_bytes()))


def learnt_from(folder: Path) -> list[Sentence]:
    """Every label that shaped the weights of the model whose labels lie in `folder`."""
    paths = (folder / name for name in ("train.jsonl", EARLIER))
    return [sentence for path in paths if path.exists() for sentence in read_sentences(path)]


def trainable(accepted: Accepted) -> dict[int, Sentence]:
    """The accepted labels that a model may learn from, by their sentence's row."""
    rows = {pk: each for chunk in accepted.chunks(Split.TRAIN) for pk, each in chunk.items()}
    barred = held_out_texts(accepted.project, (sentence.text for sentence in rows.values()))
    return {pk: sentence for pk, sentence in rows.items() if sentence.text not in barred}


def freeze(
    project: Project,
    folder: Path,
    recipe: Recipe,
    learnt: list[Sentence],
    *,
    start_from: ModelVersion | None,
) -> None:
    """`learnt` is what the live model learnt from, and `start_from` asks for a quick retrain."""
    about = About(project.schema_version, hours_worked(project))
    train, dev = _split(project, {sentence.text for sentence in learnt}, about)
    about.labels = len(train)
    train += _negatives(project, train, dev, about)
    folder.mkdir(parents=True)
    if start_from and (problem := _why_afresh(project, start_from, learnt, dev, recipe)):
        about.notes.append(f"{problem}, so training started afresh.")
    elif start_from:
        about.started_from = start_from.version
        about.films_read = start_from.report.get("films_read", [])
        about.replayed = replay(train, learnt, seed=len(train))
        today = set(map(label_key, train))
        write_sentences(folder / EARLIER, (s for s in learnt if label_key(s) not in today))
    if recipe.own_encoder and about.started_from is None:
        about.films_read = films_to_read(project)
    write_sentences(folder / "train.jsonl", train)
    write_sentences(folder / "dev.jsonl", dev)
    project.schema.save(folder / "schema.json")
    (folder / ABOUT).write_text(json.dumps(asdict(about)) + "\n")


def _split(project: Project, seen: set[str], about: About) -> tuple[list[Sentence], list[Sentence]]:
    accepted = Accepted(project)
    train = list(trainable(accepted).values())
    if repeated := len(accepted.ids[Split.TRAIN]) - len(train):
        about.notes.append(
            f"Labels left out because their text is also in a dev or test film: {repeated:,}."
        )
    if not any(sentence.events for sentence in train):
        raise InputError("None of the accepted sentences from training films has an event yet.")
    dev = list(accepted.sentences(Split.DEV))
    events = sum(len(sentence.events) for sentence in dev)
    if len(dev) >= ENOUGH_DEV_SENTENCES and events >= ENOUGH_DEV_EVENTS:
        return train, sorted(dev, key=lambda sentence: text_digest(sentence.text))[:MOST_DEV]
    texts = {sentence.text for sentence in hold_out_scenes(train, seen)}
    held = [sentence for sentence in train if sentence.text in texts]
    about.held_out_scenes = True
    about.notes.append(
        f"Dev films have too few labels ({len(dev):,}, with {events:,} events; they need "
        f"{ENOUGH_DEV_SENTENCES}, with {ENOUGH_DEV_EVENTS}), so some scenes of training films were "
        f"held out to score on ({len(held):,} sentences). A new film will score lower."
    )
    return [sentence for sentence in train if sentence.text not in texts], dev + held


def _negatives(
    project: Project, train: list[Sentence], dev: list[Sentence], about: About
) -> list[Sentence]:
    """Sentences that the filter found to have no event, from scenes that are not held out."""
    rows = Row.objects.live(project).filter(stage=Stage.NO_EVENT, split=Split.TRAIN)
    rows = rows.exclude(pk__in=Label.objects.filter(project=project).values("pk"))
    columns = rows.order_by("digest").values_list(
        "pk", "key", "film__document", "text", "scene__number"
    )
    drawn = list(columns[: int(NEGATIVE_SHARE * len(train))])
    texts = {s.text for s in (*train, *dev)} | held_out_texts(project, (row[3] for row in drawn))
    scenes = {(s.document, s.extra["scene"]) for s in dev if type(s.extra.get("scene")) is int}
    found = [
        Sentence(public_id(key, document, pk), document, text, (), {"verdict": "no_event"})
        for pk, key, document, text, scene in drawn
        if text not in texts and (document, scene) not in scenes
    ]
    if found:
        about.notes.append(f"“No event” verdicts of the filter used as examples: {len(found):,}.")
    return found


def _why_afresh(
    project: Project,
    model: ModelVersion,
    learnt: list[Sentence],
    dev: list[Sentence],
    recipe: Recipe,
) -> str:
    texts = {sentence.text for sentence in learnt}
    if model.schema_version != project.schema_version:
        return f"The schema has changed since version {model.version}"
    if not recipe.continues(model.report["model"], model.report["encoder"]):
        return f"Version {model.version} is another model, or has another encoder"
    moved = project.films.filter(pk__in=model.report.get("films_read", [])).exclude(
        split=Split.TRAIN
    )
    if any(s.text in texts for s in dev) or held_out_texts(project, texts) or moved.exists():
        return f"Version {model.version} learnt from text that is now held out"
    return ""
