// Fits a sentence and its marks into the room that the page has left for them.
import { lineFinder, type Piece, place, type Segment } from "./layout";
import type { Mark } from "./marks";

/** A line holds, from the top: hints, letters, and lanes of labels. All are in pixels. */
interface Scale {
  font: number;
  hints: number;
  letters: number;
  lane: number;
  label: number;
}

const SCALES: Scale[] = [
  { font: 26, hints: 22, letters: 34, lane: 18, label: 11.5 },
  { font: 23, hints: 20, letters: 30, lane: 17, label: 11 },
  { font: 20, hints: 18, letters: 27, lane: 17, label: 11 },
  { font: 18, hints: 16, letters: 24, lane: 16, label: 11 },
  { font: 16, hints: 13, letters: 21, lane: 14, label: 10.5 },
  { font: 15, hints: 12, letters: 20, lane: 14, label: 10.5 },
  { font: 14, hints: 11, letters: 18, lane: 13, label: 10 },
];

/** Lanes are kept free under every line where they fit, so that a new mark moves no word. */
const SPARE_LANES = [2, 1, 0];

export interface Fit {
  /** Each mark's segments. */
  placed: Segment[][];
  /** Where each line begins. */
  tops: number[];
}

/**
 * Set `block` in the largest scale at which it and its marks fit `frame`, and give each line the
 * lanes that it needs. If the smallest is too large, the frame scrolls.
 */
export function fit(frame: HTMLElement, block: HTMLElement, pieces: Piece[], marks: Mark[]): Fit {
  const sheet = block.parentElement as HTMLElement;
  const words = Array.from(block.querySelectorAll<HTMLElement>(".ed-word"));
  const setPixels = (name: string, value: number) => frame.style.setProperty(name, `${value}px`);

  const { scrollTop } = frame;
  sheet.style.height = "100vh"; // the frame then takes all that it may
  const room = frame.clientHeight;
  for (const word of words) word.style.removeProperty("--depth");

  function attempt(scale: Scale, isLast: boolean): Fit | undefined {
    for (const [name, value] of Object.entries(scale)) setPixels(`--${name}`, value);
    const bare = scale.hints + scale.letters;
    setPixels("--pitch", bare);
    const lines = Math.round(block.offsetHeight / bare);
    // Counting on two lanes a line before any is used keeps the scale steady while one marks.
    if (!isLast && lines * (bare + 1.75 * scale.lane) > room) return;

    const placed = place(block, pieces, marks, scale.label);
    const needed: number[] = Array(lines).fill(0);
    for (const { line, lane } of placed.filter((_, index) => marks[index]?.label).flat()) {
      needed[line] = Math.max(needed[line] ?? 0, lane + 1);
    }
    const height = (spare: number) =>
      needed.reduce((sum, lanes) => sum + bare + Math.max(lanes, spare) * scale.lane, 0);
    const spare = SPARE_LANES.find((each) => height(each) <= room) ?? (isLast ? 0 : undefined);
    if (spare === undefined) return;

    // The stylesheet deepens the line on which a word ends by that word's --depth.
    const lineOf = lineFinder(block);
    const ends = words.map((word) => Array.from(word.getClientRects()).at(-1));
    const wordOn = new Map(ends.map((end, index) => [end && lineOf(end), words[index]]));
    const pitch = bare + spare * scale.lane;
    let bottom = 0;
    const tops = needed.map((lanes, line) => {
      const word = lanes > spare ? wordOn.get(line) : undefined;
      const depth = word ? (lanes - spare) * scale.lane : 0;
      word?.style.setProperty("--depth", `${depth}px`);
      bottom += pitch + depth;
      return bottom - pitch - depth;
    });
    setPixels("--pitch", pitch);
    sheet.style.height = `${bottom}px`;
    return { placed, tops };
  }

  let fitted: Fit | undefined;
  for (const scale of SCALES) fitted ??= attempt(scale, scale === SCALES.at(-1));
  frame.scrollTop = scrollTop;
  return fitted as Fit;
}
