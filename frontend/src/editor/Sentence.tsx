import { useLayoutEffect, useMemo, useRef, useState } from "preact/hooks";
import type { Span } from "../shared/types";
import { roleKeys, wordHints } from "./hints";
import { useHints } from "./keys";
import { measure, type Placed, piecesOf, place } from "./layout";
import { type Mark, pendingMark } from "./marks";
import { contains, cover, letterSpans } from "./spans";
import { extendTo, pick, rolesOf, selectedSpan } from "./state";
import type { Editing } from "./useEditor";

/**
 * The sentence, with a hint over each word and the marks under it. Marks are drawn on a layer of
 * their own, so that making one never moves a word, joins letters anew or reorders mixed scripts.
 */
export function Sentence({ editor, marks }: { editor: Editing; marks: Mark[] }) {
  const { project, text, state, set } = editor;
  const block = useRef<HTMLParagraphElement>(null);
  const pieces = useMemo(() => piecesOf(text, editor.words), [text]);
  const words = pieces.filter((piece) => piece.word !== undefined);
  const taken = roleKeys(project, rolesOf(project.schema, state.events[state.current]));
  const hints = useMemo(
    () =>
      wordHints(
        words.map((w) => w.text),
        taken,
      ),
    [text, taken.join()],
  );
  const choosingType = state.focus.step === "type";

  function choose({ start, end }: Span, extend: boolean) {
    const span = { start, end };
    set(extend && selectedSpan(state) ? extendTo(state, span) : pick(state, span, project.schema));
  }
  const typed = useHints(
    hints,
    (index, shifted) => choose(words[index] as Span, shifted),
    (shifted) => shifted || !choosingType,
  );

  const [drag, setDrag] = useState<{ from: Span; to: Span }>();
  /** The word under the pointer or, with Alt held, the letter. */
  function spanAt({ clientX, clientY, altKey }: PointerEvent): Span | undefined {
    const element = document.elementFromPoint(clientX, clientY);
    const host = block.current;
    const word = host && element && pieces[Array.from(host.children).indexOf(element)];
    if (!host || word?.word === undefined) return;
    if (!altKey) return word;
    const x = clientX - host.getBoundingClientRect().left;
    const isUnder = (letter: Span) =>
      measure(host, pieces, letter).some((b) => b.left <= x && x <= b.right);
    return letterSpans(text).find((letter) => contains(word, letter) && isUnder(letter));
  }
  function press(event: PointerEvent) {
    const from = event.button === 0 && spanAt(event);
    if (!from) return;
    block.current?.setPointerCapture(event.pointerId);
    setDrag({ from, to: from });
  }
  function release(event: PointerEvent) {
    if (drag) choose(cover(drag.from, spanAt(event) ?? drag.to), event.shiftKey);
    setDrag(undefined);
  }

  const shown = drag ? [...marks, pendingMark(cover(drag.from, drag.to))] : marks;
  const placed = usePlaces(block, (host) => place(host, pieces, shown), shown);
  const lanes = Math.max(2, ...placed.map(({ lane }) => lane + 1));

  return (
    <div
      class={choosingType ? "ed-sentence choosing-type" : "ed-sentence"}
      style={{ "--lanes": lanes }}
    >
      <div class="ed-marks" aria-hidden="true">
        {shown.map((mark, index) => (
          <MarkView key={index} mark={mark} placed={placed[index]} />
        ))}
      </div>
      <p
        ref={block}
        class="ed-text"
        dir="auto"
        lang={project.language}
        onPointerDown={press}
        onPointerMove={(event) => drag && setDrag({ ...drag, to: spanAt(event) ?? drag.to })}
        onPointerUp={release}
        onPointerCancel={() => setDrag(undefined)}
      >
        {pieces.map(({ start, text, word }) => {
          const hint = hints[word ?? -1];
          return (
            <span
              key={start}
              class={word === undefined ? undefined : "ed-word"}
              data-start={start}
              data-hint={
                hint?.startsWith(typed) ? hint.slice(typed.length) || undefined : undefined
              }
            >
              {text}
            </span>
          );
        })}
      </p>
    </div>
  );
}

const NOWHERE: Placed[] = [];

/** Measure before each paint in which the marks or the width have changed. */
function usePlaces(
  block: { current: HTMLElement | null },
  layOut: (host: HTMLElement) => Placed[],
  marks: Mark[],
): Placed[] {
  const [placed, setPlaced] = useState(NOWHERE);
  const shape = JSON.stringify(marks.map(({ span, label }) => [span.start, span.end, label]));
  useLayoutEffect(() => {
    if (!marks.length) return setPlaced(NOWHERE);
    const host = block.current as HTMLElement;
    let [width, frame] = [0, 0];
    function update() {
      if (host.clientWidth === width) return;
      width = host.clientWidth;
      setPlaced(layOut(host));
    }
    update();
    // On the next frame, as new lanes change the height that is being observed.
    const observer = new ResizeObserver(() => {
      frame = requestAnimationFrame(update);
    });
    observer.observe(host);
    return () => {
      observer.disconnect();
      cancelAnimationFrame(frame);
    };
  }, [shape]);
  return placed;
}

function MarkView({ mark, placed }: { mark: Mark; placed?: Placed }) {
  const first = placed?.boxes[0];
  if (!first) return null;
  return (
    <div class={`ed-mark ${mark.look}`} style={{ "--c": mark.colour, "--lane": placed.lane }}>
      {placed.boxes.map(({ line, left, right }, index) => (
        <i key={index} style={{ "--row": line, left: `${left}px`, width: `${right - left}px` }} />
      ))}
      {mark.label && (
        <span
          style={{ "--row": first.line, left: `${placed.labelLeft}px` }}
          onPointerUp={mark.select}
        >
          {mark.label}
        </span>
      )}
    </div>
  );
}
