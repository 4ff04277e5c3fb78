"""Use a stored release: convert it, or compare it with another."""

from collections.abc import Iterator
from contextlib import contextmanager
from functools import partial
from pathlib import Path

from annotator.core.files import fetched
from annotator.projects.models import Project
from annotator.projects.versions import Translator
from annotator.releases.models import Release
from extraction.errors import InputError
from extraction.events import Json
from extraction.formats.writing import Written, write_dataset
from extraction.releases.comparing import compare
from extraction.releases.layout import opened
from extraction.releases.writing import stored_splits
from extraction.schema import Schema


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


def compare_releases(before: Release, after: Release) -> Json:
    """Both are read in the later one's names, so that a rename is not a changed label."""
    with release_folder(before) as first, release_folder(after) as second:
        later, folder = max((before, first), (after, second), key=lambda r: r[0].schema_version)
        then = Project(pk=later.project_id, schema_version=later.schema_version)
        then.schema = Schema.load(folder / "schema.json")
        translate = Translator(then).translate
        renames = (partial(translate, version=r.schema_version) for r in (before, after))
        return {"before": before.name, "after": after.name, **compare(first, second, *renames)}


@contextmanager
def release_folder(release: Release) -> Iterator[Path]:
    with fetched({f"{release.title}.zip": release.file}) as paths, opened(paths[0]) as (folder, _):
        yield folder
