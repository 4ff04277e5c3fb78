"""Choose which models a retrain trains, so that it fits its time. This does not load torch."""

from dataclasses import dataclass, replace

from extraction.languages import ENGLISH
from extraction.training.recipe import FAST_ENCODERS, STRONG_ENCODERS, Recipe, usual_epochs

# Early retrains are quick, since each chooses the next labels. Later ones may take longer.
MINUTES_PER_LABEL, MOST_MINUTES = 0.015, 30.0
STARTUP = 15.0  # seconds to load, calibrate and save one model
# Seconds to train on one sentence once. Predicting takes about a third as long.
FAST_PACE = {"cpu": 0.013, "cuda": 0.008}
STRONG_PACE = {"cpu": 0.05, "cuda": 0.012}
OWN_PACE = 0.002
PREDICTING = 0.3

UNLABELLED_PER_LABEL = 10  # at most
FEWEST_UNLABELLED = 1000  # that are worth training a teacher for
MOST_UNLABELLED = 20_000
STUDENT_PASSES = 2.0
REPLAY = 0.15  # of the starter's sentences, which a model that builds on it reads again
STARTER_RATE_SHARE = 0.3  # at the usual learning rates, a few labels would undo the starter
ENOUGH_TO_START_AFRESH = 1000  # labels, from which a model may do better without the starter


@dataclass(frozen=True)
class Amounts:
    """How many sentences there are to learn from."""

    labels: int
    unlabelled: int = 0
    taught: int = 0  # that machines labelled, not counting the starter's
    starter: int = 0  # the starter's sentences, if there is a starter to build on


@dataclass(frozen=True)
class Course:
    from_starter: bool = False
    also_afresh: bool = False  # train without the starter too, and let dev choose
    teacher: str | None = None  # the encoder of a stronger model, which labels text for this one
    unlabelled: int = 0  # how many sentences the teacher labels
    seconds: float = 0.0  # a rough estimate


def epochs_from_starter(labels: int) -> int:
    return min(4, usual_epochs(max(1, labels)))


def choose_course(
    recipe: Recipe, amounts: Amounts, *, device: str = "cpu", minutes: float | None = None
) -> Course:
    """The most useful course that fits in `minutes`. The plainest is chosen even if it does not.

    By default, the time grows with the number of labels.
    `device` is "cpu" or "cuda". A recipe with `start_from` is a quick update of one model.
    """
    language, labels = recipe.language or ENGLISH, max(1, amounts.labels)
    minutes = min(MOST_MINUTES, MINUTES_PER_LABEL * labels) if minutes is None else minutes
    fast = FAST_ENCODERS[language][0]
    from_starter = bool(amounts.starter and recipe.model == "src-gat" and not recipe.start_from)
    is_fast = recipe.encoder == fast or (not recipe.encoder and (from_starter or device == "cpu"))
    pace = OWN_PACE if recipe.own_encoder else (FAST_PACE if is_fast else STRONG_PACE)[device]
    epochs = recipe.own_encoder.plan(labels).epochs if recipe.own_encoder else usual_epochs(labels)
    readings, taught = labels * (recipe.epochs or epochs), STUDENT_PASSES * amounts.taught
    afresh = STARTUP + pace * (readings + taught)
    course, replayed = Course(from_starter, seconds=afresh), REPLAY * amounts.starter
    if recipe.start_from:
        return replace(course, seconds=STARTUP + pace * (readings / 3 + taught + replayed))
    if from_starter:
        own = labels * (recipe.epochs or epochs_from_starter(labels)) + replayed
        course = replace(course, seconds=STARTUP + pace * (own + taught))

    # The teacher reads the starter's sentences itself, since the starter has the fast encoder.
    strong = STRONG_PACE[device]
    lesson = STARTUP + strong * (readings + taught + amounts.starter)
    spare = 60 * minutes - course.seconds - lesson
    affordable = int(spare / (PREDICTING * strong + STUDENT_PASSES * pace))
    count = min(affordable, amounts.unlabelled, UNLABELLED_PER_LABEL * labels, MOST_UNLABELLED)
    if is_fast and recipe.model == "src-gat" and count >= FEWEST_UNLABELLED:
        seconds = course.seconds + lesson + count * (PREDICTING * strong + STUDENT_PASSES * pace)
        teacher = STRONG_ENCODERS[language]
        course = replace(course, teacher=teacher, unlabelled=count, seconds=seconds)
    if from_starter and labels >= ENOUGH_TO_START_AFRESH:
        second = afresh + course.unlabelled * STUDENT_PASSES * pace
        if course.seconds + second <= 60 * minutes:
            course = replace(course, also_afresh=True, seconds=course.seconds + second)
    return course
