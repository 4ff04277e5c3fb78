"""How far the labelling has come: the funnel, labels per day, and a forecast."""

from collections import Counter
from datetime import UTC, date, datetime, time, timedelta
from math import ceil
from typing import TypedDict

from django.db.models import Count, DateField, Max
from django.db.models.functions import Cast
from django.utils import timezone

from annotator.browsing.priorities import waiting_in
from annotator.corpus.models import Sentence, Stage, Visibility
from annotator.corpus.priorities import film_access
from annotator.labelling.models import CorrectedLabel, Label, PastLabel, Queue, Source
from annotator.projects.models import Project
from annotator.quality.hours import efforts

DAYS_SHOWN = 60
PACE_DAYS = 7
OUTSIDE_THE_QUEUES = (Source.IMPORTED, Source.CORRECTED, Source.PILOT)


class StepJson(TypedDict):
    name: str
    sentences: int


class ForecastJson(TypedDict):
    per_day: float
    over_days: int  # how many days `per_day` is the mean of
    since: date  # the first of those days
    remaining: int
    finish: date


class DaysJson(TypedDict):
    today: date
    labels: dict[str, int]  # by ISO date, oldest first
    forecast: ForecastJson | None  # null: nothing waits, or nothing was accepted lately


def funnel(project: Project, stages: Counter[str], accepted: int) -> list[StepJson]:
    """Each step counts the sentences that have come at least that far."""
    reopened = Sentence.objects.by_id(project.pk).filter(
        pk__in=project.reopenings.values("sentence")
    )
    again = reopened.filter(visibility=Visibility.LIVE, label__isnull=False).by_stage()
    unlabelled = stages - again  # a sentence that was sent back keeps its label meanwhile
    answered = accepted + unlabelled[Stage.ADJUDICATE]
    kept = answered + unlabelled[Stage.ANNOTATE]
    distinct = stages.total() - stages[Stage.DUPLICATE]
    steps = {
        "Distinct sentences": distinct,
        "Matched or sampled": distinct - stages[Stage.UNMATCHED],
        "Past the filter": kept,
        "Annotated": answered,
        "Accepted": accepted,
    }
    return [{"name": name, "sentences": count} for name, count in steps.items()]


def labels_by_day(project: Project, stages: Counter[str]) -> DaysJson:
    """Only labels from the queues count, and the forecast leaves paused films out."""
    today = timezone.localdate()
    made = Label.objects.to_count(project).exclude(source__in=OUTSIDE_THE_QUEUES)
    # A cast, because SQLite would call back into Python to truncate each date.
    rows = made.values_list(Cast("at", DateField()))
    by_day = Counter[date](dict(rows.annotate(Count("pk")).order_by()))
    by_day.update(_days_of_corrected(project))
    age = (today - min(by_day, default=today)).days
    days = [today - timedelta(back) for back in range(min(age, DAYS_SHOWN - 1), -1, -1)]
    labels = {day.isoformat(): by_day.get(day, 0) for day in days if by_day}
    paused = sum(waiting_in(project, [*film_access(project).paused]).values(), Counter[str]())
    return {
        "today": today,
        "labels": labels,
        "forecast": _forecast([*labels.values()], stages - paused, today),
    }


def _days_of_corrected(project: Project) -> list[date]:
    """The day on which the queues made each label that an admin has replaced since."""
    corrected = CorrectedLabel.objects.filter(correction__project=project).values("sentence")
    past = PastLabel.objects.exclude(source__in=OUTSIDE_THE_QUEUES).filter(
        sentence__in=corrected,
        sentence__visibility=Visibility.LIVE,
        sentence__label__source__in=(Source.CORRECTED, Source.PILOT),
    )
    return [
        day for _, day in past.values_list("sentence").annotate(day=Max(Cast("at", DateField())))
    ]


def hours_left(project: Project, forecast: ForecastJson) -> float:
    """The active time that the remaining labels take, at the cost of a label on those same days."""
    start, days = datetime.combine(forecast["since"], time(), UTC), forecast["over_days"]
    done = efforts(project, start, start + timedelta(days))
    seconds = sum(each.seconds for each in done if each.kind in Queue.values)
    return forecast["remaining"] * seconds / (forecast["per_day"] * days) / 3600


def _forecast(daily: list[int], stages: Counter[str], today: date) -> ForecastJson | None:
    # Today is not over, so it counts only when there is nothing else to go by.
    recent = daily[-PACE_DAYS - 1 : -1]
    recent, since = (recent, today - timedelta(len(recent))) if any(recent) else (daily[-1:], today)
    discarded = stages[Stage.NO_EVENT] + stages[Stage.UNUSABLE]
    unlabelled = stages[Stage.ANNOTATE] + stages[Stage.ADJUDICATE]
    kept = unlabelled + stages[Stage.ACCEPTED] + stages[Stage.AUDIT]
    remaining = unlabelled + round(stages[Stage.FILTER] * kept / (kept + discarded or 1))
    if not remaining or not any(recent):
        return None
    per_day = sum(recent) / len(recent)
    finish = today + timedelta(min(ceil(remaining / per_day), (date.max - today).days))
    return {
        "per_day": per_day,
        "over_days": len(recent),
        "since": since,
        "remaining": remaining,
        "finish": finish,
    }
