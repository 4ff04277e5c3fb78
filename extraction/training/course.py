"""Choose which models a retrain trains, so that it fits its time. This does not load torch."""

import math
from collections.abc import Sequence
from dataclasses import dataclass, replace

from extraction.languages import ENGLISH
from extraction.training.recipe import FAST_ENCODERS, STRONG_ENCODERS, Recipe, usual_epochs

# Early retrains are quick, since each chooses the next labels. Later ones may take longer.
MINUTES_PER_LABEL, MOST_MINUTES = 0.02, 20.0
STARTUP = 15.0  # seconds to load, calibrate and save one model
# Seconds to train once on a sentence of the usual size. Predicting takes about a third as long.
FAST_PACE = {"cpu": 0.015, "cuda": 0.008}
STRONG_PACE = {"cpu": 0.05, "cuda": 0.012}
OWN_PACE = 0.002
PREDICTING = 0.3
USUAL_SIZE = 65.0  # bytes in a script's sentence
FIXED_COST = 0.3  # the share of the pace that does not grow with a sentence's size

FEWEST_FOR_STRONG = 500  # labels; with fewer, a quick run matters more
UNLABELLED_PER_LABEL = 10  # at most
FEWEST_UNLABELLED = 1000  # that are worth training a teacher for
MOST_UNLABELLED = 20_000
STUDENT_PASSES = 2.0
REPLAYED_PER_LABEL, MOST_REPLAYED = 1.5, 1500


@dataclass(frozen=True)
class Amounts:
    """How many sentences there are to learn from."""

    labels: int
    unlabelled: int = 0
    taught: int = 0  # that machines labelled, not counting the starter's
    starter: int = 0  # the starter's sentences, if there is a starter to build on
    size: float = USUAL_SIZE  # see `mean_size`

    @property
    def scale(self) -> float:
        """How many times as long a sentence takes as one of the usual size."""
        return FIXED_COST + (1 - FIXED_COST) * self.size / USUAL_SIZE


@dataclass(frozen=True)
class Course:
    from_starter: bool = False
    teacher: str | None = None  # the encoder of a stronger model, which labels text for this one
    unlabelled: int = 0  # how many sentences the teacher labels
    seconds: float = 0.0  # a rough estimate


@dataclass(frozen=True)
class Continuation:
    """How to go on from the starter. A few labels would undo it at the usual learning rates."""

    epochs: int
    rate_share: float
    replayed: int  # of the starter's sentences, which are read again among the labels

    @classmethod
    def of(cls, labels: int) -> "Continuation":
        return cls(
            epochs=2 if labels < 200 else 3,
            rate_share=min(0.8, max(0.1, 0.015 * math.sqrt(labels))),
            replayed=min(MOST_REPLAYED, math.ceil(REPLAYED_PER_LABEL * labels)),
        )


def mean_size(texts: Sequence[str]) -> float:
    """In bytes of UTF-8, which follow the number of tokens in any language."""
    return sum(len(text.encode()) for text in texts) / len(texts) if texts else USUAL_SIZE


def strong_encoder_fits(recipe: Recipe, amounts: Amounts, minutes: float, speed: float) -> bool:
    """Whether to train on the strong encoder, on a CPU that is `speed` times our usual pace."""
    if amounts.labels < FEWEST_FOR_STRONG:
        return False
    readings = amounts.labels * (recipe.epochs or usual_epochs(amounts.labels)) + amounts.starter
    return STARTUP + readings * amounts.scale * STRONG_PACE["cpu"] / speed <= 60 * minutes


def choose_course(
    recipe: Recipe, amounts: Amounts, *, device: str = "cpu", minutes: float | None = None
) -> Course:
    """The most useful course that fits in `minutes`. The plainest is chosen even if it does not.

    By default, the time grows with the number of labels.
    `device` is a type of torch device. A recipe with `start_from` is a quick update of one model.
    """
    device = device if device in FAST_PACE else "cpu"  # Apple's GPU follows the CPU's course
    language, labels = recipe.language or ENGLISH, max(1, amounts.labels)
    minutes = min(MOST_MINUTES, MINUTES_PER_LABEL * labels) if minutes is None else minutes
    fast = FAST_ENCODERS[language][0]
    has_starter = bool(amounts.starter and recipe.model == "src-gat" and not recipe.start_from)
    # A student gains far less than its teacher, so a GPU trains the strong encoder itself.
    outgrown = device == "cuda" and not recipe.encoder and labels >= FEWEST_FOR_STRONG
    from_starter = has_starter and not outgrown
    is_fast = recipe.encoder == fast or (not recipe.encoder and (from_starter or device == "cpu"))
    strong = amounts.scale * STRONG_PACE[device]
    pace = amounts.scale * (OWN_PACE if recipe.own_encoder else FAST_PACE[device])
    pace = pace if is_fast or recipe.own_encoder else strong
    epochs = recipe.own_encoder.plan(labels).epochs if recipe.own_encoder else usual_epochs(labels)
    readings, taught = labels * (recipe.epochs or epochs), STUDENT_PASSES * amounts.taught
    onward = Continuation.of(labels)
    replayed = min(onward.replayed, amounts.starter)
    if recipe.start_from:
        return Course(seconds=STARTUP + pace * (readings / 3 + taught + replayed))
    afresh = readings + amounts.starter * has_starter
    own = labels * (recipe.epochs or onward.epochs) + replayed if from_starter else afresh
    plain = Course(from_starter, seconds=STARTUP + pace * (own + taught))

    # The teacher reads the starter's sentences itself, since the starter has the fast encoder.
    # Its student is trained as well as the plain model, so that dev can choose between them.
    fixed = 2 * plain.seconds + STARTUP + strong * (readings + taught + amounts.starter)
    each = PREDICTING * strong + STUDENT_PASSES * pace
    affordable = int((60 * minutes - fixed) / each)
    count = min(affordable, amounts.unlabelled, UNLABELLED_PER_LABEL * labels, MOST_UNLABELLED)
    if is_fast and recipe.model == "src-gat" and count >= FEWEST_UNLABELLED:
        teacher = STRONG_ENCODERS[language]
        return replace(plain, teacher=teacher, unlabelled=count, seconds=fixed + count * each)
    return plain
