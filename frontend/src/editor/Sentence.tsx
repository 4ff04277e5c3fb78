import type { RefObject } from "preact";
import { useLayoutEffect, useMemo, useRef, useState } from "preact/hooks";
import type { Span } from "../shared/types";
import { type Fit, fit } from "./fit";
import { roleKeys, wordHints } from "./hints";
import { useHints } from "./keys";
import { type Piece, piecesOf, type Segment } from "./layout";
import { type Mark, pendingMark } from "./marks";
import { contains, sameSpan } from "./spans";
import { extendTo, pick, rolesOf, selectedSpan } from "./state";
import { useDrag } from "./useDrag";
import type { Editing } from "./useEditor";

/**
 * The sentence, with a hint over each word and the marks under it. Marks are drawn on a layer of
 * their own, so that making one never joins letters anew or reorders mixed scripts.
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
  const { dragged, handlers } = useDrag(block, pieces, choose);

  const shown = dragged ? [...marks, pendingMark(dragged)] : marks;
  const { placed, tops } = useFit(block, pieces, shown);
  // In a text so long that it scrolls, a key may pick a word that is out of sight.
  useLayoutEffect(() => {
    const selected = block.current?.parentElement?.querySelector(".ed-mark.selected > :last-child");
    if (!dragged) selected?.scrollIntoView({ block: "nearest" });
  }, [placed]);
  const holdsAnother = ({ span }: Mark) =>
    marks.some((other) => contains(span, other.span) && !sameSpan(span, other.span));

  return (
    <div class={choosingType ? "ed-sentence choosing-type" : "ed-sentence"}>
      <div class="ed-sheet">
        <div class="ed-marks" aria-hidden="true">
          {shown.map((mark, index) => (
            <div
              key={index}
              class={`ed-mark ${mark.look} ${mark.label && holdsAnother(mark) ? "outer" : ""}`}
              style={{ "--c": mark.colour }}
            >
              {placed[index]?.map((segment) => (
                <MarkLine key={segment.line} {...{ mark, segment }} top={tops[segment.line] ?? 0} />
              ))}
            </div>
          ))}
        </div>
        <p ref={block} class="ed-text" dir="auto" lang={project.language} {...handlers}>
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
    </div>
  );
}

/** Fit the sentence before each paint in which its marks or its room have changed. */
function useFit(block: RefObject<HTMLElement | null>, pieces: Piece[], marks: Mark[]): Fit {
  const [fitted, setFitted] = useState<Fit>({ placed: [], tops: [] });
  const shape = JSON.stringify(marks.map(({ span, label }) => [span.start, span.end, label]));
  useLayoutEffect(() => {
    const host = block.current as HTMLElement;
    const frame = host.closest(".ed-sentence") as HTMLElement;
    const column = host.closest(".ed-main") as HTMLElement;
    const boxes = [frame, column, column.parentElement as HTMLElement];
    const sizes = () => boxes.map((box) => [box.clientWidth, box.clientHeight]).join();
    let [fittedTo, request] = ["", 0];
    function update() {
      if (sizes() === fittedTo) return;
      setFitted(fit(frame, host, pieces, marks));
      fittedTo = sizes();
    }
    update();
    // On the next frame, since fitting changes the sizes that are being observed.
    const observer = new ResizeObserver(() => {
      cancelAnimationFrame(request);
      request = requestAnimationFrame(update);
    });
    for (const box of boxes) observer.observe(box);
    return () => {
      observer.disconnect();
      cancelAnimationFrame(request);
    };
  }, [shape, pieces]);
  return fitted;
}

/** A mark is named on every line that it crosses, so that no bar depends on its colour alone. */
function MarkLine({ mark, segment, top }: { mark: Mark; segment: Segment; top: number }) {
  const place = { "--top": `${top}px`, "--level": segment.lane };
  return (
    <>
      {segment.boxes.map(({ left, right }, index) => (
        <i key={index} style={{ ...place, left: `${left}px`, width: `${right - left}px` }} />
      ))}
      {mark.label && (
        // biome-ignore lint/a11y: the list of events offers the same to the keyboard
        <span
          style={{ ...place, left: `${segment.labelLeft}px` }}
          onClick={(event) => event.detail > 1 || mark.select?.()}
        >
          {mark.label}
        </span>
      )}
    </>
  );
}
