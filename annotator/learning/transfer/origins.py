"""Where an imported model comes from: a path, an upload, or another project."""

from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path
from tempfile import TemporaryDirectory

from django.db.models import QuerySet

from annotator.accounts.models import User
from annotator.core import files
from annotator.core.storage import names_in
from annotator.learning.models import ModelVersion
from annotator.learning.scores import renamer
from annotator.projects.access import active_members
from annotator.projects.models import Project, Role
from extraction.messages import storable
from extraction.prediction import untrusted
from extraction.prediction.layout import DESCRIPTION
from extraction.prediction.names import NAMES, NameMap, Names
from extraction.prediction.untrusted import Folder


@dataclass(frozen=True)
class Origin:
    name: str  # as the Models page and the log give it
    folder: Folder
    copied: ModelVersion | None = None

    def proposal(self, project: Project) -> NameMap:
        own = untrusted.describe(self.folder).schema
        last = NameMap.load(self.folder) or NameMap.proposed(own, own, {})
        known_as: Mapping[str, Names] = {"types": last.types, "roles": last.roles}
        if self.copied:  # its project may have renamed things since
            today = renamer(self.copied.project, self.copied.schema_version)
            known_as = {
                "types": {name: today("type", new) for name, new in last.types.items()},
                "roles": {name: today("role", new) for name, new in last.roles.items()},
            }
        return NameMap.proposed(own, project.schema, known_as)


def copyable(user: User, project: Project) -> QuerySet[ModelVersion]:
    """The models of the other projects that this person is an admin of."""
    own = active_members().filter(user=user, role=Role.ADMIN).exclude(project=project)
    models = ModelVersion.objects.filter(project__in=own.values("project"), has_weights=True)
    return models.select_related("project").defer("breakdown")


@contextmanager
def from_path(path: Path) -> Iterator[Origin]:
    name = storable(path.resolve().name)
    with untrusted.opened(path, name) as folder:
        yield Origin(name, folder)


@contextmanager
def from_upload(stored: str, name: str) -> Iterator[Origin]:
    with files.open_stored(stored) as file, untrusted.opened(file, name) as folder:
        yield Origin(name, folder)


@contextmanager
def from_version(model: ModelVersion, *, with_weights: bool) -> Iterator[Origin]:
    """Without weights, only the files that a preview reads have their content."""
    stored = f"{model.folder}/model"
    with TemporaryDirectory() as scratch:
        local = Path(scratch)
        for name in names_in(stored):
            if with_weights or name in (DESCRIPTION, NAMES):
                files.fetch(f"{stored}/{name}", local / name)
            else:
                (local / name).parent.mkdir(exist_ok=True)
                (local / name).touch()
        yield Origin(f"{model.project.name}, version {model.version}", local, model)
