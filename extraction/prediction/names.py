"""Map the types and roles of a model from elsewhere onto a project's schema."""

import json
from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from functools import partial
from pathlib import Path
from typing import Any

from extraction.errors import InputError
from extraction.formats.names import NameMatcher
from extraction.prediction.predictor import Predictor
from extraction.prediction.untrusted import Folder, read_json
from extraction.schema import Schema
from extraction.starter.lines import Adaptation, AdaptedPredictor

NAMES = "names.json"  # beside model.json

Names = Mapping[str, str | None]  # by the model's own name; None: it is left out


@dataclass(frozen=True)
class NameMap:
    schema: Schema  # onto which the names are mapped
    types: Names
    roles: Names

    @classmethod
    def proposed(cls, own: Schema, onto: Schema, known_as: Mapping[str, Names]) -> "NameMap":
        """Match names that differ at most in case and separators.

        `known_as` has, under "types" and "roles", what they were last called. That is tried first.
        """

        def matched(names: Iterable[str], wanted: Iterable[str], last: Names) -> Names:
            matcher = NameMatcher(wanted)
            return {n: matcher.find(last.get(n) or n) or matcher.find(n) for n in names}

        types = matched(own.event_types, onto.event_types, known_as.get("types", {}))
        return cls(onto, types, matched(own.roles, onto.roles, known_as.get("roles", {})))

    def changed(self, types: Names, roles: Names) -> "NameMap":
        """The map with someone's choices. It must leave at least one type."""
        for what, chosen, own, onto in (
            ("event type", types, self.types, self.schema.event_types),
            ("role", roles, self.roles, self.schema.roles),
        ):
            for name, new in chosen.items():
                if name not in own:
                    raise InputError(f"The model has no {what} {name!r}.")
                if new is not None and new not in onto:
                    raise InputError(f"The project has no {what} {new!r}.")
        changed = NameMap(self.schema, {**self.types, **types}, {**self.roles, **roles})
        if not any(changed.types.values()):
            raise InputError(
                f"None of the model's event types ({', '.join(list(self.types)[:12])}) is mapped "
                "to one of the project's, so it would find nothing."
            )
        return changed

    def applied_to(self, predictor: Predictor) -> Predictor:
        rename = partial(
            self.schema.adopt, types=self.types, roles=self.roles, before=predictor.schema
        )
        return AdaptedPredictor(predictor, Adaptation(self.schema, rename))

    def save(self, folder: Path) -> None:
        saved = {"schema": self.schema.to_json(), "types": self.types, "roles": self.roles}
        (folder / NAMES).write_text(json.dumps(saved, indent=2) + "\n")

    @classmethod
    def load(cls, folder: Folder) -> "NameMap | None":
        """The map that a model was imported with, if it was."""
        if not (folder / NAMES).exists():
            return None
        saved = read_json(folder / NAMES)
        types, roles = _names(saved.get("types")), _names(saved.get("roles"))
        return cls(Schema.from_json(saved.get("schema")), types, roles)


def _names(raw: Any) -> Names:
    if not isinstance(raw, dict) or not all(isinstance(new, str | None) for new in raw.values()):
        raise InputError(f"The model's {NAMES} must map names to names.")
    return raw
