"""Compute the schema that results from an edit. Nothing here touches the database."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from typing import TypeVar

from extraction.attributes import negates
from extraction.errors import InputError
from extraction.schema import Schema, ValueRenames

Value = TypeVar("Value")
Renames = dict[str, str | None]  # None retires the name


@dataclass(frozen=True)
class Edit:
    action: str
    name: str  # the type, role or attribute that it is about
    to: str = ""  # the new name, or the name to merge into
    concept: str = ""
    roles: Sequence[str] = ()  # that a type allows
    types: Sequence[str] = ()  # that allow a new role, or that an attribute applies to
    values: Sequence[str] = ()  # of an attribute, with the default first
    value: str = ""  # the one of them that it is about


@dataclass(frozen=True)
class Plan:
    """The schema after an edit, and where each old name goes."""

    schema: Schema
    types: Renames = field(default_factory=dict)
    roles: Renames = field(default_factory=dict)
    attributes: ValueRenames = field(default_factory=dict)


def plan_edit(schema: Schema, edit: Edit) -> Plan:
    plan = ACTIONS[edit.action](schema, edit)
    if plan.schema == schema:
        raise InputError("This would change nothing.")
    Schema.from_json(plan.schema.to_json())
    return plan


def renamed(table: Mapping[str, Value], renames: Renames, after: Iterable[str]) -> dict[str, Value]:
    """Move values to their new names, in the order `after`. In a merge the target's value wins."""
    moved = {renames[name]: value for name, value in table.items() if name in renames}
    return {
        name: table[name] if name in table else moved[name]
        for name in after
        if name in table or name in moved
    }


def _add_type(schema: Schema, edit: Edit) -> Plan:
    _require_free(edit.name, schema.event_types, "type")
    return Plan(schema.with_types({**schema.event_types, edit.name: tuple(edit.roles)}))


def _set_roles(schema: Schema, edit: Edit) -> Plan:
    _require(edit.name, schema.event_types, "type")
    return Plan(schema.with_types({**schema.event_types, edit.name: tuple(edit.roles)}))


def _rename_type(schema: Schema, edit: Edit) -> Plan:
    _require(edit.name, schema.event_types, "type")
    _require_free(edit.to, set(schema.event_types) - {edit.name}, "type")
    types = {edit.to if n == edit.name else n: own for n, own in schema.event_types.items()}
    return Plan(schema.with_types(types, {edit.name: edit.to}), types={edit.name: edit.to})


def _merge_type(schema: Schema, edit: Edit) -> Plan:
    _require_two(edit, schema.event_types, "type")
    types = dict(schema.event_types)
    # The merged type allows the roles of both, so no argument is lost.
    types[edit.to] = _distinct(types[edit.to] + types.pop(edit.name))
    return Plan(schema.with_types(types, {edit.name: edit.to}), types={edit.name: edit.to})


def _retire_type(schema: Schema, edit: Edit) -> Plan:
    _require(edit.name, schema.event_types, "type")
    types = {name: own for name, own in schema.event_types.items() if name != edit.name}
    if not types:
        raise InputError("A project needs at least one event type.")
    return Plan(schema.with_types(types), types={edit.name: None})


def _add_role(schema: Schema, edit: Edit) -> Plan:
    _require_free(edit.name, schema.roles, "role")
    types = dict(schema.event_types)
    for name in _distinct(edit.types):
        _require(name, types, "type")
        types[name] += (edit.name,)
    return Plan(_with_concept(schema, edit).with_types(types))


def _set_concept(schema: Schema, edit: Edit) -> Plan:
    _require(edit.name, schema.roles, "role")
    return Plan(_with_concept(schema, edit))


def _rename_role(schema: Schema, edit: Edit) -> Plan:
    _require(edit.name, schema.roles, "role")
    _require_free(edit.to, set(schema.roles) - {edit.name}, "role")
    roles = {edit.to if name == edit.name else name: c for name, c in schema.roles.items()}
    return _move_role(schema, roles, edit.name, edit.to)


def _merge_role(schema: Schema, edit: Edit) -> Plan:
    _require_two(edit, schema.roles, "role")
    return _move_role(schema, _without(schema.roles, edit.name), edit.name, edit.to)


def _retire_role(schema: Schema, edit: Edit) -> Plan:
    _require(edit.name, schema.roles, "role")
    return _move_role(schema, _without(schema.roles, edit.name), edit.name, None)


def _add_attribute(schema: Schema, edit: Edit) -> Plan:
    """A new one with no `types` applies to all. One that exists gains these values and types."""
    for name in edit.types:
        _require(name, schema.event_types, "type")
    is_new, types = edit.name not in schema.attributes, dict(schema.attribute_types)
    if is_new:
        _require_free(edit.name, schema.attributes, "attribute")
    if edit.types and (is_new or edit.name in types):
        types[edit.name] = _distinct([*types.get(edit.name, ()), *edit.types])
    values = _distinct([*schema.attributes.get(edit.name, ()), *edit.values])
    attributes = {**schema.attributes, edit.name: values}
    return Plan(replace(schema, attributes=attributes, attribute_types=types))


def _set_types(schema: Schema, edit: Edit) -> Plan:
    """With no `types`, the attribute applies to all, and to any that are added later."""
    _require(edit.name, schema.attributes, "attribute")
    for name in edit.types:
        _require(name, schema.event_types, "type")
    types = _without(schema.attribute_types, edit.name)
    if edit.types:
        types[edit.name] = tuple(name for name in schema.event_types if name in edit.types)
    return Plan(replace(schema, attribute_types=types))


