"""Making a project, and changing its settings."""

from typing import Any

from django.core.exceptions import ValidationError
from django.db import IntegrityError, transaction
from django.utils import timezone

from annotator.accounts.models import User
from annotator.core.errors import ConflictError
from annotator.core.revisions import check_revision
from annotator.corpus.initial_stage import project_screen
from annotator.corpus.models import Template
from annotator.importing.jobs import follow_dialogue
from annotator.importing.screening.jobs import start_screening
from annotator.labelling.guidance.versions import keep_version
from annotator.labelling.rounds import follow_settings
from annotator.projects.log import record
from annotator.projects.models import Member, Project, Role
from extraction.errors import InputError
from extraction.languages import ENGLISH, language_of
from extraction.schema import Schema, movie_guidelines, movie_schema
from extraction.screening.screen import movie_templates, retired_templates

# Each part has a revision of its own, so that editing one never makes the other stale.
PARTS = {
    "guidelines": ["guidelines"],
    "settings": [
        "name",
        "language",
        "filter_hits",
        "include_dialogue",
        "annotations_per_sentence",
        "reserve_adjudication",
        "both_see_suggestions",
        "lease_minutes",
        "sample_share",
        "audit_share",
        "link_queue",
        "link_sample_share",
    ],
}


@transaction.atomic
def create_project(
    slug: str,
    *,
    by: User | None,
    name: str = "",
    schema: Schema | None = None,
    language: str | None = None,
    **settings: Any,
) -> Project:
    """Create a project, by default with the movie schema. Movie types get their templates.

    Unless it is given, the language is that of the event types' names.
    """
    try:
        Project._meta.get_field("slug").clean(slug, None)
    except ValidationError:
        raise InputError(
            "A project's slug has 1 to 50 letters, digits, hyphens or underscores."
        ) from None
    project = Project(slug=slug, name=name or slug, **settings)
    project.schema = schema or movie_schema()
    project.language = language or language_of(list(project.schema.event_types), ENGLISH)
    if project.schema == movie_schema():
        project.guidelines = movie_guidelines()
    try:
        project.save()
    except IntegrityError:
        raise ConflictError(f"A project with the slug {slug!r} exists already.") from None
    _add_templates(project, project.language)
    project.templates.update(unapplied=0)  # there is no sentence to apply them to
    for admin in [by] if by else User.objects.filter(is_superuser=True, is_active=True):
        Member.objects.create(project=project, user=admin, role=Role.ADMIN)
    keep_version(project, by=by)
    record(project, "created the project", by=by)
    return project


def editable(project: Project, part: str) -> dict[str, Any]:
    """The content that a revision stands for. `part` is a key of PARTS."""
    return {name: getattr(project, name) for name in PARTS[part]}


def change_settings(project: Project, given: dict[str, Any], *, by: User | None) -> None:
    """`given` holds the new values, and may hold `guidelines_revision` and `settings_revision`."""
    changes: dict[str, Any] = {}
    with transaction.atomic():
        project.refresh_from_db(from_queryset=Project.objects.select_for_update(no_key=True))
        for part in PARTS:
            current = editable(project, part)
            new = {key: given[key] for key, old in current.items() if given.get(key, old) != old}
            check_revision(given.get(f"{part}_revision"), current, current | new, f"the {part}")
            changes |= new
        if changes:
            if "language" in changes:
                _swap_templates(project, changes["language"])
            Project.objects.filter(pk=project.pk).update(**changes)
            logged = {**changes, "guidelines": "edited"} if "guidelines" in changes else changes
            record(project, "changed settings", by=by, **logged)
            project.refresh_from_db()
            if "guidelines" in changes:
                keep_version(project, given.get("guidelines_summary", ""), by=by)
    follow_settings(project, changes)
    if changes.keys() & {"sample_share", "language"}:
        start_screening(project, by=by)
    if "include_dialogue" in changes:
        follow_dialogue.start(project, by=by)


def _add_templates(project: Project, language: str) -> None:
    there = set(project.templates.values_list("type", "pattern"))
    Template.objects.bulk_create(
        Template(project=project, type=new.type, pattern=new.pattern)
        for new in movie_templates(language)
        if new.type in project.schema.event_types and (new.type, new.pattern) not in there
    )


def _swap_templates(project: Project, language: str) -> None:
    """Replace the built-in templates with another language's, and keep the admins' own."""
    built_in = movie_templates(project.language) + retired_templates(project.language)
    project.templates.filter(pattern__in=[template.pattern for template in built_in]).delete()
    _add_templates(project, language)
    project_screen(project)  # refuses templates that are too many together


@transaction.atomic
def archive_project(project: Project, *, by: User | None) -> None:
    """Nothing is deleted: the project leaves every list, and can be brought back."""
    Project.objects.filter(pk=project.pk).update(archived_at=timezone.now())
    record(project, "archived the project", by=by)


@transaction.atomic
def restore_project(slug: str) -> None:
    project = Project.objects.filter(slug=slug).exclude(archived_at=None).first()
    if project is None:
        raise InputError(f"There is no archived project {slug!r}.")
    Project.objects.filter(pk=project.pk).update(archived_at=None)
    record(project, "restored the project", by=None)
