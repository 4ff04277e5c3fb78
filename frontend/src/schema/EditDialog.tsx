import { useState } from "preact/hooks";
import { usePreview } from "../screening/usePreview";
import { apiOf } from "../shared/api";
import { useAction } from "../shared/hooks";
import type { Project } from "../shared/types";
import { Dialog, Notice } from "../shared/ui";
import { Choices } from "./Choices";
import { ImpactSummary, loses } from "./ImpactSummary";
import { NewAttribute } from "./NewAttribute";
import type { Edit, Impact } from "./types";

interface Props {
  project: Project;
  start: Edit;
  readyMade: Record<string, string[]>;
  onApply: (edit: Edit) => Promise<void>;
  onClose: () => void;
}

const VERBS = { add: "Add", rename: "Rename", merge: "Merge", retire: "Retire", set: "Save" };

const partsOf = (action: string) => action.split("_") as [keyof typeof VERBS, string];

const NEW: Record<string, string> = {
  type: "an event type",
  role: "a role",
  attribute: "an attribute",
};

function titleOf({ action, name, value }: Edit): string {
  const [verb, kind] = partsOf(action);
  if (verb === "add") return kind === "value" ? `Add a value to ${name}` : `Add ${NEW[kind]}`;
  return `${verb === "set" ? `The ${kind} of` : VERBS[verb]} ${value ?? name}`;
}

export function EditDialog({ project, start, readyMade, onApply, onClose }: Props) {
  const { schema } = project;
  const [edit, setEdit] = useState(start);
  const [verb, kind] = partsOf(edit.action);
  const isNewAttribute = edit.action === "add_attribute";
  const has = (name: string) => Object.hasOwn(schema.attributes ?? {}, name.trim());
  // The API would widen an attribute of that name, which is not what this form says.
  const taken = isNewAttribute && has(edit.name) && `There is an attribute ${edit.name} already.`;
  const filled =
    [edit.name, edit.to, edit.concept, edit.value].every((field) => field?.trim() !== "") &&
    !taken &&
    (edit.values?.length ?? 2) > 1;
  const ready = filled && (verb === "retire" || JSON.stringify(edit) !== JSON.stringify(start));
  const url = `${apiOf(project)}/schema/preview`;
  const preview = usePreview<Impact>(url, ready ? edit : null);
  const action = useAction();
  const set = (more: Partial<Edit>) => setEdit({ ...edit, ...more });
  const text = (label: string, field: "name" | "to" | "concept" | "value", list?: string) => (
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

  function submit(event: Event) {
    event.preventDefault();
    if (preview.current) action.run(() => onApply(edit));
  }

  return (
    <Dialog title={titleOf(start)} onClose={onClose}>
      <form class="stack" onSubmit={submit}>
        {isNewAttribute ? (
          <NewAttribute
            edit={edit}
            readyMade={Object.entries(readyMade).filter(([name]) => !has(name))}
            onChange={set}
          />
        ) : (
          verb === "add" && text("Name", kind === "value" ? "value" : "name")
        )}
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
            legend={
              kind === "role"
                ? "Types that allow it"
                : "Types that it applies to (all, if none is ticked)"
            }
            options={Object.keys(schema.event_types)}
            chosen={edit.types}
            onChange={(types) => set({ types })}
          />
        )}
        <div class="schema-impact">
          <Notice kind="error">{taken || preview.error || action.error}</Notice>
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
