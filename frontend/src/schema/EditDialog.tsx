import { useState } from "preact/hooks";
import { usePreview } from "../screening/usePreview";
import { useAction } from "../shared/hooks";
import type { Project } from "../shared/types";
import { Dialog, Notice } from "../shared/ui";
import { Choices } from "./Choices";
import { ImpactSummary, loses } from "./ImpactSummary";
import type { Edit, Impact } from "./types";

interface Props {
  project: Project;
  start: Edit;
  onApply: (edit: Edit) => Promise<void>;
  onClose: () => void;
}

const VERBS = { add: "Add", rename: "Rename", merge: "Merge", retire: "Retire", set: "Save" };

export function EditDialog({ project, start, onApply, onClose }: Props) {
  const { schema } = project;
  const [edit, setEdit] = useState(start);
  const [verb, kind] = edit.action.split("_") as [keyof typeof VERBS, string];
  const filled = edit.name.trim() && edit.to?.trim() !== "" && edit.concept?.trim() !== "";
  const ready = filled && (verb === "retire" || JSON.stringify(edit) !== JSON.stringify(start));
  const url = `/api/projects/${project.slug}/schema/preview`;
  const preview = usePreview<Impact>(url, ready ? edit : null);
  const action = useAction();
  const set = (more: Partial<Edit>) => setEdit({ ...edit, ...more });
  const text = (label: string, field: "name" | "to" | "concept", list?: string) => (
    <label>
      {label}
      <input
        autofocus={field !== "concept" || verb === "set"}
        maxLength={100}
        list={list}
        value={edit[field]}
        onInput={(event) => set({ [field]: event.currentTarget.value })}
      />
    </label>
  );
  const title =
    verb === "add"
      ? `Add ${kind === "type" ? "an event type" : "a role"}`
      : `${verb === "set" ? `The ${kind} of` : VERBS[verb]} ${start.name}`;

  function submit(event: Event) {
    event.preventDefault();
    if (preview.current) action.run(() => onApply(edit));
  }

  return (
    <Dialog title={title} onClose={onClose}>
      <form class="stack" onSubmit={submit}>
        {verb === "add" && text("Name", "name")}
        {verb === "rename" && text("New name", "to")}
        {verb === "merge" && (
          <label>
            Into
            <select value={edit.to} onChange={(event) => set({ to: event.currentTarget.value })}>
              <option value="">Choose a {kind}</option>
              {Object.keys(kind === "type" ? schema.event_types : schema.roles)
                .filter((name) => name !== edit.name)
                .map((name) => (
                  <option key={name} value={name}>
                    {name}
                  </option>
                ))}
            </select>
          </label>
        )}
        {edit.concept !== undefined && (
          <div class="stack tight">
            {text("Concept", "concept", "schema-concepts")}
            <span class="help">One of {schema.concepts.join(", ")}, or a new one.</span>
            <datalist id="schema-concepts">
              {schema.concepts.map((concept) => (
                <option key={concept} value={concept} />
              ))}
            </datalist>
          </div>
        )}
        {edit.roles && (
          <Choices
            legend="Roles, in the order to ask for them"
            options={Object.keys(schema.roles)}
            chosen={edit.roles}
            ordered
            onChange={(roles) => set({ roles })}
          />
        )}
        {edit.types && (
          <Choices
            legend="Types that allow it"
            options={Object.keys(schema.event_types)}
            chosen={edit.types}
            onChange={(types) => set({ types })}
          />
        )}
        <div class="schema-impact">
          <Notice kind="error">{preview.error || action.error}</Notice>
          {preview.data && !preview.error && <ImpactSummary edit={edit} impact={preview.data} />}
          {ready && !preview.data && !preview.error && <p class="muted">Counting labels…</p>}
        </div>
        <div class="row">
          <button
            type="submit"
            class={preview.data && loses(preview.data) ? "danger" : "primary"}
            disabled={!preview.current || action.busy}
          >
            {VERBS[verb]}
          </button>
          <button type="button" onClick={onClose}>
            Cancel
          </button>
        </div>
      </form>
    </Dialog>
  );
}
