import { useState } from "preact/hooks";
import type { Project, SceneEvent } from "../shared/types";
import { bare } from "./spans";
import { type State, withEvents } from "./state";

export interface Subject {
  project: Pick<Project, "schema" | "looks" | "guidelines" | "language">;
  text: string;
  /** Each word's start and end, as the API gives them. */
  words: [number, number][];
}

export interface Editing extends Subject {
  state: State;
  /** Go to a new state. One that changes the events can be undone. */
  set: (next: State) => void;
  undo?: () => void;
  redo?: () => void;
}

/** The state of one sentence's editor, with its history. Key the caller by the sentence. */
export function useEditor(subject: Subject, events: SceneEvent[], resumed?: State): Editing {
  const [{ past, state, future }, setHistory] = useState(() => ({
    past: [] as State[],
    state: resumed ?? withEvents({}, bare(events)),
    future: [] as State[],
  }));
  const [before, after] = [past.at(-1), future.at(-1)];

  function set(next: State) {
    const newTrigger =
      next.focus !== state.focus && next.focus.step === "type" && !next.focus.existing;
    const isStep = next.events !== state.events || newTrigger;
    setHistory(
      isStep ? { past: [...past, state], state: next, future: [] } : { past, state: next, future },
    );
  }

  return {
    ...subject,
    state,
    set,
    undo:
      before &&
      (() => setHistory({ past: past.slice(0, -1), state: before, future: [...future, state] })),
    redo:
      after &&
      (() => setHistory({ past: [...past, state], state: after, future: future.slice(0, -1) })),
  };
}
