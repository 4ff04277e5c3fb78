import { bare, overlaps, sameSpan } from "../editor/spans";
import { valueFor, valuesOf, withValue, withValues } from "../shared/attributes";
import type { Argument, SceneEvent, Schema, Span } from "../shared/types";

type Pair<T> = [T | undefined, T | undefined];

/** The event that both answers have, and that a difference is about. */
interface Host {
  /** With only what both say. */
  event: SceneEvent;
  triggers: [Span, Span];
  /** The answers' other events, which must not be taken for this one. */
  others: SceneEvent[];
}

type Versions =
  | { kind: "event"; sides: Pair<SceneEvent> }
  | { kind: "trigger"; sides: [Span, Span]; host: Host }
  | { kind: "attribute"; name: string; sides: Pair<string>; host: Host } // none is the default
  | { kind: "argument"; sides: Pair<Argument>; host: Host };

/** One thing on which two answers differ. Its id holds no names, so it outlasts a renaming. */
export type Difference = Versions & { id: string };

/** A choice is the sum of the sides that it takes. */
export const [NEITHER, FIRST, SECOND, BOTH] = [0, 1, 2, 3];

const sameArgument = (a: Argument, b: Argument) => a.role === b.role && sameSpan(a, b);
const sameHead = (a: SceneEvent, b: SceneEvent) =>
  a.type === b.type && sameSpan(a.trigger, b.trigger);
const differingAttributes = (a: SceneEvent, b: SceneEvent) =>
  Object.keys({ ...a.attributes, ...b.attributes }).filter(
    (name) => valueFor(a, name) !== valueFor(b, name),
  );
const sameEvent = (a: SceneEvent, b: SceneEvent) =>
  sameHead(a, b) && !differingAttributes(a, b).length && sameArguments(a, b);
const sameArguments = (a: SceneEvent, b: SceneEvent) =>
  a.arguments.length === b.arguments.length &&
  a.arguments.every((x) => b.arguments.some((y) => sameArgument(x, y)));

/** Pair items off by the strictest test first. Those left over stand alone. */
function pairOff<T>(first: T[], second: T[], tests: ((a: T, b: T) => boolean)[]): Pair<T>[] {
  const pairs = first.map((item): Pair<T> => [item, undefined]);
  const left = [...second];
  for (const test of tests) {
    for (const pair of pairs) {
      const index = pair[1] ? -1 : left.findIndex((other) => test(pair[0] as T, other));
      if (index >= 0) [pair[1]] = left.splice(index, 1);
    }
  }
  return [...pairs, ...left.map((item): Pair<T> => [undefined, item])];
}

/** What both answers say, and the differences in the order of the sentence. */
export function compare([first = [], second = []]: SceneEvent[][]) {
  const agreed: SceneEvent[] = [];
  const differences: Versions[] = [];
  const pairs = pairOff(bare(first), bare(second), [
    sameEvent,
    (a, b) => sameHead(a, b) && sameArguments(a, b),
    sameHead,
    (a, b) => a.type === b.type && overlaps(a.trigger, b.trigger),
    (a, b) => overlaps(a.trigger, b.trigger),
  ]);
  const start = ([a, b]: Pair<SceneEvent>) => (a ?? b)?.trigger.start ?? 0;
  for (const [a, b] of pairs.sort((x, y) => start(x) - start(y))) {
    if (!a || !b || a.type !== b.type) {
      differences.push({ kind: "event", sides: [a, b] });
      continue;
    }
    const shared: Argument[] = [];
    const others = pairs.flat().flatMap((each) => (each && each !== a && each !== b ? each : []));
    const values = valuesOf(a).filter(([name, value]) => valueFor(b, name) === value);
    const event = { ...withValues(a, values), arguments: shared };
    const host: Host = { event, triggers: [a.trigger, b.trigger], others };
    if (!sameHead(a, b)) differences.push({ kind: "trigger", sides: host.triggers, host });
    for (const name of differingAttributes(a, b)) {
      differences.push({
        kind: "attribute",
        name,
        sides: [valueFor(a, name), valueFor(b, name)],
        host,
      });
    }
    const fillers = pairOff(a.arguments, b.arguments, [
      sameArgument,
      (x, y) => x.role === y.role && overlaps(x, y),
      sameSpan,
      (x, y) => x.role === y.role,
    ]);
    for (const [x, y] of fillers) {
      if (x && y && sameArgument(x, y)) shared.push(x);
      else differences.push({ kind: "argument", sides: [x, y], host });
    }
    agreed.push(event);
  }
  return { agreed, differences: withIds(differences) };
}

