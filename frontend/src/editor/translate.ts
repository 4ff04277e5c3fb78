import { strayValues, type Value, valuesOf, withValues } from "../shared/attributes";
import type { Project, SceneEvent, Schema } from "../shared/types";
import { nextRole, rolesOf, type State } from "./state";

export type Versioned = Pick<Project, "schema" | "schema_version" | "renames">;

/** A retired name is tagged, so that it is never taken for a later type or role of that name. */
function nameToday(project: Versioned, kind: "types" | "roles", name: string, version: number) {
  return project.renames
    .filter((change) => change.version > version)
    .reduce(
      (old, { [kind]: names }) =>
        Object.hasOwn(names, old) ? (names[old] ?? `${old} (retired)`) : old,
      name,
    );
}

function valueToday(project: Versioned, value: Value, version: number): Value {
  return project.renames
    .filter((change) => change.version > version)
    .reduce(([name, old], { attributes = {} }): Value => {
      const own = Object.hasOwn(attributes, name) ? attributes[name] : undefined;
      if (!own || !Object.hasOwn(own, old)) return [name, old];
      return (own[old] as Value | null) ?? [name, `${old} (retired)`];
    }, value);
}

/** Events made under an earlier schema version, in today's names. Nothing is dropped. */
export function translateEvents(events: SceneEvent[], version: number, project: Versioned) {
  if (version >= project.schema_version) return events;
  return events.map((event) => ({
    ...withValues(
      event,
      valuesOf(event).map((value) => valueToday(project, value, version)),
    ),
    type: nameToday(project, "types", event.type, version),
    arguments: event.arguments.map((argument) => ({
      ...argument,
      role: nameToday(project, "roles", argument.role, version),
    })),
  }));
}

/** The same marks and the same place in the prompt, unless the role being asked for is gone. */
export function translateState(state: State, version: number, project: Versioned): State {
  if (version >= project.schema_version) return state;
  const events = translateEvents(state.events, version, project);
  if (state.focus.step !== "role") return { ...state, events };
  const role = nameToday(project, "roles", state.focus.role, version);
  const renamed = { ...state, events, focus: { ...state.focus, role } };
  const exists = rolesOf(project.schema, events[state.current]).includes(role);
  return exists ? renamed : nextRole(renamed, project.schema);
}

const rolesAllowed = (schema: Schema, { type }: SceneEvent) =>
  Object.hasOwn(schema.event_types, type) ? schema.event_types[type] : undefined;

/** Each marked type, role and value that the schema does not allow, in words. */
export function outsideSchema(events: SceneEvent[], schema: Schema): string[] {
  const names = events.flatMap((event) => {
    const allowed = rolesAllowed(schema, event);
    if (!allowed) return `the type ${event.type}`;
    const others = event.arguments.filter(({ role }) => !allowed.includes(role));
    return [
      ...others.map(({ role }) => `the role ${role} in ${event.type}`),
      ...strayValues(event, schema).map(([name, value]) => `the ${name} ${value} in ${event.type}`),
    ];
  });
  return [...new Set(names)];
}

export function withinSchema(events: SceneEvent[], schema: Schema): SceneEvent[] {
  return events.flatMap((event) => {
    const allowed = rolesAllowed(schema, event);
    // Without its value, a negated event would read as asserted.
    if (!allowed || strayValues(event, schema).length) return [];
    return { ...event, arguments: event.arguments.filter(({ role }) => allowed.includes(role)) };
  });
}
