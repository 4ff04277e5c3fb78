"""A lock on changes to a project's scripts, and the removal of imports that were cut short."""

from collections.abc import Iterator
from contextlib import ExitStack, contextmanager

from django.db.models import Exists, Max, OuterRef

from annotator.core import rows
from annotator.core.errors import ConflictError
from annotator.core.locks import exclusive
from annotator.corpus.models import Film, Script, Sentence, Visibility
from annotator.corpus.priorities import gather, priorities_of
from annotator.corpus.visibility import set_visibility
from annotator.importing.screening.jobs import following_templates
from annotator.labelling.models import Label
from annotator.projects.models import Project

PATIENCE_SECONDS = 3  # how long a page waits for the lock


@contextmanager
def import_lock(project: Project, *, wait: bool = True) -> Iterator[None]:
    """The system frees the lock when its holder dies, so what is still hidden is abandoned."""
    with ExitStack() as stack:
        try:
            patience = None if wait else PATIENCE_SECONDS
            stack.enter_context(exclusive(f"import-{project.pk}", patience=patience))
        except TimeoutError:
            raise ConflictError("An import is running. Try again when it has ended.") from None
        stack.enter_context(following_templates(project))
        remove_abandoned(project)
        newest = Sentence.objects.aggregate(newest=Max("pk"))["newest"] or 0
        stack.callback(_follow_priorities, project, newest)
        stack.callback(remove_abandoned, project)
        yield


def _follow_priorities(project: Project, newest: int) -> None:
    """Whatever was added to a film with a priority joins that film's pool."""
    project.refresh_from_db(fields=["priorities"])
    gather((each.film for each in priorities_of(project)), after=newest)


def remove_abandoned(project: Project) -> None:
    """Remove the scripts that never went live, and finish those that had begun to."""
    abandoned = list(project.scripts.filter(visibility=Visibility.IMPORTING))
    for script in abandoned:
        rows.delete(Label.objects.filter(sentence__script=script))
        for part in (script.sentences, script.paragraphs, script.scenes):
            rows.delete(part.all())
    if abandoned:
        project.scripts.filter(visibility=Visibility.IMPORTING).update(film=None)
        used = Exists(Sentence.objects.filter(film=OuterRef("pk")))
        rows.delete(Film.objects.filter(~used, project=project, scripts=None))
        project.scripts.filter(visibility=Visibility.IMPORTING).delete()
    hidden = Sentence.objects.filter(project=project, visibility=Visibility.IMPORTING)
    for script in Script.objects.filter(pk__in=hidden.values("script")):
        set_visibility(script, Visibility(script.visibility))
