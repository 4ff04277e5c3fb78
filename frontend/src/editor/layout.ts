import type { Span } from "../shared/types";
import type { Mark } from "./marks";
import { overlaps } from "./spans";

/** A stretch of one line, in pixels from the text's left edge. */
export interface Box {
  line: number;
  left: number;
  right: number;
}

export interface Placed {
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

/** Where a span lies on screen: several boxes if it wraps or changes direction. */
export function measure(block: HTMLElement, pieces: Piece[], span: Span): Box[] {
  const origin = block.getBoundingClientRect();
  const lineHeight = Number.parseFloat(getComputedStyle(block).lineHeight);
  const range = document.createRange();
  const found = pieces.flatMap((piece, index) => {
    const node = block.children[index]?.firstChild;
    if (!node || !overlaps(piece, span)) return [];
    const letters = Array.from(piece.text);
    const units = (at: number) => letters.slice(0, Math.max(at - piece.start, 0)).join("").length;
    range.setStart(node, units(span.start));
    range.setEnd(node, units(span.end));
    return Array.from(range.getClientRects(), (rect) => ({
      line: Math.floor((rect.top + rect.height / 2 - origin.top) / lineHeight),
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

/** Put each mark in the first lane under the text where its bar and label touch no other. */
export function place(block: HTMLElement, pieces: Piece[], marks: Mark[]): Placed[] {
  ruler.font = `600 11px ${getComputedStyle(block).fontFamily}`;
  const lanes: Box[][] = [];
  return marks.map(({ span, label }) => {
    const boxes = measure(block, pieces, span);
    const [first] = boxes;
    if (!first || !label) return { boxes, lane: 0, labelLeft: 0 };
    const width = ruler.measureText(label).width + 6;
    // A label wider than its words may lean to either side to stay clear of a neighbour.
    const lefts = [(first.left + first.right - width) / 2, first.left - 3, first.right + 3 - width];
    const labels = lefts.map((wish) => {
      const left = Math.max(-12, Math.min(wish, block.clientWidth + 12 - width));
      return { line: first.line, left, right: left + width };
    });
    for (let lane = 0; ; lane++) {
      const taken = lanes[lane] ?? [];
      const isFree = (box: Box) => !taken.some((other) => touches(box, other));
      const spot = boxes.every(isFree) && labels.find(isFree);
      if (!spot) continue;
      lanes[lane] = [...taken, ...boxes, spot];
      return { boxes, lane, labelLeft: spot.left };
    }
  });
}

const touches = (a: Box, b: Box) =>
  a.line === b.line && a.left < b.right - 1 && b.left < a.right - 1;
