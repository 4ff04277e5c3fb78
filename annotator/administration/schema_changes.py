"""Apply a schema edit. Stored events are not rewritten: a `Translator` reads them in new names."""

from django.db import transaction
from django.db.models import Count, Q

from annotator.accounts.models import User
from annotator.administration.attribute_impact import changed_labels
from annotator.administration.keys_and_colours import without_clashes
from annotator.administration.schema_edits import Edit, Plan, plan_edit, renamed
from annotator.administration.schema_impact import impact_of, lost_index_rows
from annotator.core.errors import ConflictError
from annotator.core.rows import chunks
from annotator.importing.screening.jobs import start_screening
from annotator.labelling.labels import index_rows
from annotator.labelling.models import Label, LabelIndex
from annotator.projects.log import record
from annotator.projects.models import Project, SchemaChange
from annotator.projects.versions import Translator
from extraction.schema import Schema


def change_schema(project: Project, edit: Edit, *, version: int | None, by: User | None) -> None:
    """`version` is the one that the person saw. With None, the edit applies to whatever stands."""
    with transaction.atomic():
        project.refresh_from_db(from_queryset=Project.objects.select_for_update())
        if version not in (None, project.schema_version):
            raise ConflictError("The schema has changed since you opened it. Check, and try again.")
        before = project.schema
        plan = plan_edit(before, edit)
        details = {key: value for key, value in vars(edit).items() if value and key != "action"}
        details["labels"] = impact_of(project, plan)["labels"]
        shortened = [each.sentence for each in changed_labels(project, plan) if each.events_lost]
        _advance(project, plan)
        _index_again(project, shortened)
        _update_label_index(project, before, plan, edit)
        if deleted := _follow_in_templates(project, plan):
            details["deleted_templates"] = deleted
        record(project, "changed the schema", by=by, change=edit.action, **details)
    if plan.types:  # the matches stored on sentences carry type names
        start_screening(project, by=by)


def _advance(project: Project, plan: Plan) -> None:
    project.schema_version += 1
    SchemaChange.objects.create(
        project=project,
        version=project.schema_version,
        types=plan.types,
        roles=plan.roles,
        attributes=plan.attributes,
        schema_before=project.schema_text,
    )
    project.schema = plan.schema
    types = renamed(project.looks.get("types", {}), plan.types, plan.schema.event_types)
    roles = renamed(project.looks.get("roles", {}), plan.roles, plan.schema.roles)
    project.looks = {"types": types, "roles": without_clashes(roles, plan.schema)}
    project.save(update_fields=["schema_text", "schema_version", "looks"])


def _follow_in_templates(project: Project, plan: Plan) -> list[str]:
    """Returns the patterns of a retired type's templates, so that the log keeps them."""
    deleted: list[str] = []
    for old, new in plan.types.items():
        templates = project.templates.filter(type=old)
        if new is None:
            deleted += templates.values_list("pattern", flat=True)
            templates.delete()
        else:
            templates.update(type=new)
    return deleted


def _update_label_index(project: Project, before: Schema, plan: Plan, edit: Edit) -> None:
    own = LabelIndex.objects.filter(project=project)
    lost_index_rows(own, before, plan).delete()
    for field, renames in (("type", plan.types), ("role", plan.roles)):
        for old, new in renames.items():
            if new is not None:
                own.filter(**{field: old}).update(**{field: new})
    if edit.action not in ("merge_type", "merge_role", "retire_role", "set_roles"):
        return
    # These can make two events or arguments equal, and the label then holds one.
    types = [plan.types.get(edit.name) or edit.name]
    if plan.roles:
        types = [name for name, roles in before.event_types.items() if edit.name in roles]
    alike = own.filter(Q(role="") | Q(role__in=plan.roles.values()), type__in=types)
    doubled = alike.values("sentence", "type", "role").annotate(n=Count("*")).filter(n__gt=1)
    _index_again(project, sorted({row["sentence"] for row in doubled}))


def _index_again(project: Project, sentence_ids: list[int]) -> None:
    translator = Translator(project)
    for ids in chunks(sentence_ids):
        labels = Label.objects.filter(pk__in=ids).values_list("pk", "events", "schema_version")
        LabelIndex.objects.filter(sentence__in=ids).delete()
        LabelIndex.objects.bulk_create(
            row
            for pk, stored, version in labels
            for row in index_rows(project, pk, translator.events(stored, version))
        )
