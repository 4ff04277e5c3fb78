import type { ComponentChildren } from "preact";
import { useState } from "preact/hooks";
import { api, apiOf } from "../shared/api";
import type { ChangedJson, SentenceRowJson } from "../shared/api-types";
import { count } from "../shared/format";
import { Ask } from "../shared/forms";
import type { Project } from "../shared/types";
import { StageBadge } from "./parts";

export interface Target {
  project: Project;
  sentences: number[];
  /** Called with what happened, in words. */
  onDone: (outcome: string) => unknown;
}

export async function change(target: Target, path: string, outcome: string, more?: object) {
  const { project, sentences, onDone } = target;
  const url = `${apiOf(project)}/sentences/${path}`;
  const { changed } = await api.post<ChangedJson>(url, { sentences, ...more });
  const rest = sentences.length - changed;
  await onDone(`${count(changed, "sentence")} ${outcome}.${rest ? ` ${rest} unchanged.` : ""}`);
}

export function SendBack({ label = "Send back", ...target }: Target & { label?: string }) {
  return (
    <Ask
      label={label}
      title={`${label}: ${count(target.sentences.length, "sentence")}`}
      act={(fields) => change(target, "send-back", "sent back", fields)}
    >
      <p>
        A new round opens at the head of the queue. An accepted label stands until that round ends.
        People who have seen the answers are not given the sentence.
      </p>
      <label>
        Reason, for the history
        <input name="reason" maxLength={300} />
      </label>
    </Ask>
  );
}

export function SetAside(target: Target) {
  return (
    <Ask
      label="Set aside"
      title={`Set ${count(target.sentences.length, "sentence")} aside`}
      act={() => change(target, "set-aside", "set aside")}
    >
      <p>
        The round ends unfinished. A sentence keeps any earlier accepted label, and is otherwise
        marked unusable. You can send it back later.
      </p>
    </Ask>
  );
}

export function Reveal(props: { project: Project; id: number; onDone: () => unknown }) {
  return (
    <Ask
      label="Reveal"
      title="Reveal this sentence's answers and comments"
      class="small"
      act={({ never }) =>
        (never
          ? api.put(`${apiOf(props.project)}/never-annotate`)
          : api.post(`${apiOf(props.project)}/sentences/${props.id}/reveal`)
        ).then(props.onDone)
      }
    >
      <p>
        You will never be given this sentence to annotate, since your answer would not be blind.
        Others must finish it. You can still adjudicate it.
      </p>
      <label>
        <input type="checkbox" name="never" />I never annotate in this project, so do not ask again
      </label>
    </Ask>
  );
}

/** Sentences with a box to tick each, and a bar of actions for those ticked. */
export function Picker<T extends SentenceRowJson>(props: {
  rows: T[];
  summary: string;
  cell: (row: T) => ComponentChildren;
  actions: (ids: number[], clear: () => void) => ComponentChildren;
}) {
  const [ticked, setTicked] = useState<number[]>([]);
  const all = props.rows.map((row) => row.id);
  const ids = all.filter((id) => ticked.includes(id));
  return (
    <div class="card flush">
      <div class="row browse-bar">
        <label class="grow">
          <input
            type="checkbox"
            aria-label="Select all on this page"
            checked={ids.length === all.length}
            onChange={() => setTicked(ids.length === all.length ? [] : all)}
          />
          <span role="status">{ids.length ? `${ids.length} selected` : props.summary}</span>
        </label>
        {ids.length > 0 && props.actions(ids, () => setTicked([]))}
      </div>
      <ul class="browse-list">
        {props.rows.map((row) => (
          <li key={row.id}>
            <input
              type="checkbox"
              aria-label={`Select: ${row.text}`}
              checked={ids.includes(row.id)}
              onChange={({ currentTarget: { checked } }) =>
                setTicked(checked ? [...ids, row.id] : ids.filter((id) => id !== row.id))
              }
            />
            <div class="grow">{props.cell(row)}</div>
            <StageBadge stage={row.stage} />
          </li>
        ))}
      </ul>
    </div>
  );
}
