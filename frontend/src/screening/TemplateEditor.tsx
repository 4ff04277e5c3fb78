import { useState } from "preact/hooks";
import { useRevision } from "../scripts/useRevision";
import { api, apiOf } from "../shared/api";
import { useAction } from "../shared/hooks";
import type { Project } from "../shared/types";
import { Dialog, Notice } from "../shared/ui";
import { Help } from "./Help";
import { LiveMatches } from "./LiveMatches";
import type { Draft } from "./types";
import { useSearch } from "./usePreview";

interface Props {
  project: Project;
  draft: Draft;
  onClose: () => void;
  onSaved: () => Promise<void>;
}

export function TemplateEditor({ project, draft, onClose, onSaved }: Props) {
  const base = `${apiOf(project)}/templates`;
  const [type, setType] = useState(draft.type);
  const [pattern, setPattern] = useState(draft.pattern);
  const preview = useSearch(`${base}/preview`, pattern.trim() ? { pattern } : null);
  const action = useAction();
  const write = useRevision(draft.revision);
  const [deleting, setDeleting] = useState(false);
  const change = (request: () => Promise<unknown>) =>
    action.run(() => request().then(onSaved).then(onClose));

  function save(event: Event) {
    event.preventDefault();
    const body = { type, pattern };
    const put = (revision?: string) => api.put(`${base}/${draft.id}`, { ...body, revision });
    change(() => (draft.id ? write(put) : api.post(base, body)));
  }

  if (deleting) {
    const keep = () => setDeleting(false);
    return (
      <Dialog key="delete" title="Delete this template?" onClose={keep}>
        <div class="stack">
          <p class="template-quoted" dir="auto">
            <strong>{draft.type}:</strong> {draft.pattern}
          </p>
          <p>
            Sentences that only this template matches leave the queue, unless someone has begun
            them.
          </p>
          <Notice kind="error">{action.error}</Notice>
          <div class="row end">
            <button type="button" autofocus onClick={keep}>
              Keep it
            </button>
            <button
              type="button"
              class="danger"
              disabled={action.busy}
              onClick={() => change(() => api.delete(`${base}/${draft.id}`))}
            >
              Delete the template
            </button>
          </div>
        </div>
      </Dialog>
    );
  }

  return (
    <Dialog title={draft.id ? "Edit template" : "New template"} onClose={onClose} wide>
      <div class="template-editor">
        <form class="stack" onSubmit={save}>
          <label>
            Event type
            <select value={type} onChange={(event) => setType(event.currentTarget.value)}>
              {Object.keys(project.schema.event_types).map((name) => (
                <option key={name} value={name}>
                  {name}
                </option>
              ))}
            </select>
          </label>
          <label>
            Pattern
            <textarea
              autofocus
              rows={4}
              dir="auto"
              spellcheck={false}
              value={pattern}
              placeholder="shoot, open fire but not shoot ... look"
              onInput={(event) => setPattern(event.currentTarget.value)}
              onKeyDown={(event) =>
                event.key === "Enter" && (event.ctrlKey || event.metaKey) && save(event)
              }
            />
          </label>
          <div class="row">
            <button type="submit" class="primary" disabled={action.busy || !pattern.trim()}>
              Save <kbd>Ctrl ↵</kbd>
            </button>
            <button type="button" onClick={onClose}>
              Cancel <kbd>Esc</kbd>
            </button>
            <span class="grow" />
            {draft.id && (
              <button
                type="button"
                class="danger"
                disabled={action.busy}
                onClick={() => setDeleting(true)}
              >
                Delete
              </button>
            )}
          </div>
          <div class="template-live stack tight">
            <Notice kind="error">{preview.error || action.error}</Notice>
            {preview.data ? (
              <LiveMatches project={project} type={type} preview={preview.data} />
            ) : (
              <p class="muted">Matches from this project's sentences appear as you type.</p>
            )}
          </div>
        </form>
        <Help />
      </div>
    </Dialog>
  );
}
