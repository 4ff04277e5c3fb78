"""The dashboard's list of what holds the project up, most pressing first."""

from collections import Counter
from collections.abc import Iterator, Sequence
from typing import Literal, TypedDict

from django.db.models import Max

from annotator.browsing.attention import open_flags
from annotator.browsing.priorities import listed_priorities
from annotator.core.environment import command_line
from annotator.corpus.models import COMMON_POOL, Lane, Sentence, Split, Stage
from annotator.corpus.splits import HELD_OUT
from annotator.jobs.models import UNFINISHED, Job, JobQueue, JobState, Worker
from annotator.labelling.models import Queue
from annotator.labelling.sightings import blind_members
from annotator.labelling.stuck import stuck_sentences
from annotator.projects.access import active_members
from annotator.projects.models import Project
from annotator.quality.practice import usable
from extraction.messages import counted

Level = Literal["bad", "warn", "info"]

_WAITS_FOR = {JobQueue.LIGHT: "imports and exports", JobQueue.MODEL: "training and suggestions"}
_WITHOUT = {
    Split.DEV: "models are chosen on scenes of the training films",
    Split.TEST: "no model gets a test score and a release has no test sentences",
}


class BlockerJson(TypedDict):
    level: Level
    text: str
    action: str
    page: str  # under the project's address; "" where no page helps


def blockers(
    project: Project, stages: Counter[str], workers: Sequence[Worker]
) -> list[BlockerJson]:
    found = [
        *_jobs(project, workers),
        *_people(project, stages),
        *_sentences(project, stages),
        *_splits(project, stages),
        *_priorities(project),
    ]
    return sorted(found, key=lambda blocker: ("bad", "warn", "info").index(blocker["level"]))


def _blocker(level: Level, text: str, action: str = "", page: str = "") -> BlockerJson:
    return {"level": level, "text": text, "action": action, "page": page}


def _wait(number: int, noun: str = "sentence") -> str:
    return f"{counted(number, noun)} {'waits' if number == 1 else 'wait'}"


def _jobs(project: Project, workers: Sequence[Worker]) -> Iterator[BlockerJson]:
    idle = [queue for queue in JobQueue if all(worker.queue != queue for worker in workers)]
    if idle:
        which = "" if len(idle) == len(JobQueue) else f" for {_WAITS_FOR[idle[0]]}"
        waiting = project.jobs.filter(state__in=UNFINISHED, queue__in=idle).count()
        so = f", and {_wait(waiting, 'job')}" if waiting else ""
        yield _blocker(
            "bad", f"No worker is running{which}{so}. Start one with “{command_line('worker')}”."
        )
    latest = project.jobs.values("kind").annotate(last=Max("pk")).values("last")
    newest = project.jobs.order_by("-pk").values("pk")[:10]
    failed = Job.objects.filter(state=JobState.FAILED, pk__in=latest).filter(pk__in=newest)
    for kind, error in failed.values_list("kind", "error"):
        yield _blocker("warn", f"The last “{kind}” job failed: {error[:300]}")


def _people(project: Project, stages: Counter[str]) -> Iterator[BlockerJson]:
    members = list(active_members().filter(project=project).select_related("project"))
    waiting = stages[Stage.FILTER] + stages[Stage.ANNOTATE] + stages[Stage.ADJUDICATE]
    if waiting and project.annotations_per_sentence == 2:
        text = ""
        if len(members) == 1:
            text = (
                "Each sentence needs two people, and you are alone. Invite others, or choose one "
                "annotation per sentence in the settings."
            )
        elif blind_members(project).count() < 2:
            text = "Each sentence needs two people, and fewer than two of you annotate."
        elif len(members) == 2:
            text = "With two people, nobody is left to decide where they differ."
        if text:
            yield _blocker("warn", text, "Invite people", "people")
    if new := sum(member.must_practise for member in members):
        who = "1 person has" if new == 1 else f"{new} people have"
        level: Level = "info" if usable(project).exists() else "bad"
        but = "" if level == "info" else ", but no practice sentence can be used now"
        text = f"{who} yet to pass the practice{but}."
        yield _blocker(level, text, "See practice", "quality?tab=practice")


def _splits(project: Project, stages: Counter[str]) -> Iterator[BlockerJson]:
    live = Sentence.objects.live_by_id(project.pk)
    missing = [split for split in HELD_OUT if stages and not live.filter(split=split).exists()]
    if missing:
        text = (
            f"There is no {' or '.join(missing)} set, so {_WITHOUT[missing[-1]]}. Choose a split "
            "for a film that has no labels yet, or upload another."
        )
        yield _blocker("warn", text, "Choose splits", "films")


def _priorities(project: Project) -> Iterator[BlockerJson]:
    films = [film for film in listed_priorities(project) if film["waiting"]]
    look = "Look", "attention?tab=films"
    if paused := sum(film["waiting"] for film in films if film["order"] == "paused"):
        yield _blocker("info", f"{_wait(paused)} in paused films.", *look)
    for film in (film for film in films if film["short_of_people"]):
        text = f"{film['title']} is reserved for too few people to finish it."
        yield _blocker("warn", text, *look)
    if closed := [film["film"] for film in films if film["people"] or film["order"] == "paused"]:
        held_out = Sentence.objects.live(project).filter(
            stage__in=(Stage.FILTER, Stage.ANNOTATE), taken=0, lane=Lane.HELD_OUT
        )
        pools = {COMMON_POOL, *(film["film"] for film in films)}.difference(closed)
        if (
            held_out.filter(pool__in=closed).exists()
            and not held_out.filter(pool__in=pools).exists()
        ):
            text = (
                "All that is left of dev and test is paused or reserved, so it may get less than "
                "its share of the queue."
            )
            yield _blocker("warn", text, *look)


def _sentences(project: Project, stages: Counter[str]) -> Iterator[BlockerJson]:
    if stuck := len(stuck_sentences(project)):
        text = f"Too few people are left to finish {counted(stuck, 'sentence')}."
        yield _blocker("warn", text, "Look", "attention?tab=stuck")
    if flags := open_flags(project).count():
        yield _blocker("warn", f"{_wait(flags, 'flag')} for an admin.", "Look", "attention")
    if disputed := stages[Stage.ADJUDICATE]:
        yield _blocker("info", f"{_wait(disputed)} for a third person.", "Adjudicate", "adjudicate")
    if stages[Stage.FILTER] > stages[Stage.ANNOTATE]:
        yield _blocker("info", f"{_wait(stages[Stage.FILTER])} for the filter.", "Filter", "filter")
    if audits := stages[Stage.AUDIT]:
        yield _blocker("info", f"{_wait(audits, 'label')} for an audit.", "Audit", "audit")
    if stages.total() and not any(stages[queue] for queue in Queue.values):
        yield _blocker("info", "Nothing is left to label.", "Add scripts", "scripts")