def _rename_attribute(schema: Schema, edit: Edit) -> Plan:
    _require(edit.name, schema.attributes, "attribute")
    _require_free(edit.to, set(schema.attributes) - {edit.name}, "attribute")
    return _move_values(schema, edit.name, edit.to, {v: v for v in schema.attributes[edit.name]})


def _retire_attribute(schema: Schema, edit: Edit) -> Plan:
    _require(edit.name, schema.attributes, "attribute")
    return _move_values(schema, edit.name, None, {})


def _add_value(schema: Schema, edit: Edit) -> Plan:
    _require(edit.name, schema.attributes, "attribute")
    _require_free(edit.value, schema.attributes[edit.name], "value")
    return _add_attribute(schema, Edit(edit.action, edit.name, values=[edit.value]))


def _rename_value(schema: Schema, edit: Edit) -> Plan:
    values = _values_around(schema, edit)
    _require_free(edit.to, set(values) - {edit.value}, "value")
    moved = {value: edit.to if value == edit.value else value for value in values}
    return _move_values(schema, edit.name, edit.name, moved)


def _retire_value(schema: Schema, edit: Edit) -> Plan:
    values = _values_around(schema, edit)
    if edit.value == values[0]:
        raise InputError(f"{edit.value!r} is the default. It can be renamed, but not retired.")
    if len(values) == 2:
        raise InputError(
            f"{edit.name!r} would have only its default. Retire the attribute instead."
        )
    return _move_values(schema, edit.name, edit.name, {v: v for v in values if v != edit.value})


ACTIONS: dict[str, Callable[[Schema, Edit], Plan]] = {
    "add_type": _add_type,
    "set_roles": _set_roles,
    "rename_type": _rename_type,
    "merge_type": _merge_type,
    "retire_type": _retire_type,
    "add_role": _add_role,
    "set_concept": _set_concept,
    "rename_role": _rename_role,
    "merge_role": _merge_role,
    "retire_role": _retire_role,
    "add_attribute": _add_attribute,
    "set_types": _set_types,
    "rename_attribute": _rename_attribute,
    "retire_attribute": _retire_attribute,
    "add_value": _add_value,
    "rename_value": _rename_value,
    "retire_value": _retire_value,
}


def _values_around(schema: Schema, edit: Edit) -> tuple[str, ...]:
    _require(edit.name, schema.attributes, "attribute")
    _require(edit.value, schema.attributes[edit.name], "value")
    return schema.attributes[edit.name]


def _move_values(schema: Schema, old: str, new: str | None, kept: Mapping[str, str]) -> Plan:
    """Give an attribute the name `new`, and its values those in `kept`. The others are retired."""

    def moved(table: Mapping[str, tuple[str, ...]]) -> dict[str, tuple[str, ...]]:
        return {n: own for name, own in table.items() if (n := new if name == old else name)}

    attributes = moved({**schema.attributes, old: tuple(kept.values())})
    negating = _without(schema.negating, old)
    renames: dict[str, list[str] | None] = dict.fromkeys(schema.attributes[old][1:])
    for value in renames:
        if new and value in kept:
            renames[value] = [new, kept[value]]
            # A value goes on negating, whatever it is called.
            if schema.negates((old, value)) and not negates([(new, kept[value])]):
                negating[new] = (*negating.get(new, ()), kept[value])
    after = replace(
        schema,
        attributes=attributes,
        attribute_types=moved(schema.attribute_types),
        negating=negating,
    )
    return Plan(after, attributes={old: {v: to for v, to in renames.items() if to != [old, v]}})


def _move_role(schema: Schema, roles: Mapping[str, str], old: str, new: str | None) -> Plan:
    types = {
        name: _distinct(filter(None, (new if role == old else role for role in own)))
        for name, own in schema.event_types.items()
    }
    return Plan(replace(schema, roles=roles, event_types=types), roles={old: new})


def _with_concept(schema: Schema, edit: Edit) -> Schema:
    """Give the role its concept. A concept that is new is added, and one left unused goes."""
    if not edit.concept:
        raise InputError("A role needs a concept.")
    known = {concept.casefold(): concept for concept in schema.concepts}
    roles = {**schema.roles, edit.name: known.get(edit.concept.casefold(), edit.concept)}
    unused = {schema.roles.get(edit.name)} - set(roles.values())
    concepts = _distinct(c for c in (*schema.concepts, roles[edit.name]) if c not in unused)
    return replace(schema, concepts=concepts, roles=roles)


def _without(table: Mapping[str, Value], gone: str) -> dict[str, Value]:
    return {name: value for name, value in table.items() if name != gone}


def _distinct(names: Iterable[str]) -> tuple[str, ...]:
    return tuple(dict.fromkeys(names))


def _require(name: str, names: Iterable[str], kind: str) -> None:
    if name not in names:
        raise InputError(f"The schema has no {kind} {name!r}.")


def _require_two(edit: Edit, names: Iterable[str], kind: str) -> None:
    _require(edit.name, names, kind)
    _require(edit.to, names, kind)
    if edit.name == edit.to:
        raise InputError(f"Choose another {kind} to merge {edit.name!r} into.")


def _require_free(name: str, names: Iterable[str], kind: str) -> None:
    if not name:
        raise InputError(f"The {kind} needs a name.")
    for taken in names:
        if taken.casefold() == name.casefold():
            advice = "Choose another name" + ", or merge" * (kind in ("type", "role"))
            article = "an" if kind == "attribute" else "a"
            raise InputError(f"There is {article} {kind} {taken!r} already. {advice}.")
