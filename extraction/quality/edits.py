"""The changes that can be made to many labels at once, each as a function of one label."""

from collections import Counter
from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass, field, replace
from typing import NamedTuple

from extraction.errors import InputError
from extraction.events import Argument, Event, Span, without_repeats
from extraction.schema import Schema

Roles = Mapping[str, str | None]  # what each role becomes; None removes its arguments


class Mark(NamedTuple):
    """A selected word, and how it is marked."""

    span: Span
    type: str
    role: str  # empty: as the trigger

    def picks(self, event: Event) -> bool:
        if self.role:
            return any(self.picks_argument(event, argument) for argument in event.arguments)
        return event.type == self.type and event.trigger.overlaps(self.span)

    def picks_argument(self, event: Event, argument: Argument) -> bool:
        """A trigger selects all its arguments, and a filler only itself."""
        if not self.role:
            return self.picks(event)
        return (event.type, argument.role) == (self.type, self.role) and argument.span.overlaps(
            self.span
        )


class NoPlaceError(InputError):
    """The change would leave an event with a role or a value that its type does not allow."""


@dataclass
class Edit:
    """Removes the selected events. Its subclasses change them instead."""

    schema: Schema

    @property
    def summary(self) -> str:
        return "Removed the event"

    def apply(self, events: Sequence[Event], marks: Collection[Mark]) -> tuple[Event, ...]:
        edited = (
            self._edited(event, marks) if any(mark.picks(event) for mark in marks) else event
            for event in events
        )
        return without_repeats(event for event in edited if event)

    def _edited(self, event: Event, marks: Collection[Mark]) -> Event | None:
        return None


@dataclass
class ChangeType(Edit):
    """A role that the new type lacks, and that `roles` does not name, becomes one like it."""

    to: str
    roles: Roles
    moved: Counter[tuple[str, str | None]] = field(default_factory=Counter)  # arguments, so far

    def __post_init__(self) -> None:
        if self.to not in self.schema.event_types:
            raise InputError(f"The schema has no event type {self.to!r}.")
        for role in set(self.roles.values()) - {None, *self.schema.event_types[self.to]}:
            raise InputError(f"The type {self.to!r} does not allow the role {role!r}.")

    @property
    def summary(self) -> str:
        return f"Changed the type to {self.to}"

    def _edited(self, event: Event, marks: Collection[Mark]) -> Event:
        if event.type == self.to:
            return event
        for name, _ in event.attributes or ():
            if name not in self.schema.attributes_of(self.to):
                raise NoPlaceError(f"The type {self.to} has no attribute {name}")
        roles = {**self._like_roles(event.type), **self.roles}
        self.moved.update((argument.role, roles[argument.role]) for argument in event.arguments)
        return event.renamed(self.to, roles.get)

    def _like_roles(self, type: str) -> dict[str, str | None]:
        """The same role, or else the first free one of the same concept."""
        old, new = self.schema.event_types[type], self.schema.event_types[self.to]
        concepts, free = self.schema.roles, [role for role in new if role not in old]
        roles: dict[str, str | None] = {role: role for role in old if role in new}
        for role in (role for role in old if role not in new):
            roles[role] = next((each for each in free if concepts[each] == concepts[role]), None)
            free = [each for each in free if each != roles[role]]
        return roles


@dataclass
class ChangeRoles(Edit):
    roles: Roles

    def __post_init__(self) -> None:
        if not self.roles:
            raise InputError("Say in 'roles' what each role becomes.")
        for role in {*self.roles, *self.roles.values()} - {None, *self.schema.roles}:
            raise InputError(f"The schema has no role {role!r}.")

    @property
    def summary(self) -> str:
        changes = (f"{old} to {new or 'no role'}" for old, new in self.roles.items())
        return f"Changed {' and '.join(changes)}"

    def _edited(self, event: Event, marks: Collection[Mark]) -> Event:
        arguments = []
        for argument in event.arguments:
            picked = any(mark.picks_argument(event, argument) for mark in marks)
            role = self.roles.get(argument.role, argument.role) if picked else argument.role
            if role and role not in self.schema.event_types[event.type]:
                raise NoPlaceError(f"The type {event.type} has no role {role}")
            arguments += [replace(argument, role=role)] if role else []
        return event.with_arguments(arguments)
