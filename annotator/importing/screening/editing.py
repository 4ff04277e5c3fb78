"""Writing a project's templates. Each change is logged, and screens the project again."""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager

from django.db import transaction

from annotator.accounts.models import User
from annotator.core.revisions import check_revision
from annotator.corpus.initial_stage import project_screen
from annotator.corpus.models import Template
from annotator.importing.screening.jobs import start_screening
from annotator.projects.log import record
from annotator.projects.models import Project
from annotator.projects.versions import hold_schema
from extraction.errors import InputError
from extraction.screening import screen
from extraction.screening.pattern import parse


def add_templates(
    project: Project, templates: Sequence[screen.Template], *, by: User | None
) -> list[Template]:
    """The stored row for each. One that the project has, however spaced, is not added twice."""
    with _changing(project, by):
        rows = {(row.type, parse(row.pattern)): row for row in project.templates.all()}
        keys, new = [], []
        for template in templates:
            name = _type_named(project, template.type)
            keys.append(key := (name, parse(template.pattern)))
            if key not in rows:
                rows[key] = Template(project=project, type=name, pattern=template.pattern)
                new.append(rows[key])
        if Template.objects.bulk_create(new):
            listed = [f"{row.type}: {row.pattern}" for row in new]
            record(project, "added templates", by=by, templates=listed)
    return [rows[key] for key in dict.fromkeys(keys)]


def template_content(type: str, pattern: str) -> dict[str, str]:
    return {"type": type, "pattern": pattern}


def change_template(
    project: Project, pk: int, new: screen.Template, *, revision: str | None = None, by: User | None
) -> Template:
    with _changing(project, by):
        row = project.templates.select_for_update().get(pk=pk)
        before = f"{row.type}: {row.pattern}"
        current = template_content(row.type, row.pattern)
        check_revision(revision, current, template_content(new.type, new.pattern), "the template")
        row.type, row.pattern = _type_named(project, new.type), new.pattern
        row.unapplied += 1
        row.save(update_fields=["type", "pattern", "unapplied"])
        record(
            project, "changed a template", by=by, before=before, after=f"{row.type}: {row.pattern}"
        )
    return row


def delete_template(project: Project, pk: int, *, by: User | None) -> None:
    with _changing(project, by):
        row = project.templates.get(pk=pk)
        record(project, "deleted a template", by=by, type=row.type, pattern=row.pattern)
        row.delete()


@contextmanager
def _changing(project: Project, by: User | None) -> Iterator[None]:
    with transaction.atomic():
        hold_schema(project)
        yield
        project_screen(project)  # templates that do not compile together are never stored
    start_screening(project, by=by)


def _type_named(project: Project, name: str) -> str:
    types = project.schema.event_types
    if name in types:
        return name
    for known in types:
        if known.casefold().split() == name.casefold().split():
            return known
    raise InputError(f"The schema has no event type {name!r}.")
