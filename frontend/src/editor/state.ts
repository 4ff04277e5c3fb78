import { type Value, valueFor, withValue } from "../shared/attributes";
import type { Argument, SceneEvent, Schema, Span } from "../shared/types";
import { contains, sameSpan } from "./spans";

/** What the next pick means. `existing` changes the current event, and else one is begun. */
export type Focus =
  | { step: "trigger"; existing?: boolean }
  | { step: "type"; span: Span; existing?: boolean }
  | { step: "role"; role: string; filler?: number };

export interface State {
  events: SceneEvent[];
  current: number;
  focus: Focus;
  /** The part of the current event that was just marked: its trigger or an argument's index. */
  last?: "trigger" | number;
  /** An adjudicator's choice for each difference's id. Undo takes it back with its events. */
  decisions?: Record<string, number>;
}

const IDLE: Focus = { step: "trigger" };

export const isIdle = ({ focus }: State): boolean => focus.step === "trigger" && !focus.existing;

export const rest = (state: State): State => ({ ...state, focus: IDLE, last: undefined });

export function withEvents(state: Partial<State>, events: SceneEvent[]): State {
  const current = Math.max(0, Math.min(state.current ?? 0, events.length - 1));
  return rest({ ...state, events, current, focus: IDLE });
}

/** The type's roles, then any that the event holds from before the schema changed. */
export function rolesOf(schema: Schema, event: SceneEvent | undefined): string[] {
  if (!event) return [];
  const held = event.arguments.map((argument) => argument.role);
  return [...new Set([...(schema.event_types[event.type] ?? []), ...held])];
}

export const fillersOf = (event: SceneEvent | undefined, role: string): number[] =>
  event?.arguments.flatMap((argument, index) => (argument.role === role ? index : [])) ?? [];

function change(state: State, changes: Partial<SceneEvent>): State {
  const events = state.events.map((old, i) => (i === state.current ? { ...old, ...changes } : old));
  return { ...state, events };
}

/** Ask for the next role that is still empty. After the last, a new event may begin. */
export function nextRole(state: State, schema: Schema): State {
  const event = state.events[state.current];
  const roles = rolesOf(schema, event);
  const done = state.focus.step === "role" ? roles.indexOf(state.focus.role) : -1;
  const role = roles.slice(done + 1).find((each) => !fillersOf(event, each).length);
  return { ...state, focus: role ? { step: "role", role } : IDLE };
}

export function pick(state: State, span: Span, schema: Schema): State {
  const { focus, events } = state;
  const event = events[state.current];
  if (event && focus.step === "role") {
    const argument = { role: focus.role, ...span };
    const kept = event.arguments.filter(
      (old, index) => index !== focus.filler && !(old.role === focus.role && sameSpan(old, span)),
    );
    const filled = change(state, { arguments: [...kept, argument] });
    return nextRole({ ...filled, last: kept.length }, schema);
  }
  if (focus.step === "trigger" && focus.existing) {
    return { ...change(state, { trigger: span }), focus: IDLE, last: "trigger" };
  }
  const found = events.findIndex(({ trigger }) => contains(trigger, span));
  const existing = found >= 0;
  const current = existing ? found : state.current;
  return { ...rest(state), current, focus: { step: "type", span, existing } };
}

export function chooseType(state: State, type: string, schema: Schema): State {
  const { focus, events } = state;
  if (focus.step !== "type") return state;
  const old = events[state.current];
  const added = { type, trigger: focus.span, arguments: [] };
  const typed =
    old && focus.existing
      ? change(state, { type, arguments: carriedOver(old.arguments, type, schema) })
      : { ...state, events: [...events, added], current: events.length };
  return nextRole({ ...typed, last: "trigger" }, schema);
}

