"""The keys and colours of types and roles. They change no label, so they make no new version."""

from collections.abc import Iterable, Iterator, Mapping
from typing import NotRequired, TypedDict

from django.db import transaction

from annotator.accounts.models import User
from annotator.core.revisions import check_revision
from annotator.projects.log import record
from annotator.projects.models import Project
from extraction.errors import InputError
from extraction.schema import Schema


class KeyAndColour(TypedDict):
    key: NotRequired[str]
    colour: NotRequired[str]


Looks = Mapping[str, KeyAndColour]  # by the name of a type or a role


def keys_and_colours(project: Project) -> dict[str, Looks]:
    return {"types": {}, "roles": {}, **project.looks}


@transaction.atomic
def set_keys_and_colours(
    project: Project, types: Looks, roles: Looks, *, revision: str | None = None, by: User | None
) -> None:
    """Replace those of the names given. An empty entry brings back the default key and colour."""
    project.refresh_from_db(from_queryset=Project.objects.select_for_update(no_key=True))
    schema, before = project.schema, keys_and_colours(project)
    looks = {"types": _merged(before["types"], types), "roles": _merged(before["roles"], roles)}
    check_revision(revision, before, looks, "the keys and colours")
    for kind, given, known in ("type", types, schema.event_types), ("role", roles, schema.roles):
        if unknown := set(given) - set(known):
            raise InputError(f"The schema has no {kind} {min(unknown)!r}.")
    clashes = [
        *_clashes(looks["types"], [schema.event_types]),
        *_clashes(looks["roles"], schema.event_types.values()),
    ]
    for key, one, other in clashes:
        raise InputError(f"{one!r} and {other!r} cannot both have the key {key}.")
    if looks != before:
        project.looks = looks
        project.save(update_fields=["looks"])
        record(project, "set keys and colours", by=by, names=[*types, *roles])


def without_clashes(roles: Looks, schema: Schema) -> Looks:
    """An edit may bring two roles with one key into the same type. The later one gives way."""
    losers = {other for _, _, other in _clashes(roles, schema.event_types.values())}
    kept = {name: look.copy() for name, look in roles.items()}
    for name in losers:
        del kept[name]["key"]
    return kept


def _merged(old: Looks, new: Looks) -> Looks:
    return {name: look for name, look in {**old, **new}.items() if look}


def _clashes(looks: Looks, menus: Iterable[Iterable[str]]) -> Iterator[tuple[str, str, str]]:
    """Each key that two names of one menu share, with those names."""
    for menu in menus:
        owners: dict[str, str] = {}
        for name in menu:
            key = looks[name].get("key") if name in looks else None
            if key and owners.setdefault(key, name) != name:
                yield key, owners[key], name
