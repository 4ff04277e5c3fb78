import { useState } from "preact/hooks";
import type { Project } from "../shared/types";
import type { State } from "./state";
import { translateState, type Versioned } from "./translate";

export interface Subject {
  project: Versioned & Pick<Project, "looks" | "guidelines" | "language">;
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

interface Step {
  state: State;
  schemaVersion: number;
}

/** Adds undo and redo to a state that the caller owns. Key the caller by the sentence. */
export function useEditor(subject: Subject, state: State, save: (next: State) => void): Editing {
  const [{ past, future }, setHistory] = useState({ past: [] as Step[], future: [] as Step[] });
  const { project } = subject;
  const here = { state, schemaVersion: project.schema_version };
  const [before, after] = [past.at(-1), future.at(-1)];

  function set(next: State) {
    const newTrigger =
      next.focus !== state.focus && next.focus.step === "type" && !next.focus.existing;
    if (next.events !== state.events || newTrigger)
      setHistory({ past: [...past, here], future: [] });
    save(next);
  }
  function go(to: Step, history: { past: Step[]; future: Step[] }) {
    setHistory(history);
    save(translateState(to.state, to.schemaVersion, project));
  }

  return {
    ...subject,
    state,
    set,
    undo: before && (() => go(before, { past: past.slice(0, -1), future: [...future, here] })),
    redo: after && (() => go(after, { past: [...past, here], future: future.slice(0, -1) })),
  };
}
