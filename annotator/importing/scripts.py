"""Archive, restore and delete a script."""

from django.db import transaction
from django.db.models import Exists, OuterRef, Q

from annotator.accounts.models import User
from annotator.core.errors import ConflictError
from annotator.corpus.initial_stage import project_screen
from annotator.corpus.models import Script, Visibility
from annotator.corpus.visibility import note_corpus_change, set_visibility
from annotator.importing.drafts import hand_work_over, hide_relabelled
from annotator.importing.duplicates import resolve_duplicates
from annotator.importing.lock import import_lock
from annotator.labelling.linking.models import ConfirmedLinks
from annotator.labelling.linking.reading import forget_readings
from annotator.labelling.models import Assignment, Flag, Label, Reopening
from annotator.labelling.stages import answered
from annotator.projects.log import record
from annotator.projects.models import Project
from extraction.messages import counted


def archive_script(script: Script, archived: bool, *, by: User | None) -> None:
    """An archived script is left out of queues, training and exports. So are its labels, except
    those whose text another draft of its film has.
    """
    with import_lock(script.project, wait=False):
        if archived:
            hand_work_over(script, worked_on(script.project))
        _move(script, Visibility.ARCHIVED if archived else Visibility.LIVE)
    action = "archived a script" if archived else "restored a script"
    record(script.project, action, by=by, name=script.name, script=script.pk)


def delete_script(script: Script, *, by: User | None) -> None:
    with import_lock(script.project, wait=False):
        _require_no_work(script)
        _move(script, Visibility.ARCHIVED)
        with transaction.atomic():
            _require_no_work(script)  # again, now that nobody can be handed its sentences
            for model in (Assignment, Reopening):
                model.objects.filter(sentence__script=script).delete()
            # Releasing the lock removes whatever is still marked as importing.
            Script.objects.filter(pk=script.pk).update(visibility=Visibility.IMPORTING)
            record(script.project, "deleted a script", by=by, name=script.name)
    forget_readings()


def worked_on(project: Project) -> Q:
    """The sentence has a label, an answer in a queue or a pilot, confirmed links or a precedent."""
    return answered() | worked_on_outside_queues(project)


def worked_on_outside_queues(project: Project) -> Q:
    in_pilots = project.pilots.filter(
        sentences__sentence=OuterRef("pk"), sentences__answers__isnull=False
    )
    linked = ConfirmedLinks.objects.filter(sentence=OuterRef("pk"), answer__isnull=False)
    precedents = project.precedents.filter(sentence=OuterRef("pk"))
    return Q(Exists(in_pilots)) | Q(Exists(linked)) | Q(Exists(precedents))


def _move(script: Script, visibility: Visibility) -> None:
    script.refresh_from_db()
    set_visibility(script, visibility)
    Label.objects.filter(sentence__script=script).index_again()
    if script.film:
        hide_relabelled(script.film)
    digests = script.sentences.values_list("digest", flat=True)
    resolve_duplicates(script.project, digests, project_screen(script.project))
    note_corpus_change(script.project_id)


def _require_no_work(script: Script) -> None:
    if script.sentences.filter(worked_on(script.project)).exists():
        raise ConflictError(f"People have worked on {script.name}. Archive it instead.")
    if flags := Flag.objects.filter(sentence__script=script).count():
        raise ConflictError(f"{script.name} has {counted(flags, 'flag')}. Archive it instead.")
