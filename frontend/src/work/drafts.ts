import { useLayoutEffect, useRef, useState } from "preact/hooks";
import type { State } from "../editor/state";
import { api } from "../shared/api";
import type { PageProps } from "../shared/types";
import { Shelf } from "./storage";
import type { Assignment } from "./types";

export interface Draft {
  state: State;
  note?: string;
  /** A flag's comment that is not sent yet. */
  comment?: string;
}

interface Stored extends Draft {
  text: string;
  schema_version: number;
  seconds: number;
}

const SAVE_AFTER_MS = 700;
const LONGEST_PAUSE_MS = 60_000;

export const draftsOf = (page: PageProps) => new Shelf<Stored>(page, "draft");

/** What this browser kept. After a schema change only the server's draft has today's names. */
export function keptDraft(page: PageProps, assignment: Assignment): Partial<Stored> {
  const kept = draftsOf(page).get(assignment.id);
  if (kept?.text !== assignment.sentence.text) return {};
  const { note, comment, seconds } = kept;
  return kept.schema_version === assignment.schema_version ? kept : { note, comment, seconds };
}

/** Time at work since the caller was first drawn. A coffee break counts as one minute. */
export function useStopwatch(from = 0): () => number {
  const [read] = useState(() => {
    let [total, last] = [from * 1000, performance.now()];
    return () => {
      const now = performance.now();
      total += Math.min(now - last, LONGEST_PAUSE_MS);
      last = now;
      return Math.round(total / 10) / 100;
    };
  });
  return read;
}

/** Keep each change here at once, and on the server soon after. Call the result when done. */
export function useDraft(
  page: PageProps,
  assignment: Assignment,
  draft: Draft,
  seconds: () => number,
) {
  const { id, sentence, schema_version } = assignment;
  const progress = useRef({ changed: false, timer: 0 }).current;
  useLayoutEffect(() => {
    if (!progress.changed) {
      progress.changed = true;
      return;
    }
    draftsOf(page).set(id, { ...draft, text: sentence.text, schema_version, seconds: seconds() });
    clearTimeout(progress.timer);
    progress.timer = setTimeout(() => {
      // A failure loses nothing: the browser has the draft, and the submit carries everything.
      api
        .put(`/api/assignments/${id}/draft`, { events: draft.state.events, schema_version })
        .catch(() => {});
    }, SAVE_AFTER_MS);
  }, [draft.state, draft.note, draft.comment]);

  return () => {
    clearTimeout(progress.timer);
    draftsOf(page).remove(id);
  };
}
