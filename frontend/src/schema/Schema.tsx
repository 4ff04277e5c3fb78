import { useState } from "preact/hooks";
import { api, apiOf } from "../shared/api";
import type { SchemaState, SecondLookJson } from "../shared/api-types";
import { count } from "../shared/format";
import { useLoad } from "../shared/hooks";
import { JobProgress } from "../shared/JobProgress";
import type { Job, KeyAndColour, PageProps } from "../shared/types";
import { Notice, PageHeader } from "../shared/ui";
import { EditDialog } from "./EditDialog";
import { SecondLook } from "./SecondLook";
import { AttributeTable, RoleTable, TypeTable } from "./Tables";
import type { Edit, Kind } from "./types";
import { describe, useKeysAndColours } from "./useKeysAndColours";
import "./schema.css";

export default function Schema({ project, reloadProject }: PageProps) {
  const base = `${apiOf(project)}/schema`;
  const [edit, setEdit] = useState<Edit | null>(null);
  const [lookingFor, setLookingFor] = useState("");
  const [job, setJob] = useState<number | null>(null);
  const [sent, setSent] = useState<number | null>(null);
  const looks = useKeysAndColours(project, reloadProject);
  const state = useLoad<SchemaState>(`${base}/changes`);

  const setKeyOrColour = (kind: Kind, name: string, change: KeyAndColour) =>
    looks.save({ kind, name, change });

  async function apply(edit: Edit) {
    try {
      if (edit.action.endsWith("_type")) await looks.pinDefaults();
      await api.post(`${base}/changes`, { ...edit, schema_version: project.schema_version });
    } finally {
      await Promise.all([reloadProject(), state.reload()]);
    }
    setEdit(null);
    if (edit.action === "add_type") setLookingFor(edit.name.trim());
  }

  function follow(id: number) {
    setLookingFor("");
    setSent(null);
    setJob(id);
  }

  function ended({ result }: Job) {
    setSent((result as SecondLookJson | null)?.sent_back ?? null);
  }

  return (
    <>
      <PageHeader
        title="Schema"
        about="The event types, roles and attributes that people label. Each change shows first what it touches."
      >
        <button
          type="button"
          onClick={() => setEdit({ action: "add_attribute", name: "", values: [], types: [] })}
        >
          Add an attribute
        </button>
        <button
          type="button"
          onClick={() => setEdit({ action: "add_role", name: "", concept: "", types: [] })}
        >
          Add a role
        </button>
        <button
          type="button"
          class="primary"
          onClick={() => setEdit({ action: "add_type", name: "", roles: [] })}
        >
          Add an event type
        </button>
      </PageHeader>
      <div class="schema-notice">
        <Notice kind="error">{looks.error}</Notice>
        {looks.refused.length > 0 && (
          <Notice kind="warn">
            <div class="row">
              <span class="grow">
                Someone changed the keys and colours after you opened this page, and theirs are
                shown. Not saved: {looks.refused.map(describe).join(", ")}.
              </span>
              <button type="button" onClick={() => looks.decide(true)}>
                Save mine now
              </button>
              <button type="button" onClick={() => looks.decide(false)}>
                Discard mine
              </button>
            </div>
          </Notice>
        )}
      </div>
      {job && sent === null && <JobProgress id={job} title="Sending back" onEnd={ended} />}
      <Notice kind="ok">{sent !== null && `Sent back ${count(sent, "sentence")}.`}</Notice>
      <TypeTable
        project={project}
        added={state.data?.added_types ?? []}
        onEdit={setEdit}
        onKeyOrColour={setKeyOrColour}
        onSecondLook={setLookingFor}
      />
      <RoleTable project={project} onEdit={setEdit} onKeyOrColour={setKeyOrColour} />
      <AttributeTable project={project} onEdit={setEdit} />
      {edit && (
        <EditDialog
          project={project}
          start={edit}
          readyMade={state.data?.ready_made ?? {}}
          onApply={apply}
          onClose={() => setEdit(null)}
        />
      )}
      {lookingFor && (
        <SecondLook
          project={project}
          type={lookingFor}
          onSent={follow}
          onClose={() => setLookingFor("")}
        />
      )}
    </>
  );
}
