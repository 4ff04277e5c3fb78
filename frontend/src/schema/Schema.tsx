import { useRef, useState } from "preact/hooks";
import { typeKeys } from "../editor/hints";
import { api } from "../shared/api";
import { typeColour } from "../shared/colours";
import { count } from "../shared/format";
import { useAction, useLoad } from "../shared/hooks";
import { JobProgress } from "../shared/JobProgress";
import type { Job, KeyAndColour, PageProps, Project } from "../shared/types";
import { Notice, PageHeader } from "../shared/ui";
import { EditDialog } from "./EditDialog";
import { SecondLook } from "./SecondLook";
import { RoleTable, TypeTable } from "./Tables";
import type { Edit, Kind } from "./types";
import "./schema.css";

export default function Schema({ project, reloadProject }: PageProps) {
  const url = `/api/projects/${project.slug}`;
  const base = `${url}/schema`;
  const [edit, setEdit] = useState<Edit | null>(null);
  const [lookingFor, setLookingFor] = useState("");
  const [job, setJob] = useState<number | null>(null);
  const [sent, setSent] = useState<number | null>(null);
  const saving = useAction();
  const state = useLoad<{ added_types: string[] }>(`${base}/changes`);

  // A look is saved whole, so each save starts from the server's copy, after the save before it.
  const lastSave = useRef<Promise<unknown>>(Promise.resolve());
  function saveLooks(changed: (now: Project) => Partial<Project["looks"]>) {
    const save = async () => api.patch(`${base}/looks`, changed(await api.get<Project>(url)));
    lastSave.current = lastSave.current.then(save, save);
    return lastSave.current;
  }
  function setLook(kind: Kind, name: string, change: KeyAndColour) {
    const group = `${kind}s` as const;
    const changed = ({ looks }: Project) => ({
      [group]: { [name]: { ...looks[group]?.[name], ...change } },
    });
    return saving.run(() => saveLooks(changed).then(reloadProject));
  }

  async function apply(edit: Edit) {
    try {
      if (edit.action.endsWith("_type")) await saveLooks((now) => ({ types: presentLooks(now) }));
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
    setSent((result as { sent_back: number } | null)?.sent_back ?? null);
  }

  return (
    <>
      <PageHeader
        title="Schema"
        about="The event types and roles that people label. Each change shows first what it touches."
      >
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
        <Notice kind="error">{saving.error}</Notice>
      </div>
      {job && sent === null && <JobProgress id={job} title="Sending back" onEnd={ended} />}
      <Notice kind="ok">{sent !== null && `Sent back ${count(sent, "sentence")}.`}</Notice>
      <TypeTable
        project={project}
        added={state.data?.added_types ?? []}
        onEdit={setEdit}
        onLook={setLook}
        onSecondLook={setLookingFor}
      />
      <RoleTable project={project} onEdit={setEdit} onLook={setLook} />
      {edit && (
        <EditDialog project={project} start={edit} onApply={apply} onClose={() => setEdit(null)} />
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

/** Usual keys and colours follow the list of types. Pinning them keeps people's habits good. */
function presentLooks(project: Project): Record<string, KeyAndColour> {
  const keys = typeKeys(project).map((key) => (/^[a-z1-9]$/.test(key) ? key : undefined));
  return Object.fromEntries(
    Object.keys(project.schema.event_types).map((type, index) => [
      type,
      { key: keys[index], colour: typeColour(project, type) },
    ]),
  );
}