function withIds(differences: Versions[]): Difference[] {
  const places = differences.map((each) => {
    const sides = each.kind === "attribute" ? [] : each.sides;
    const spans = [...("host" in each ? each.host.triggers : []), ...sides].map((side) =>
      side && "trigger" in side ? side.trigger : side,
    );
    return `${each.kind} ${spans.map((span) => span && `${span.start}-${span.end}`)}`;
  });
  return differences.map((each, index) => {
    const repeats = places.slice(0, index).filter((place) => place === places[index]).length;
    return { ...each, id: `${places[index]} ${repeats}` };
  });
}

export function choicesFor({ kind, sides }: Difference): number[] {
  return kind !== "trigger" && kind !== "attribute" && sides[0] && sides[1]
    ? [FIRST, SECOND, BOTH, NEITHER]
    : [FIRST, SECOND];
}

const taken = <T>(sides: Pair<T>, choice: number): T[] =>
  sides.flatMap((side, index) => (side && choice & (index + 1) ? [side] : []));

/** The merged event, whose type or trigger the adjudicator may have changed. */
function findHost(events: SceneEvent[], { event, triggers, others }: Host) {
  const sameType = (each: SceneEvent) => each.type === event.type;
  const at = (test: typeof sameSpan, each: SceneEvent) =>
    triggers.some((trigger) => test(trigger, each.trigger));
  const unclaimed = events.filter((each) => !others.some((other) => sameHead(each, other)));
  return (
    events.find((each) => sameType(each) && at(sameSpan, each)) ??
    unclaimed.find((each) => sameType(each) && at(overlaps, each)) ??
    unclaimed.find((each) => at(overlaps, each)) ??
    unclaimed.find(sameType)
  );
}

/** Under another type, a role that it lacks becomes its one role of the same concept. */
function fitted(sides: Pair<Argument>, type: string, schema: Schema): Pair<Argument> {
  const allowed = schema.event_types[type] ?? [];
  const fit = (side?: Argument) => {
    if (!side || allowed.includes(side.role)) return side;
    const [role, ...more] = allowed.filter(
      (each) => schema.roles[each] === schema.roles[side.role],
    );
    return role && !more.length ? { ...side, role } : side;
  };
  return [fit(sides[0]), fit(sides[1])];
}

/** Make the events follow a choice in place of an `earlier` one. Edits made by hand stay. */
export function decide(
  events: SceneEvent[],
  difference: Difference,
  choice: number,
  earlier: number | undefined,
  schema: Schema,
): SceneEvent[] {
  if (difference.kind === "event") {
    const kept = [...events];
    for (const old of taken(difference.sides, earlier ?? NEITHER)) {
      const index = kept.findLastIndex((event) => sameHead(event, old));
      if (index >= 0) kept.splice(index, 1);
    }
    return [...kept, ...taken(difference.sides, choice)];
  }
  const found = findHost(events, difference.host);
  if (!found && !taken<Span | string>(difference.sides, choice).length) return events;
  // Taking a part of an event that was removed brings the event back.
  const host = found ?? difference.host.event;
  return (found ? events : [...events, host]).map((event) => {
    if (event !== host) return event;
    if (difference.kind === "trigger") {
      return { ...event, trigger: taken(difference.sides, choice)[0] ?? event.trigger };
    }
    if (difference.kind === "attribute") {
      return withValue(event, difference.name, difference.sides[choice - 1]);
    }
    const sides = fitted(difference.sides, event.type, schema);
    const kept = event.arguments.filter(
      (old) => !sides.some((side) => side && sameArgument(side, old)),
    );
    return { ...event, arguments: [...kept, ...taken(sides, choice)] };
  });
}

/** Whether the events still hold what a choice took. An edit by hand may have undone it. */
export function follows(
  events: SceneEvent[],
  difference: Difference,
  choice: number,
  schema: Schema,
): boolean {
  if (difference.kind === "event") {
    return taken(difference.sides, choice).every((side) => events.some((e) => sameEvent(e, side)));
  }
  const host = findHost(events, difference.host);
  if (difference.kind === "trigger") {
    return taken(difference.sides, choice).every((side) => host && sameSpan(side, host.trigger));
  }
  if (difference.kind === "attribute") {
    return Boolean(host && valueFor(host, difference.name) === difference.sides[choice - 1]);
  }
  return fitted(difference.sides, host?.type ?? "", schema).every((side, index) => {
    const isHeld = Boolean(side && host?.arguments.some((old) => sameArgument(old, side)));
    return !side || isHeld === Boolean(choice & (index + 1));
  });
}
