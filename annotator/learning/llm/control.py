"""What an admin does with the LLM, and the check that keeps it ahead of the queue."""

from typing import TypedDict

from django.db import transaction

from annotator.accounts.models import User
from annotator.core.errors import ConflictError
from annotator.core.revisions import check_revision
from annotator.corpus.initial_stage import text_digest
from annotator.jobs.models import UNFINISHED, Job, JobState
from annotator.labelling.suggestions import withdraw_suggestions
from annotator.learning import sources
from annotator.learning.dev_set import ENOUGH_DEV_EVENTS, ENOUGH_DEV_SENTENCES, is_enough
from annotator.learning.llm.choosing import SOURCE
from annotator.learning.llm.config import configured_endpoint, destination_of
from annotator.learning.llm.work import MEASURED, has_work, llm_job, ready
from annotator.learning.models import LlmAnswer, LlmUse
from annotator.learning.preannotation import start_preannotation
from annotator.projects.log import record
from annotator.projects.models import Project


class LlmChoices(TypedDict):
    destination: str  # that the admin agreed to send text to; "" turns the LLM off
    token_cap: int
    teaches: bool


def use_of(project: Project) -> LlmUse:
    return LlmUse.objects.filter(project=project).first() or LlmUse(project=project)


def choices_of(use: LlmUse) -> LlmChoices:
    return {"destination": use.destination, "token_cap": use.token_cap, "teaches": use.teaches}


def latest_job(project: Project) -> Job | None:
    return project.jobs.filter(kind=llm_job.name).order_by("-pk").first()


def set_choices(
    project: Project, choices: LlmChoices, *, revision: str | None, by: User | None
) -> None:
    with transaction.atomic():
        use = _lock(project)
        check_revision(revision, before := choices_of(use), choices, "the LLM's settings")
        if choices["destination"]:
            _check_agreed(choices["destination"])
        if choices == before:
            return
        moved = choices["destination"] != use.destination
        afresh = {"measuring": False, "waits_until": None} if moved and use.destination else {}
        LlmUse.objects.filter(pk=use.pk).update(**choices, **afresh)
        if choices["destination"]:
            record(project, "set up the LLM", by=by, **choices)
        elif moved:
            record(project, "turned the LLM off", by=by)
    if moved and before["destination"]:
        withdraw_suggestions(project, SOURCE)
        sources.forget_reading(project, SOURCE)
        start_preannotation(project, by=by)
    if choices["destination"]:
        resume(project, by=by)


@transaction.atomic
def resume(project: Project, *, by: User | None) -> Job:
    """Go on after a failure or a cancel. Sentences whose answers failed are asked about again."""
    use = _lock(project)
    _check_agreed(use.destination)
    if (job := latest_job(project)) and job.state in UNFINISHED and not job.cancel_asked:
        return job
    if job and job.state == JobState.FAILED and use.useless:
        LlmAnswer.objects.filter(project=project).exclude(failure="").delete()
    LlmUse.objects.filter(pk=use.pk).update(useless=0)
    return llm_job.start(project, by=by)


def start_measuring(project: Project, *, by: User | None) -> Job:
    """Have the LLM read dev with today's examples. An unchanged prompt is not sent again."""
    dev = sources.dev_sentences(project)[:MEASURED]
    if not is_enough(dev):
        raise ConflictError(
            f"Measuring needs {ENOUGH_DEV_SENTENCES} accepted dev sentences, with "
            f"{ENOUGH_DEV_EVENTS} events. This project has {len(dev)}, with "
            f"{sum(len(sentence.events) for sentence in dev)}."
        )
    with transaction.atomic():
        if not _lock(project).measuring:
            LlmUse.objects.filter(pk=project.pk).update(measuring=True)
            digests = [text_digest(sentence.text) for sentence in dev]
            LlmAnswer.objects.filter(project=project, digest__in=digests).update(setup="")
            record(project, "had the LLM read dev", by=by, sentences=len(dev))
        return resume(project, by=by)


def keep_ahead() -> None:
    """Start the job where it has work. After a failure or a cancel, only an admin does."""
    for use in LlmUse.objects.filter(ready()).select_related("project"):
        job = latest_job(use.project)
        if (job is None or job.state == JobState.DONE) and has_work(use):
            with transaction.atomic():
                _lock(use.project)
                if latest_job(use.project) == job:
                    llm_job.start(use.project, by=None)


def _lock(project: Project) -> LlmUse:
    return LlmUse.objects.select_for_update().get_or_create(project=project)[0]


def _check_agreed(destination: str) -> None:
    if not (offered := destination_of(configured_endpoint())):
        raise ConflictError(
            "This installation has no LLM. Whoever runs it sets SCENEMARK_LLM_URL and "
            "SCENEMARK_LLM_MODEL."
        )
    if destination != offered:
        raise ConflictError(f"Turn the LLM on first, and so agree that text goes to {offered}.")
