/** What the browser stores about a sentence, and the one view of it that pages draw. */

import { bare } from "../../editor/spans";
import { type State, withEvents } from "../../editor/state";
import { translateEvents, translateState, type Versioned } from "../../editor/translate";
import type { SceneEvent } from "../../shared/types";
import { compare } from "../differences";
import type { Assignment, Verdict } from "../types";

/** All that a person has entered on one sentence, in the names of `schemaVersion`. */
export interface Marks {
  state: State;
  note: string;
  /** A flag's comment that is not sent yet. */
  comment: string;
  verdict?: Verdict;
  seconds: number;
  schemaVersion: number;
}

/** The newest thing that the person did to a sentence. Only their own actions write it. */
export interface Edit {
  action: "draft" | "submit" | "skip";
  marks: Marks;
  /** Tells the server a retry from a new write. It begins with `chain`. */
  key: string;
  /** Shared by edits that each built on the one before, whichever of them reached the server. */
  chain: string;
  /** The server's revision that the person was working from. */
  base: number;
  /** Rises with each edit in this browser. */
  order: number;
  /** The version of the guidelines that the person had been told of. */
  guidelines?: number;
}

/** What the server last said. It is apart from the edit, so a reply never overwrites a mark. */
export interface Remote {
  assignment: Assignment;
  /** The place in its queue. */
  position: number;
  /** The edit that needs no more sending. It is shown while the server is at `revision`. */
  settled?: { key: string; revision: number | null };
  /** Why the server would not keep this open sentence for the person. */
  lost?: string;
}

export interface Flag {
  key: string;
  assignment: Assignment;
  marks: Marks;
}

/** Work that the server did not take. It stays on show until the person deals with it. */
export interface Refusal extends Flag {
  action: Edit["action"] | "flag";
  reason: string;
  /** `stale`: other work got there first. `final`: sending it again cannot help. */
  kind: "stale" | "final" | "other";
}

/** One sentence as the person should see it now, in today's names. */
export interface Item {
  id: string;
  assignment: Assignment;
  status: "open" | "answered" | "skipped";
  /** The draft, or the answer once there is one. */
  marks: Marks;
  /** Changes to an answered or skipped sentence that the person has not submitted. */
  correction?: Marks;
  /** The server does not have the newest edit yet. */
  isWaiting: boolean;
  /** Whether the person can still change it. */
  isEditable: boolean;
  /** The records that it was made from. `edit` is left out once the server's word replaces it. */
  remote: Remote;
  edit?: Edit;
  correctionEdit?: Edit;
}

/** A restored server hands out old ids again, but never old tokens. */
export const idOf = ({ id, token }: Assignment): string => `${id}-${token}`;

export const randomKey = (): string => crypto.getRandomValues(new Uint32Array(3)).join("-");

/** Whether the server's version is one that the edit's author has seen, or wrote. */
export const buildsOn = (edit: Edit, { revision, last_key }: Assignment): boolean =>
  revision === edit.base || last_key.startsWith(edit.chain);

/** The revision for a write to name. If others wrote meanwhile, the server will refuse it. */
export const revisionFor = (edit: Edit, assignment: Assignment): number =>
  buildsOn(edit, assignment) ? assignment.revision : edit.base;

const STATUS = {
  draft: "open",
  leased: "open",
  expired: "open",
  submit: "answered",
  submitted: "answered",
  skip: "skipped",
  skipped: "skipped",
} as const;

export function itemOf(project: Versioned, remote: Remote, latest?: Edit, correction?: Edit): Item {
  const { assignment, settled } = remote;
  const isWaiting = Boolean(latest) && latest?.key !== settled?.key;
  const edit = isWaiting || settled?.revision === assignment.revision ? latest : undefined;
  const status = STATUS[edit?.action ?? assignment.state];
  return {
    id: idOf(assignment),
    assignment: translateAssignment(assignment, project),
    status,
    marks: translateMarks(edit?.marks ?? marksOn(assignment), project),
    correction: correction && translateMarks(correction.marks, project),
    isWaiting,
    isEditable: assignment.state !== "submitted" || assignment.correctable,
    remote,
    edit,
    correctionEdit: correction,
  };
}

export function newMarks(events: SceneEvent[], schemaVersion: number): Marks {
  return { state: withEvents({}, bare(events)), note: "", comment: "", seconds: 0, schemaVersion };
}

/** The server's answer or draft, or else what the editor starts from. */
export function marksOn(assignment: Assignment): Marks {
  const { answer, draft, answers, label, suggestion, schema_version } = assignment;
  if (answer) {
    const verdict = (answer.verdict || undefined) as Verdict | undefined;
    return { ...newMarks(answer.events, schema_version), verdict, note: answer.note };
  }
  // A script may keep a state of its own there.
  const kept = assignment.draft_state as Marks | null;
  if (kept?.schemaVersion && kept.state?.focus) return kept;
  const events = draft ?? (answers && compare(answers).agreed) ?? label ?? suggestion ?? [];
  return { ...newMarks(events, schema_version), note: assignment.draft_note };
}

export function translateMarks(marks: Marks, project: Versioned): Marks {
  if (marks.schemaVersion >= project.schema_version) return marks;
  const state = translateState(marks.state, marks.schemaVersion, project);
  return { ...marks, state, schemaVersion: project.schema_version };
}

function translateAssignment(assignment: Assignment, project: Versioned): Assignment {
  const { schema_version, suggestion, near_misses, hints = [], answers, label } = assignment;
  if (schema_version >= project.schema_version) return assignment;
  const today = (events: SceneEvent[]) => translateEvents(events, schema_version, project);
  return {
    ...assignment,
    suggestion: suggestion && today(suggestion),
    near_misses: today(near_misses),
    hints: today(hints),
    answers: answers?.map(today) ?? null,
    label: label && today(label),
  };
}

/** JSON in which the order of keys and of list items makes no difference. */
function canonical(value: unknown): string {
  if (typeof value !== "object" || !value) return JSON.stringify(value);
  if (Array.isArray(value)) return `[${[...new Set(value.map(canonical))].sort()}]`;
  const pairs = Object.entries(value).map(([name, each]) => `${name}:${canonical(each)}`);
  return `{${pairs.sort()}}`;
}

/** Merging two types or roles can leave the same mark twice. */
export function withoutRepeats(events: SceneEvent[]): SceneEvent[] {
  const distinct = <T>(all: T[]) => [...new Map(all.map((one) => [canonical(one), one])).values()];
  return distinct(
    bare(events).map((event) => ({ ...event, arguments: distinct(event.arguments) })),
  );
}

/** Whether two sets of marks, in the same names, would make the same answer. */
export function sameAnswer(a: Marks, b: Marks): boolean {
  const answer = ({ state, note, verdict }: Marks) =>
    canonical({ events: bare(state.events), note: note.trim(), verdict });
  return answer(a) === answer(b);
}

export const hasUnsavedChanges = ({ marks, correction }: Item): boolean =>
  correction !== undefined && !sameAnswer(marks, correction);
