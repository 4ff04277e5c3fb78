import type { Span } from "../shared/types";
import type { Mark } from "./marks";
import { overlaps } from "./spans";

/** A stretch of one line, in pixels from the text's left edge. */
export interface Box {
  line: number;
  left: number;
  right: number;
}

/** The part of a mark that lies on one line. Lanes count down from the words. */
export interface Segment {
  line: number;
  boxes: Box[];
  lane: number;
  labelLeft: number;
}

/** A word or the gap between two. The text block has one child element for each. */
export interface Piece extends Span {
  text: string;
  word?: number;
}

export function piecesOf(text: string, words: [number, number][]): Piece[] {
  const letters = Array.from(text);
  const pieces: Piece[] = [];
  function reach(end: number, word?: number) {
    const start = pieces.at(-1)?.end ?? 0;
    if (start < end) pieces.push({ start, end, word, text: letters.slice(start, end).join("") });
  }
  words.forEach(([start, end], word) => {
    reach(start);
    reach(end, word);
  });
  reach(letters.length);
  return pieces;
}

/** Tells which line a rectangle is on, while the block's lines are all of one height. */
export function lineFinder(block: HTMLElement): (rect: DOMRect) => number {
  const { top } = block.getBoundingClientRect();
  const lineHeight = Number.parseFloat(getComputedStyle(block).lineHeight);
  return (rect) => Math.floor((rect.top + rect.height / 2 - top) / lineHeight);
}

/** Where a span lies on screen: several boxes if it wraps or changes direction. */
export function measure(block: HTMLElement, pieces: Piece[], span: Span): Box[] {
  const origin = block.getBoundingClientRect();
  const lineOf = lineFinder(block);
  const range = document.createRange();
  const found = pieces.flatMap((piece, index) => {
    const node = block.children[index]?.firstChild;
    if (!node || !overlaps(piece, span)) return [];
    const letters = Array.from(piece.text);
    const units = (at: number) => letters.slice(0, Math.max(at - piece.start, 0)).join("").length;
    range.setStart(node, units(span.start));
    range.setEnd(node, units(span.end));
    return Array.from(range.getClientRects(), (rect) => ({
      line: lineOf(rect),
      left: rect.left - origin.left,
      right: rect.right - origin.left,
    }));
  });
  const boxes: Box[] = [];
  for (const box of found.sort((a, b) => a.line - b.line || a.left - b.left)) {
    const last = boxes.at(-1);
    if (last?.line === box.line && box.left <= last.right + 1)
      last.right = Math.max(last.right, box.right);
    else if (box.right > box.left) boxes.push(box);
  }
  return boxes;
}

const ruler = document.createElement("canvas").getContext("2d") as CanvasRenderingContext2D;

/** How far a label may reach past the text's edge. */
const OVERHANG = 10;

/**
 * Put each line of each mark in the first lane where its bar and label touch no other. Triggers go
 * first and then the shortest, so that a mark inside another lies nearer to the words.
 */
export function place(
  block: HTMLElement,
  pieces: Piece[],
  marks: Mark[],
  labelSize: number,
): Segment[][] {
  ruler.font = `600 ${labelSize}px ${getComputedStyle(block).fontFamily}`;
  const lanes: Box[][] = [];

  function placeLine(line: number, boxes: Box[], label: string): Segment {
    if (!label) return { line, boxes, lane: 0, labelLeft: 0 };
    const { left, right } = boxes[0] as Box;
    const width = ruler.measureText(label).width + 6;
    // A label wider than its words may lean to either side to stay clear of a neighbour.
    const spots = [(left + right - width) / 2, left - 3, right + 3 - width].map((wish) => {
      const left = Math.max(-OVERHANG, Math.min(wish, block.clientWidth + OVERHANG - width));
      return { line, left, right: left + width };
    });
    for (let lane = 0; ; lane++) {
      const taken = lanes[lane] ?? [];
      const isFree = (box: Box) => !taken.some((other) => touches(box, other));
      const spot = boxes.every(isFree) && spots.find(isFree);
      if (!spot) continue;
      lanes[lane] = [...taken, ...boxes, spot];
      return { line, boxes, lane, labelLeft: spot.left };
    }
  }

  const rank = ({ span, look }: Mark) => (look.includes("trigger") ? 0 : span.end - span.start);
  const placed = new Map<Mark, Segment[]>();
  for (const mark of marks.toSorted((a, b) => rank(a) - rank(b))) {
    const boxes = measure(block, pieces, mark.span);
    const lines = [...new Set(boxes.map((box) => box.line))];
    const on = (line: number) => boxes.filter((box) => box.line === line);
    placed.set(
      mark,
      lines.map((line) => placeLine(line, on(line), mark.label)),
    );
  }
  return marks.map((mark) => placed.get(mark) ?? []);
}

const touches = (a: Box, b: Box) =>
  a.line === b.line && a.left < b.right - 1 && b.left < a.right - 1;
