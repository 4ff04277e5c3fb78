import type { RefObject } from "preact";
import { useRef, useState } from "preact/hooks";
import type { Span } from "../shared/types";
import { measure, type Piece } from "./layout";
import { contains, cover, letterSpans } from "./spans";

const DOUBLE_TAP = { ms: 400, pixels: 12 };

/** Pick words by a click, a tap or a drag. A double click picks once. */
export function useDrag(
  block: RefObject<HTMLElement | null>,
  pieces: Piece[],
  choose: (span: Span, extend: boolean) => void,
) {
  const [drag, setDrag] = useState<{ from: Span; to: Span }>();
  const lastRelease = useRef<PointerEvent | undefined>(undefined);

  /** The word that `element` is or, with Alt held, its letter under the pointer. */
  function spanOf(element: Element | null, { clientX, altKey }: PointerEvent): Span | undefined {
    const host = block.current;
    const word = host && element && pieces[Array.from(host.children).indexOf(element)];
    if (!host || word?.word === undefined) return;
    if (!altKey) return word;
    const x = clientX - host.getBoundingClientRect().left;
    const isUnder = (letter: Span) =>
      measure(host, pieces, letter).some((box) => box.left <= x && x <= box.right);
    const letters = letterSpans(pieces.map((piece) => piece.text).join(""));
    return letters.find((letter) => contains(word, letter) && isUnder(letter));
  }
  const spanUnder = (event: PointerEvent) =>
    spanOf(document.elementFromPoint(event.clientX, event.clientY), event);

  const handlers = {
    onPointerDown(event: PointerEvent) {
      const from = event.button === 0 && spanOf(event.target as Element, event);
      if (!from || isSecondTap(event, lastRelease.current)) return;
      block.current?.setPointerCapture(event.pointerId);
      setDrag({ from, to: from });
    },
    // Only mouse events count clicks, and this one comes just after the pointer's.
    onMouseDown: (event: MouseEvent) => event.detail > 1 && setDrag(undefined),
    onPointerMove: (event: PointerEvent) =>
      drag && setDrag({ ...drag, to: spanUnder(event) ?? drag.to }),
    onPointerUp(event: PointerEvent) {
      if (drag) choose(cover(drag.from, spanUnder(event) ?? drag.to), event.shiftKey);
      lastRelease.current = event;
      setDrag(undefined);
    },
    onPointerCancel: () => setDrag(undefined),
  };
  return { dragged: drag && cover(drag.from, drag.to), handlers };
}

function isSecondTap(press: PointerEvent, last?: PointerEvent): boolean {
  if (!last || press.pointerType === "mouse") return false;
  const distance = Math.hypot(press.clientX - last.clientX, press.clientY - last.clientY);
  return press.timeStamp - last.timeStamp < DOUBLE_TAP.ms && distance < DOUBLE_TAP.pixels;
}
