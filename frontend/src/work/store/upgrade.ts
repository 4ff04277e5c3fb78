/** Takes over the answers and drafts that version 0.1 left unsent in local storage. */

import type { State } from "../../editor/state";
import type { SceneEvent } from "../../shared/types";
import { compare } from "../differences";
import { type Backend, LocalStore, type Owner } from "../storage";
import type { Assignment, Verdict } from "../types";
import { idOf, type Marks, marksOn, newMarks, sameAnswer, translateMarks } from "./records";
import type { Sender } from "./sender";
import { type Api, fetchAssignment } from "./server";
import type { Workbench } from "./workbench";

interface Entry {
  key: string;
  order: number;
  action: "submit" | "skip" | "flag";
  assignment: Omit<Assignment, "revision" | "token" | "last_key">;
  body: {
    events?: SceneEvent[];
    verdict?: Verdict;
    seconds?: number;
    note?: string;
    comment?: string;
    schema_version?: number;
  };
  refusal?: { status: number; reason: string };
}

interface Draft {
  state: State;
  note?: string;
  comment?: string;
  text: string;
  schema_version: number;
  seconds: number;
}

const UNKNOWN = "The server no longer has this sentence for you.";
const ANSWERED = "You answered this sentence again while this was waiting to be sent.";
const DRAFTED = "You went on with this sentence on another computer.";
const UNNAMED = { revision: 0, token: "", last_key: "" };

function marksOf({ assignment, body }: Entry): Marks {
  const { events = [], schema_version = assignment.schema_version, ...rest } = body;
  return { ...newMarks(events, schema_version), ...rest };
}

/** Old records name no revision, so each is checked against what the server has. */
export async function upgrade(
  owner: Owner,
  { bench, sender, api }: { bench: Workbench; sender: Sender; api: Api },
  backend?: Backend,
): Promise<void> {
  const outbox = new LocalStore<Entry>(owner, "outbox", backend);
  const drafts = new LocalStore<Draft>(owner, "draft", backend);

  async function itemFor(id: number, text: string) {
    const [current] = await sender.learn(async () => {
      const found = await fetchAssignment(api, { id });
      return found?.sentence.text === text ? [found] : [];
    });
    return current && bench.item(idOf(current));
  }
  const same = (a: Marks, b: Marks) =>
    sameAnswer(
      { ...translateMarks(a, bench.project), note: "" },
      { ...translateMarks(b, bench.project), note: "" },
    );

  for (const entry of outbox.all().sort((a, b) => a.order - b.order)) {
    const item = await itemFor(entry.assignment.id, entry.assignment.sentence.text);
    if (!outbox.get(entry.key)) continue;
    const { key, action, refusal } = entry;
    const marks = marksOf(entry);
    const assignment = item?.assignment ?? { ...entry.assignment, ...UNNAMED };
    const tell = (kind: "stale" | "final" | "other", reason: string) =>
      bench.refusals.set(key, { key, assignment, action, marks, kind, reason });
    // A correction that follows an answer from this same outbox builds on that answer.
    const isKnown = (stored: Marks) =>
      item?.isWaiting ||
      (entry.assignment.answer && same(stored, marksOn({ ...entry.assignment, ...UNNAMED })));

    if (refusal) tell(refusal.status === 409 ? "final" : "other", refusal.reason);
    else if (!item) tell("final", UNKNOWN);
    else if (action === "flag") bench.flag(item, marks);
    else if (item.status !== "answered") bench[action](item, marks);
    else if (action === "submit" && !same(item.marks, marks)) {
      if (isKnown(item.marks)) bench.submit(item, marks);
      else tell("stale", ANSWERED);
    }
    outbox.remove(key);
  }

  for (const key of drafts.keys()) {
    const draft = drafts.get(key);
    const item = draft && (await itemFor(Number(key), draft.text));
    if (draft && drafts.get(key) && item?.isEditable) {
      const { assignment } = item;
      const { note = "", comment = "", seconds, schema_version: schemaVersion } = draft;
      const state = withDecisionIds(draft.state, assignment);
      const marks = { state, note, comment, seconds, schemaVersion };
      // Version 0.1 wrote no keys, so a key means that the server's draft is the newer.
      if (!assignment.last_key) bench.mark(item, marks);
      else if (!same(item.marks, marks)) {
        const refusal = { key, assignment, marks, reason: DRAFTED };
        bench.refusals.set(key, { ...refusal, action: "draft", kind: "stale" });
      }
    }
    drafts.remove(key);
  }
  bench.changed.set(undefined);
}

/** Version 0.1 kept each decision under its difference's place in the list. */
function withDecisionIds(state: State, { answers }: Assignment): State {
  if (!state.decisions || !answers) return state;
  const decided = compare(answers).differences.flatMap(({ id }, place) => {
    const choice = state.decisions?.[place];
    return choice === undefined ? [] : [[id, choice]];
  });
  return { ...state, decisions: Object.fromEntries(decided) };
}
