import { useState } from "preact/hooks";
import { Examples } from "../screening/LiveMatches";
import { useSearch } from "../screening/usePreview";
import { api, apiOf } from "../shared/api";
import { count } from "../shared/format";
import { useAction } from "../shared/hooks";
import type { Job, Project } from "../shared/types";
import { Dialog, Notice } from "../shared/ui";

interface Props {
  project: Project;
  type: string;
  onSent: (job: number) => void;
  onClose: () => void;
}

export function SecondLook({ project, type, onSent, onClose }: Props) {
  const url = `${apiOf(project)}/schema/second-look`;
  const [pattern, setPattern] = useState("");
  const preview = useSearch(`${url}/preview`, { type, pattern });
  const action = useAction();

  function submit(event: Event) {
    event.preventDefault();
    action.run(async () => onSent((await api.post<Job>(url, { type, pattern })).id));
  }

  return (
    <Dialog title={`Another look for ${type}`} onClose={onClose} wide>
      <form class="stack" onSubmit={submit}>
        <p class="muted">
          Sentences that were finished before {type} existed may hold one. Those that its templates
          match go back to be labelled again, and keep their accepted label until that is done.
        </p>
        <label>
          Words that signal it
          <input
            autofocus
            dir="auto"
            value={pattern}
            placeholder="dance, waltz, sway ... music"
            onInput={(event) => setPattern(event.currentTarget.value)}
          />
          <small>In any inflection, with commas between. They are saved as a new template.</small>
        </label>
        <div class="template-live stack tight">
          <Notice kind="error">{preview.error || action.error}</Notice>
          {preview.data && (
            <>
              <p class="muted" role="status">
                {count(preview.data.hits, "finished sentence")} to look at again. Examples come from
                training films.
              </p>
              <Examples project={project} type={type} examples={preview.data.sentences} />
            </>
          )}
        </div>
        <div class="row">
          <button
            type="submit"
            class="primary"
            disabled={
              !preview.current ||
              preview.data?.next !== null ||
              action.busy ||
              !(preview.data?.hits || pattern.trim())
            }
          >
            {preview.data?.hits || !pattern.trim() ? "Send back" : "Save the template"}
          </button>
          <button type="button" onClick={onClose}>
            Not now
          </button>
        </div>
      </form>
    </Dialog>
  );
}
