import "./guidance.css";
import { api, apiOf } from "../shared/api";
import type { PrecedentJson } from "../shared/api-types";
import { Ask } from "../shared/forms";
import { EventList, Marked } from "../shared/Marked";
import type { Project } from "../shared/types";

/** A precedent: its sentence, its answer and the note. */
export function Case({ project, precedent }: { project: Project; precedent: PrecedentJson }) {
  const shown = { project, text: precedent.text, events: precedent.events };
  return (
    <div class="stack tight grow guide-case">
      <p>
        <Marked {...shown} labels={false} />
      </p>
      <EventList {...shown} />
      <blockquote dir="auto">{precedent.note}</blockquote>
    </div>
  );
}

export const maySetPrecedents = (project: Project) => project.role !== "annotator";

interface Props {
  project: Project;
  sentence: number;
  /** The saved note, if it is a precedent already. */
  note?: string | null;
  revision?: string;
  /** What a new note starts from. */
  initial?: string;
  onDone: () => unknown;
  /** Reads the note again after a refusal, since someone else may have changed it. */
  onRefused?: () => unknown;
}

export function MakePrecedent({ project, sentence, note, revision, ...props }: Props) {
  const url = `${apiOf(project)}/precedents/${sentence}`;
  return (
    <Ask
      label={note ? "Edit precedent" : "Make a precedent"}
      title={note ? "Edit the precedent" : "Make this a precedent"}
      confirm="Save"
      act={(fields) =>
        api.put(url, { ...fields, revision }).then(props.onDone, (error) => {
          props.onRefused?.();
          throw error;
        })
      }
    >
      <label>
        What this case settles
        <textarea
          name="note"
          required
          rows={3}
          maxLength={2000}
          dir="auto"
          defaultValue={note ?? props.initial}
        />
      </label>
      <p class="muted small" dir="auto">
        {note
          ? `Saved note: ${note}`
          : "Annotators see the sentence, its accepted label and this note."}
      </p>
    </Ask>
  );
}
