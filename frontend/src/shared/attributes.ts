// An event holds only the values that are not its attributes' defaults.
import type { SceneEvent, Schema } from "./types";

export type Value = [attribute: string, value: string];

export const valuesOf = (event: SceneEvent): Value[] => Object.entries(event.attributes ?? {});

export const valueFor = (event: SceneEvent, attribute: string): string | undefined =>
  valuesOf(event).find(([name]) => name === attribute)?.[1];

export function withValues({ attributes, ...event }: SceneEvent, values: Value[]): SceneEvent {
  return values.length ? { ...event, attributes: Object.fromEntries(values) } : event;
}

/** With no value, the attribute goes back to its default. */
export function withValue(event: SceneEvent, attribute: string, value?: string): SceneEvent {
  const others = valuesOf(event).filter(([name]) => name !== attribute);
  return withValues(event, value === undefined ? others : [...others, [attribute, value]]);
}

/** The types that an attribute is limited to, if it is. */
export const typesFor = ({ attribute_types: own = {} }: Schema, attribute: string) =>
  Object.hasOwn(own, attribute) ? own[attribute] : undefined;

/** Every value that is no default. With a type, only those that it allows. */
export const markedValues = (schema: Schema, type?: string): Value[] =>
  Object.entries(schema.attributes ?? {})
    .filter(([name]) => type === undefined || (typesFor(schema, name)?.includes(type) ?? true))
    .flatMap(([name, values]) => values.slice(1).map((value): Value => [name, value]));

export const sameValue = (a: Value, b: Value): boolean => a[0] === b[0] && a[1] === b[1];

/** The event's values that its type does not allow. */
export function strayValues(event: SceneEvent, schema: Schema): Value[] {
  const allowed = event.attributes ? markedValues(schema, event.type) : [];
  return valuesOf(event).filter((held) => !allowed.some((value) => sameValue(value, held)));
}

/** The ready-made attributes' values speak for themselves. Others, such as "yes", may not. */
export const inWords = ([attribute, value]: Value): string =>
  attribute === "Polarity" || attribute === "Modality" ? value : `${attribute}: ${value}`;

/** "Fight", or "Fight (negated)". */
export function qualifiedType(event: SceneEvent): string {
  const values = valuesOf(event).map(inWords);
  return values.length ? `${event.type} (${values.join(", ")})` : event.type;
}
