import type { SceneEvent, Span } from "../shared/types";

export const sameSpan = (a: Span, b: Span): boolean => a.start === b.start && a.end === b.end;
export const overlaps = (a: Span, b: Span): boolean => a.start < b.end && b.start < a.end;
export const contains = (outer: Span, inner: Span): boolean =>
  outer.start <= inner.start && inner.end <= outer.end;

export const cover = (a: Span, b: Span): Span => ({
  start: Math.min(a.start, b.start),
  end: Math.max(a.end, b.end),
});

const segmenter = new Intl.Segmenter();

/** What a reader takes for one letter, with its accents, leaving out white space. */
export function letterSpans(text: string): Span[] {
  const spans: Span[] = [];
  let start = 0;
  for (const { segment } of segmenter.segment(text)) {
    const end = start + Array.from(segment).length;
    if (segment.trim()) spans.push({ start, end });
    start = end;
  }
  return spans;
}

/** Move one edge by a letter. A span never becomes empty or leaves the text. */
export function nudged(text: string, span: Span, edge: "start" | "end", by: 1 | -1): Span {
  const stops = letterSpans(text).map((letter) => letter[edge]);
  const stop = by > 0 ? stops.find((s) => s > span[edge]) : stops.findLast((s) => s < span[edge]);
  const moved = { start: span.start, end: span.end, [edge]: stop ?? span[edge] };
  return moved.start < moved.end ? moved : span;
}

/** Events as a person's own: without a model's confidence, or the text that the server copies in. */
export function bare(events: SceneEvent[]): SceneEvent[] {
  return events.map(({ confidence, ...event }) => ({
    ...event,
    trigger: withoutText(event.trigger),
    arguments: event.arguments.map(({ confidence, ...argument }) => withoutText(argument)),
  }));
}

const withoutText = <T extends Span>({ text, ...rest }: T) => rest;
