import { bare, overlaps, sameSpan } from "../editor/spans";
import type { Argument, SceneEvent, Span } from "../shared/types";

type Pair<T> = [T | undefined, T | undefined];

/** Finds the merged event, whichever of the two triggers it has by now. */
interface Host {
  type: string;
  triggers: [Span, Span];
}

/** One thing on which two answers differ, with each one's version of it. */
export type Difference =
  | { kind: "event"; sides: Pair<SceneEvent> }
  | { kind: "trigger"; sides: [Span, Span]; host: Host }
  | { kind: "argument"; sides: Pair<Argument>; host: Host };

/** A choice is the sum of the sides that it takes. */
export const [NEITHER, FIRST, SECOND, BOTH] = [0, 1, 2, 3];

const sameArgument = (a: Argument, b: Argument) => a.role === b.role && sameSpan(a, b);
const sameHead = (a: SceneEvent, b: SceneEvent) =>
  a.type === b.type && sameSpan(a.trigger, b.trigger);
const sameEvent = (a: SceneEvent, b: SceneEvent) =>
  sameHead(a, b) &&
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
export function compare(answers: [SceneEvent[], SceneEvent[]]) {
  const agreed: SceneEvent[] = [];
  const differences: Difference[] = [];
  const pairs = pairOff(bare(answers[0]), bare(answers[1]), [
    sameEvent,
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
    const host: Host = { type: a.type, triggers: [a.trigger, b.trigger] };
    if (!sameHead(a, b)) differences.push({ kind: "trigger", sides: host.triggers, host });
    const shared: Argument[] = [];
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
    agreed.push({ ...a, arguments: shared });
  }
  return { agreed, differences };
}

export function choicesFor({ kind, sides }: Difference): number[] {
  return kind !== "trigger" && sides[0] && sides[1]
    ? [FIRST, SECOND, BOTH, NEITHER]
    : [FIRST, SECOND];
}

const taken = <T>(sides: Pair<T>, choice: number): T[] =>
  sides.flatMap((side, index) => (side && choice & (index + 1) ? [side] : []));

/** Make the events follow a choice in place of an `earlier` one. Edits made by hand stay. */
export function decide(
  events: SceneEvent[],
  difference: Difference,
  choice: number,
  earlier = NEITHER,
): SceneEvent[] {
  if (difference.kind === "event") {
    const kept = [...events];
    for (const old of taken(difference.sides, earlier)) {
      const index = kept.findLastIndex((event) => sameHead(event, old));
      if (index >= 0) kept.splice(index, 1);
    }
    return [...kept, ...taken(difference.sides, choice)];
  }
  const { type, triggers } = difference.host;
  const find = (test: typeof sameSpan) =>
    events.find((e) => e.type === type && triggers.some((trigger) => test(trigger, e.trigger)));
  const host = find(sameSpan) ?? find(overlaps);
  return events.map((event) => {
    if (event !== host) return event;
    if (difference.kind === "trigger") {
      return { ...event, trigger: taken(difference.sides, choice)[0] ?? event.trigger };
    }
    const { sides } = difference;
    const kept = event.arguments.filter(
      (old) => !sides.some((side) => side && sameArgument(side, old)),
    );
    return { ...event, arguments: [...kept, ...taken(sides, choice)] };
  });
}
