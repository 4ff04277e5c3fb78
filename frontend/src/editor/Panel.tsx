import type { ComponentChildren } from "preact";
import { useLayoutEffect, useRef } from "preact/hooks";
import type { State } from "./state";

/** What the prompt asks about: a role, else a step of the caller's question, else an event. */
const ASKED = [".ed-cell.asked", '[aria-current="step"]', ".ed-event[aria-current] .ed-head"];

/** The choices beside the sentence. It scrolls by itself to keep the one in question in sight. */
export function Panel({ state, children }: { state: State; children: ComponentChildren }) {
  const ref = useRef<HTMLDivElement>(null);
  useLayoutEffect(() => {
    const panel = ref.current as HTMLElement;
    const asked = ASKED.map((selector) => panel.querySelector(selector)).find(Boolean);
    if (!asked) return panel.scrollTo(0, 0);
    // The whole event if it fits, and its asked role in any case.
    const event = asked.closest<HTMLElement>(".ed-event");
    if (event && event.offsetHeight <= panel.clientHeight)
      event.scrollIntoView({ block: "nearest" });
    else asked.scrollIntoView({ block: "nearest" });
  }, [JSON.stringify([state.focus, state.current, state.decisions])]);
  // A click changes what is under the pointer, and a double click must not press that too.
  const dropSecondClick = (event: MouseEvent) => event.detail > 1 && event.stopPropagation();
  return (
    <div ref={ref} class="ed-panel" onClickCapture={dropSecondClick}>
      {children}
    </div>
  );
}