/** Under a new type, a role that it lacks becomes its first free role of the same concept. */
function carriedOver(old: Argument[], type: string, schema: Schema): Argument[] {
  const allowed = schema.event_types[type] ?? [];
  const held = new Set(old.map((argument) => argument.role));
  const free = allowed.filter((role) => !held.has(role));
  const renamed = new Map<string, string | undefined>();
  for (const role of held) {
    const index = free.findIndex((other) => schema.roles[other] === schema.roles[role]);
    if (allowed.includes(role)) renamed.set(role, role);
    else if (index >= 0) renamed.set(role, free.splice(index, 1)[0]);
  }
  return old.flatMap((argument) => {
    const role = renamed.get(argument.role);
    return role ? { ...argument, role } : [];
  });
}

/** Turn a value on, or back to the default. In the current event, the prompt stays where it is. */
export function toggleValue(state: State, index: number, [name, value]: Value): State {
  const events = state.events.map((event, place) =>
    place === index
      ? withValue(event, name, valueFor(event, name) === value ? undefined : value)
      : event,
  );
  return { ...(index === state.current ? state : focusOn(state, index)), events };
}

/** The part of the current event that is chosen, or else was just marked. */
export function selectedPart({ focus, last }: State): State["last"] {
  if (focus.step === "role") return focus.filler ?? last;
  return focus.existing ? "trigger" : last;
}

export function selectedSpan(state: State): Span | undefined {
  if (state.focus.step === "type" && !state.focus.existing) return state.focus.span;
  const part = selectedPart(state);
  const event = state.events[state.current];
  return part === "trigger" ? event?.trigger : event?.arguments[part ?? -1];
}

export function resize(state: State, to: (span: Span) => Span): State {
  const old = selectedSpan(state);
  if (!old) return state;
  const { start, end } = to(old);
  if (sameSpan(old, { start, end })) return state;
  if (state.focus.step === "type" && !state.focus.existing) {
    return { ...state, focus: { step: "type", span: { start, end } } };
  }
  const part = selectedPart(state);
  if (part === "trigger") return change(state, { trigger: { start, end } });
  const fillers = state.events[state.current]?.arguments ?? [];
  return change(state, {
    arguments: fillers.map((a, i) => (i === part ? { ...a, start, end } : a)),
  });
}

/** Stretch the selected span to a word, or cut it back to a word inside it. */
export const extendTo = (state: State, word: Span): State =>
  resize(state, ({ start, end }) =>
    word.start < start ? { start: word.start, end } : { start, end: word.end },
  );

export const focusOn = (state: State, current: number, focus: Focus = IDLE): State => ({
  ...rest(state),
  current,
  focus,
});

/** Choose a role's first filler. Asked again, go on to its next one and then to a new one. */
export function cycleRole(state: State, role: string): State {
  const { focus, current } = state;
  const slots = [...fillersOf(state.events[current], role), undefined];
  const at = focus.step === "role" && focus.role === role ? slots.indexOf(focus.filler) : -1;
  return focusOn(state, current, { step: "role", role, filler: slots[(at + 1) % slots.length] });
}

/** Move along the current event: its trigger, then each filler or empty role. */
export function moveAlong(state: State, by: 1 | -1, schema: Schema): State {
  const { focus, current } = state;
  const event = state.events[current];
  if (!event) return state;
  const slots = rolesOf(schema, event).flatMap((role) => {
    const fillers = fillersOf(event, role);
    return (fillers.length ? fillers : [undefined]).map((filler) => ({ role, filler }));
  });
  let at = isIdle(state) ? -2 : -1;
  if (focus.step === "role") {
    const fits = (filler?: number) => focus.filler === undefined || filler === focus.filler;
    at = slots.findLastIndex(({ role, filler }) => role === focus.role && fits(filler));
  }
  const slot = slots[Math.min(at + by, slots.length - 1)];
  return focusOn(
    state,
    current,
    slot ? { step: "role", ...slot } : { step: "trigger", existing: true },
  );
}

export function removeFiller(state: State, current: number, filler: number): State {
  const old = state.events[current]?.arguments ?? [];
  const role = old[filler]?.role;
  if (role === undefined) return state;
  const focused = focusOn(state, current, { step: "role", role });
  return change(focused, { arguments: old.toSpliced(filler, 1) });
}

export const removeEvent = (state: State, index: number): State =>
  withEvents(state, state.events.toSpliced(index, 1));
