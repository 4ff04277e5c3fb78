"""What a retrain would do on this installation's workers, and how long it would take."""

from statistics import median
from typing import TypedDict

from django.conf import settings

from annotator.corpus.models import Sentence
from annotator.jobs.devices import device_type
from annotator.jobs.lifecycle import live_workers
from annotator.jobs.models import JobQueue
from annotator.labelling.models import Label
from annotator.learning.models import LearningState
from annotator.learning.state import recipe_for
from extraction.starter.lines import starter_sentences
from extraction.training.course import MOST_UNLABELLED, Amounts, Course, choose_course, mean_size

SAMPLE = 200  # labels, whose sentences' lengths stand for all
RECENT = 3  # retrains whose times correct the estimate


class RetrainEstimate(TypedDict):
    seconds: float
    from_starter: bool
    unlabelled: int  # sentences that a teacher would label


def course_for(state: LearningState, labels: int, device: str) -> Course:
    recipe, starter = recipe_for(state), state.starter
    others = labels + Sentence.objects.held_out(state.project).count()
    live = Sentence.objects.live(state.project)
    unlabelled = max(live[: MOST_UNLABELLED + others].count() - others, 0)
    builds_on = starter is not None and recipe.continues("src-gat", starter.encoder)
    some = Label.objects.live(state.project).values_list("sentence__text", flat=True)[:SAMPLE]
    lines = len(starter_sentences()) if builds_on else 0
    amounts = Amounts(labels, unlabelled, starter=lines, size=mean_size(list(some)))
    return choose_course(recipe, amounts, device=device, minutes=settings.RETRAIN_MINUTES)


def estimate_retrain(state: LearningState) -> RetrainEstimate:
    """The library's estimate, corrected by how the project's last retrains compared with theirs."""
    workers = live_workers().filter(queue=JobQueue.MODEL)
    types = {device_type(worker.device) for worker in workers}
    device = next((each for each in ("cuda", "mps") if each in types), "cpu")
    held_out = Sentence.objects.held_out(state.project).filter(label__isnull=False)
    labels = Label.objects.to_count(state.project).count() - held_out.count()
    course = course_for(state, labels, device)
    alike = state.project.models.filter(
        report__device=device, report__model=state.model, report__has_key="slowness"
    )
    ratios = list(alike.order_by("-version").values_list("report__slowness", flat=True)[:RECENT])
    return {
        "seconds": round(course.seconds * (median(ratios) if ratios else 1)),
        "from_starter": course.from_starter,
        "unlabelled": course.unlabelled,
    }
