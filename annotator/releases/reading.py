"""Use a stored release: convert it, or compare it with another."""

from collections.abc import Iterator
from contextlib import contextmanager
from functools import partial
from pathlib import Path
from tempfile import TemporaryDirectory

from annotator.core.files import fetch
from annotator.projects.models import Project
from annotator.releases.models import Release
from extraction.errors import InputError
from extraction.events import Event
from extraction.formats.writing import Written, write_dataset
from extraction.releases.comparing import ChangesJson, Rename, compare
from extraction.releases.layout import opened
from extraction.releases.writing import stored_splits
from extraction.schema import Schema


class ComparisonJson(ChangesJson):
    before: str
    after: str


def release_named(project: Project, name: str) -> Release:
    if release := project.releases.filter(name=name).first():
        return release
    raise InputError(f"The project has no release named {name!r}.")


def check_convertible(release: Release) -> None:
    if not release.text:
        raise InputError(f"{release.name} has no text, which every other format needs.")


def export_release(release: Release, format: str, out: Path) -> Written:
    check_convertible(release)
    with release_folder(release) as folder:
        schema = Schema.load(folder / "schema.json")
        return write_dataset(out, format, stored_splits(folder), schema)


def compare_releases(before: Release, after: Release) -> ComparisonJson:
    """Both are read in the later one's names, so that a rename is not a changed label."""
    latest = max(before.schema_version, after.schema_version)
    with release_folder(before) as first, release_folder(after) as second:
        changes = compare(first, second, _renamer(before, latest), _renamer(after, latest))
    return {"before": before.name, "after": after.name, **changes}


def _renamer(release: Release, version: int) -> Rename:
    """Follows renames up to `version`. A merge or a retirement changes labels, so it is not one."""
    changes = release.project.schema_changes.filter(
        version__gt=release.schema_version, version__lte=version
    )
    steps = []
    for change in changes.order_by("version"):
        schema = change.before
        types = {a: b for a, b in change.types.items() if b and b not in schema.event_types}
        roles = {a: b for a, b in change.roles.items() if b and b not in schema.roles}
        steps.append((types, roles, change.attributes))

    def rename(event: Event) -> Event:
        for types, roles, values in steps:
            name = types.get(event.type, event.type)
            event = event.renamed(name, partial(_new_name, roles))
            pairs = (values.get(k, {}).get(v) or (k, v) for k, v in event.attributes or ())
            event = event.with_attributes(dict(pairs))
        return event

    return rename


def _new_name(renames: dict[str, str], name: str) -> str:
    return renames.get(name, name)


@contextmanager
def release_folder(release: Release) -> Iterator[Path]:
    with TemporaryDirectory() as scratch:
        local = fetch(release.file, Path(scratch, f"{release.title}.zip"))
        with opened(local) as (folder, _):
            yield folder
