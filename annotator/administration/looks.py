"""The keys and colours of types and roles. They change no label, so they make no new version."""

from collections.abc import Iterable, Iterator, Mapping
from typing import NotRequired, TypedDict

from django.db import transaction

from annotator.accounts.models import User
from annotator.projects.log import record
from annotator.projects.models import Project
from extraction.errors import InputError
from extraction.schema import Schema


class Look(TypedDict):
    key: NotRequired[str]
    colour: NotRequired[str]


Looks = Mapping[str, Look]


@transaction.atomic
def set_looks(project: Project, types: Looks, roles: Looks, *, by: User | None) -> None:
    """Replace the looks of the names given. An empty look brings back the usual key and colour."""
    project.refresh_from_db(from_queryset=Project.objects.select_for_update(no_key=True))
    schema = project.schema
    looks = {
        "types": _merged(project.looks.get("types", {}), types, schema.event_types, "type"),
        "roles": _merged(project.looks.get("roles", {}), roles, schema.roles, "role"),
    }
    clashes = [
        *_clashes(looks["types"], [schema.event_types]),
        *_clashes(looks["roles"], schema.event_types.values()),
    ]
    for key, one, other in clashes:
        raise InputError(f"{one!r} and {other!r} cannot both have the key {key}.")
    if looks != project.looks:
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


def _merged(old: Looks, new: Looks, names: Iterable[str], kind: str) -> Looks:
    for name in new:
        if name not in names:
            raise InputError(f"The schema has no {kind} {name!r}.")
    return {name: look for name, look in {**old, **new}.items() if look}


def _clashes(looks: Looks, menus: Iterable[Iterable[str]]) -> Iterator[tuple[str, str, str]]:
    """Each key that two names of one menu share, with those names."""
    for menu in menus:
        owners: dict[str, str] = {}
        for name in menu:
            key = looks[name].get("key") if name in looks else None
            if key and owners.setdefault(key, name) != name:
                yield key, owners[key], name
