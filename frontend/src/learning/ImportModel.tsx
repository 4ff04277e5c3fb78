import { useState } from "preact/hooks";
import { api, apiOf } from "../shared/api";
import type { CopyableModel, ModelPreview } from "../shared/api-types";
import { useAction, useLoad } from "../shared/hooks";
import { JobProgress } from "../shared/JobProgress";
import type { Job, Project } from "../shared/types";
import { Dialog, Head, Notice } from "../shared/ui";

type Names = ModelPreview["types"];

interface Props {
  project: Project;
  onImported: () => unknown;
  onClose: () => void;
}

/** Choose a saved model or another project's, map its names, and follow its import. */
export function ImportModel({ project, onImported, onClose }: Props) {
  const url = `${apiOf(project)}/model-imports`;
  const [preview, setPreview] = useState<ModelPreview>();
  const [job, setJob] = useState<Job>();
  const action = useAction();
  const result = job?.result as { version: number; live: boolean } | null | undefined;
  const ended = (job: Job) => {
    setJob(job);
    if (job.result) onImported();
  };
  const confirm = ({ token, types, roles }: ModelPreview) =>
    action.run(() => api.post<Job>(`${url}/confirm`, { token, types, roles }).then(setJob));
  return (
    <Dialog title="Import a model" wide={!!preview && !job} onClose={onClose}>
      <div class="stack">
        {job ? (
          <>
            <JobProgress id={job.id} title={preview?.name} onEnd={ended} />
            {result && (
              <Notice kind={result.live ? "ok" : "info"}>
                It is version {result.version}
                {result.live
                  ? ", and is live."
                  : ". It did not beat the live model on dev, so that one stays live."}
              </Notice>
            )}
          </>
        ) : preview ? (
          <Mapping project={project} preview={preview} onChange={setPreview} />
        ) : (
          <Choose
            url={url}
            busy={action.busy}
            onChoose={(body) =>
              action.run(() => api.post<ModelPreview>(url, body).then(setPreview))
            }
          />
        )}
        <Notice kind="error">{action.error}</Notice>
        {preview && !job && (
          <div class="row end">
            <button type="button" onClick={() => setPreview(undefined)}>
              Back
            </button>
            <button
              type="button"
              class="primary"
              disabled={action.busy || !Object.values(preview.types).some(Boolean)}
              onClick={() => confirm(preview)}
            >
              Import
            </button>
          </div>
        )}
      </div>
    </Dialog>
  );
}

function Choose(props: { url: string; busy: boolean; onChoose: (body: unknown) => void }) {
  const others = useLoad<CopyableModel[]>(props.url).data ?? [];
  const upload = (input: HTMLInputElement) => {
    const [file] = input.files ?? [];
    if (!file) return;
    const body = new FormData();
    body.append("file", file);
    props.onChoose(body);
    input.value = "";
  };
  const copy = (event: Event) => {
    event.preventDefault();
    const place = new FormData(event.currentTarget as HTMLFormElement).get("model");
    const { project, version } = others[Number(place)] as CopyableModel;
    props.onChoose({ project, version });
  };
  return (
    <>
      <label>
        A saved model, as a zip
        <input
          type="file"
          accept=".zip"
          disabled={props.busy}
          onChange={(event) => upload(event.currentTarget)}
        />
      </label>
      {others.length > 0 && (
        <form class="row" onSubmit={copy}>
          <label class="grow">
            Or a model of another of your projects
            <select name="model">
              {others.map((each, place) => (
                <option key={`${each.project} ${each.version}`} value={place}>
                  {each.project_name}, version {each.version}
                  {each.live && " (live)"}
                </option>
              ))}
            </select>
          </label>
          <button type="submit" class="learn-beside-field" disabled={props.busy}>
            Copy
          </button>
        </form>
      )}
      <p class="muted" role="status">
        {props.busy ? "Reading the model…" : "You will see how its names map before it is added."}
      </p>
    </>
  );
}

function Mapping(props: {
  project: Project;
  preview: ModelPreview;
  onChange: (preview: ModelPreview) => void;
}) {
  const { preview, onChange } = props;
  const { event_types, roles } = props.project.schema;
  const found = Object.values(preview.types);
  const unfound = Object.keys(event_types).filter((name) => !found.includes(name));
  // A role is lost in a type whose counterpart does not allow it.
  const lost = Object.entries(preview.event_types).flatMap(([type, own]) => {
    const allowed = event_types[preview.types[type] ?? ""];
    const gone = own.filter((role) => {
      const mapped = preview.roles[role];
      return allowed && mapped && !allowed.includes(mapped);
    });
    return gone.length ? [`${gone.join(", ")} in ${type}`] : [];
  });
  return (
    <>
      <p>
        <strong>{preview.name}</strong>{" "}
        <span class="muted">
          is {preview.title} with {preview.encoder}. Its training text is unknown. It goes live
          unless the live model is better on dev.
        </span>
      </p>
      <div class="grid learn-names">
        <NameTable
          what="type"
          names={preview.types}
          choices={Object.keys(event_types)}
          onChange={(types) => onChange({ ...preview, types })}
        />
        <NameTable
          what="role"
          names={preview.roles}
          choices={Object.keys(roles)}
          onChange={(roles) => onChange({ ...preview, roles })}
        />
      </div>
      {unfound.length > 0 && <p class="muted">It will never find: {unfound.join(", ")}.</p>}
      {lost.length > 0 && <p class="muted">Your types have no place for: {lost.join("; ")}.</p>}
    </>
  );
}

function NameTable(props: {
  what: string;
  names: Names;
  choices: string[];
  onChange: (names: Names) => void;
}) {
  const { what, names } = props;
  return (
    <table>
      <Head names={[`Its ${what}`, "Becomes"]} />
      <tbody>
        {Object.entries(names).map(([own, mapped]) => (
          <tr key={own}>
            <td>{own}</td>
            <td>
              <select
                aria-label={`The ${what} ${own} becomes`}
                value={mapped ?? ""}
                onChange={(e) => props.onChange({ ...names, [own]: e.currentTarget.value || null })}
              >
                <option value="">(left out)</option>
                {props.choices.map((name) => (
                  <option key={name} value={name}>
                    {name}
                  </option>
                ))}
              </select>
            </td>
          </tr>
        ))}
      </tbody>
    </table>
  );
}
