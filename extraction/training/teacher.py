"""Train a stronger model, and let it label unlabelled text for a faster one."""

import random
from collections.abc import Collection, Sequence
from hashlib import sha256
from pathlib import Path
from tempfile import TemporaryDirectory

from extraction.events import Sentence, without_confidence
from extraction.formats.native import read_sentences, write_sentences
from extraction.prediction.model import Model
from extraction.prediction.predictor import Predictor
from extraction.progress import Progress, between, silently
from extraction.schema import Schema
from extraction.screening.screen import Screen
from extraction.training.course import STUDENT_PASSES
from extraction.training.recipe import Recipe
from extraction.training.teaching import Teaching
from extraction.training.train import train

SOURCE = "teacher"
PROMISING_SHARE = 0.7  # at most, so that the student also meets sentences without events
TRAINED = 0.8  # the share of the work that is done by then


def teach(
    schema: Schema,
    labels: Sequence[Sentence],
    dev: Sequence[Sentence],
    recipe: Recipe,
    teaching: Sequence[Teaching],
    unlabelled: Sequence[str],
    with_event: Collection[str],
    *,
    count: int,
    progress: Progress = silently,
    checkpoints: Path | None = None,
) -> Teaching:
    """Label up to `count` texts. The labels stay in `checkpoints`, for a run that resumes."""
    taken = {sentence.text for sentence in (*labels, *dev)}
    waiting = [text for text in dict.fromkeys(unlabelled) if text not in taken]
    texts = choose_texts(waiting, set(with_event), recipe, count)
    digest = sha256(repr((schema, recipe, labels, dev, teaching, texts)).encode()).hexdigest()
    kept = checkpoints / f"teacher-{digest[:16]}.jsonl" if checkpoints else None
    if kept and kept.exists():
        return Teaching(SOURCE, list(read_sentences(kept)), STUDENT_PASSES)

    def training(share: float, phrase: str) -> None:
        progress(TRAINED * share, f"Teacher: {phrase}")

    with TemporaryDirectory() as scratch:
        train(
            schema,
            labels,
            dev,
            Path(scratch),
            recipe,
            teaching=teaching,
            progress=training,
            checkpoints=checkpoints,
        )
        teacher = Model.load(scratch)
    sentences = label_texts(teacher, texts, set(with_event), between(progress, TRAINED, 1))
    if kept:
        kept.parent.mkdir(parents=True, exist_ok=True)
        write_sentences(kept.with_suffix(".partial"), sentences)
        kept.with_suffix(".partial").replace(kept)
    return Teaching(SOURCE, sentences, STUDENT_PASSES)


def choose_texts(
    texts: Sequence[str], with_event: Collection[str], recipe: Recipe, count: int
) -> list[str]:
    """Draw `count` texts, favouring those where the filter, or else a template, found an event."""
    shuffled = random.Random(recipe.seed).sample(texts, len(texts))
    shuffled.sort(key=lambda text: text not in with_event)
    screen, promising = Screen(recipe.templates), list[str]()
    for text in shuffled:
        if len(promising) >= PROMISING_SHARE * count:
            break
        if text in with_event or screen.matches(text):
            promising.append(text)
    # A plain draw follows. It holds events too, some of which no template knows.
    plain = random.Random(recipe.seed + 1).sample(texts, len(texts))
    return list(dict.fromkeys([*promising, *plain]))[:count]


def label_texts(
    teacher: Predictor,
    texts: Sequence[str],
    with_event: Collection[str],
    progress: Progress = silently,
) -> list[Sentence]:
    """Where the filter found an event and the teacher none, take a near miss or skip the text."""
    sentences = []
    predictions = teacher.predict(texts, near_misses=bool(with_event))
    for number, (text, prediction) in enumerate(zip(texts, predictions, strict=True)):
        progress(number / len(texts), "Teacher: Labelling more text")
        events = prediction.events
        if text in with_event and not (events := events or prediction.near_misses[:1]):
            continue
        sentences.append(Sentence(str(number), SOURCE, text, without_confidence(events)))
    return sentences
