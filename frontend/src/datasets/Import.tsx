import { useRef, useState } from "preact/hooks";
import { api } from "../shared/api";
import type {
  PreviewWithOfferJson as LabelPreviewJson,
  MissingAttributeJson,
  LabelImportJson as Outcome,
} from "../shared/api-types";
import { count, number } from "../shared/format";
import { useAction } from "../shared/hooks";
import { JobProgress } from "../shared/JobProgress";
import { Marked, TypeBadge } from "../shared/Marked";
import type { Job, Project } from "../shared/types";
import { Notice } from "../shared/ui";
import { Losses } from "./Losses";

const LISTED_TYPES = 20;
const EFFECTS = {
  accepted: "accepted",
  suggested: "with a suggestion",
  unlabelled: "without labels, to annotate",
  replaced: "replacing an imported label",
  unchanged: "already here",
  refused: "not used",
};

interface Props {
  base: string;
  project: Project;
  formats: Record<string, string>;
  onImported: () => void;
  onSchemaChanged: () => Promise<void>;
}

export function Import({ base, project, formats, onImported, onSchemaChanged }: Props) {
  const [job, setJob] = useState<Job>();
  const form = useRef<HTMLFormElement>(null);
  const send = useAction();
  const outcome = job?.state === "done" ? (job.result as unknown as LabelPreviewJson) : undefined;
  const previewing = job?.kind === "preview labels";
  const start = (path: string, body?: FormData) =>
    send.run(async () => setJob(await api.post<Job>(`${base}/label-imports${path}`, body)));

  function submit(event: SubmitEvent) {
    event.preventDefault();
    start("", new FormData(event.currentTarget as HTMLFormElement));
  }

  /** The preview was made without the attribute, so it is made again. */
  const addAttribute = ({ name, values, types }: MissingAttributeJson) =>
    send.run(async () => {
      const change = { action: "add_attribute", name, values, types };
      try {
        await api.post(`${base}/schema/changes`, {
          ...change,
          schema_version: project.schema_version,
        });
      } finally {
        await onSchemaChanged();
      }
      setJob(await api.post<Job>(`${base}/label-imports`, new FormData(form.current ?? undefined)));
    });

  function end(ended: Job) {
    setJob(ended);
    if (!previewing) onImported();
  }

  return (
    <section class="card stack" aria-labelledby="datasets-import">
      <h2 id="datasets-import">Import labels</h2>
      {/* A preview is of the form as it was sent, so a change withdraws it. */}
      <form
        ref={form}
        class="stack"
        onSubmit={submit}
        onChange={() => previewing && setJob(undefined)}
      >
        <div class="row end datasets-fields">
          <label class="grow">
            Labelled files, or a zip of their folder
            <input type="file" name="files" multiple required />
          </label>
          <label>
            Read as
            <select name="format">
              <option value="">Detect the format</option>
              {Object.entries(formats).map(([name, title]) => (
                <option key={name} value={name}>
                  {title}
                </option>
              ))}
            </select>
          </label>
        </div>
        <fieldset class="stack tight">
          <legend>The labels are</legend>
          <label>
            <input type="radio" name="labels" value="suggestions" defaultChecked />
            Suggestions, for annotators to start from
          </label>
          <label>
            <input type="radio" name="labels" value="accepted" />
            Accepted, to train on and to release as they are
          </label>
        </fieldset>
        <div class="row">
          <button type="submit" disabled={send.busy}>
            Preview
          </button>
          <span class="muted small">Nothing changes until you confirm the preview.</span>
        </div>
      </form>
      <Notice kind="error">{send.error}</Notice>
      {job && !outcome && (
        <JobProgress id={job.id} title={previewing ? "Checking" : "Importing"} onEnd={end} />
      )}
      {outcome && !previewing && (
        <>
          <Notice kind={outcome.refused ? "warn" : "ok"}>
            Imported {count(outcome.sentences, "sentence")}: {effects(outcome)}.
          </Notice>
          <Losses title="Changed or left out" losses={outcome.losses} />
          <Losses title="Overlaps" losses={outcome.overlaps} />
        </>
      )}
      {outcome && previewing && outcome.problem_count > 0 && <Problems outcome={outcome} />}
      {outcome && previewing && !outcome.problem_count && (
        <>
          <Preview project={project} outcome={outcome} />
          {outcome.missing_attributes.map((missing) => (
            <Notice key={missing.name} kind={missing.negated ? "warn" : "info"}>
              <div class="row">
                <span class="grow">{consequence(missing)}</span>
                <button type="button" disabled={send.busy} onClick={() => addAttribute(missing)}>
                  Add {missing.name} to the schema
                </button>
              </div>
            </Notice>
          ))}
          <div class="row">
            <button
              type="button"
              class="primary"
              disabled={send.busy}
              onClick={() => start(`/${job?.id}/confirm`)}
            >
              Import {count(outcome.sentences, "sentence")}
            </button>
            <button type="button" class="quiet" onClick={() => setJob(undefined)}>
              Discard
            </button>
          </div>
        </>
      )}
    </section>
  );
}

const effects = (outcome: Outcome): string =>
  (Object.keys(EFFECTS) as (keyof typeof EFFECTS)[])
    .filter((effect) => outcome[effect])
    .map((effect) => `${number(outcome[effect])} ${EFFECTS[effect]}`)
    .join(", ");

const consequence = ({ name, values, events, negated }: MissingAttributeJson): string =>
  `The files set ${name} (${values.join(", ")}) on ${count(events, "event")}. ` +
  (negated
    ? `Without it, the import leaves out ${count(negated, "negated event")}.`
    : "Without it, the events are imported and these values are lost.");

function Problems({ outcome: { problems, problem_count } }: { outcome: Outcome }) {
  return (
    <>
      <Notice kind="error">
        {count(problem_count, "problem")}, so nothing can be imported. Mend the files and preview
        them again.
      </Notice>
      <ul class="datasets-problems">
        {problems.map((problem, index) => (
          <li key={index}>{problem}</li>
        ))}
        {problem_count > problems.length && <li>{number(problem_count - problems.length)} more</li>}
      </ul>
    </>
  );
}

function Preview({ project, outcome }: { project: Project; outcome: LabelPreviewJson }) {
  const types = Object.entries(outcome.events);
  const splits = Object.entries(outcome.splits).filter(([, size]) => size);
  return (
    <div class="stack">
      <h3>Preview: {outcome.formats.join(" and ")}</h3>
      <p>
        {count(outcome.sentences, "sentence")}: {effects(outcome)}.
        {splits.length > 0 &&
          ` New: ${splits.map(([split, size]) => `${number(size)} in ${split}`).join(", ")}` +
            `, and ${count(outcome.new_films, "film")}.`}
      </p>
      <div class="row">
        {types.slice(0, LISTED_TYPES).map(([type, events]) => (
          <span key={type} class="nowrap">
            <TypeBadge project={project} type={type} /> {number(events)}
          </span>
        ))}
        {types.length > LISTED_TYPES && count(types.length - LISTED_TYPES, "more type")}
      </div>
      {outcome.samples.map((sample, index) => (
        <p key={index}>
          <Marked project={project} text={sample.text} events={sample.events} labels />
        </p>
      ))}
      <Losses title="Changed or left out" losses={outcome.losses} />
      <Losses title="Overlaps" losses={outcome.overlaps} />
    </div>
  );
}
