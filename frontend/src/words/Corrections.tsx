import { useState } from "preact/hooks";
import { api, apiOf, queryString } from "../shared/api";
import type { CorrectionJson, CorrectionsJson } from "../shared/api-types";
import { count, dateTime, number } from "../shared/format";
import { useAction, useLoad } from "../shared/hooks";
import { JobProgress } from "../shared/JobProgress";
import { useQuery } from "../shared/router";
import type { Job, PageProps, Project } from "../shared/types";
import { Empty, Loaded, Notice, PageHeader, Pager } from "../shared/ui";
import { PreviewDialog } from "./PreviewDialog";
import { wordsPath } from "./parts";
import { Undo } from "./Undo";

export default function Corrections({ project }: PageProps) {
  const [{ page = "1" }, setQuery] = useQuery();
  const load = useLoad<CorrectionsJson>(`${apiOf(project)}/corrections${queryString({ page })}`);
  return (
    <>
      <PageHeader
        title="Corrections"
        about="Changes that one admin made to accepted labels. Each can be undone as a whole."
      />
      <Loaded of={load}>
        {({ corrections, pages }) =>
          corrections.length ? (
            <>
              <ol class="card flush browse-list" aria-label="Corrections">
                {corrections.map((correction) => (
                  <li key={correction.id}>
                    <Entry correction={correction} />
                    <Undo {...{ project, correction }} onUndone={load.reload} />
                  </li>
                ))}
              </ol>
              <Pager page={Number(page)} pages={pages} onPage={(to) => setQuery({ page: to })} />
            </>
          ) : (
            <Empty title="Nothing has been corrected">
              <a href={wordsPath(project, {})}>Look for inconsistent words</a>
            </Empty>
          )
        }
      </Loaded>
      {load.data && <ImportExport project={project} onDone={load.reload} />}
    </>
  );
}

function Entry({ correction }: { correction: CorrectionJson }) {
  const { id, summary, reason, person, at, labels, undone, undoable, undoes } = correction;
  const fixed = undoes ? 0 : labels - undone - undoable;
  return (
    <div class="stack tight grow">
      <div class="row">
        <strong dir="auto">{summary}</strong>
        <span class="badge">{count(labels, "label")}</span>
        {undone > 0 && (
          <span class="badge warn">
            {undone === labels ? "undone" : `${number(undone)} undone`}
          </span>
        )}
        {fixed > 0 && <span class="badge info">{number(fixed)} changed or checked since</span>}
      </div>
      {reason && <blockquote dir="auto">{reason}</blockquote>}
      <span class="muted small">
        No. {id}, by <bdi>{person ?? "a job"}</bdi>, {dateTime(at)}
      </span>
    </div>
  );
}

function ImportExport({ project, onDone }: { project: Project; onDone: () => unknown }) {
  const [job, setJob] = useState<Job>();
  const send = useAction();
  function submit(event: SubmitEvent) {
    event.preventDefault();
    const body = new FormData(event.currentTarget as HTMLFormElement);
    send.run(async () =>
      setJob(await api.post<Job>(`${apiOf(project)}/corrections/uploads`, body)),
    );
  }
  return (
    <section class="card stack" aria-label="Import a corrected export">
      <h2>Import a corrected export</h2>
      <form class="row end" onSubmit={submit}>
        <label class="grow">
          The corrected files, or a zip of their folder
          <input type="file" name="files" multiple required />
        </label>
        <button type="submit" disabled={send.busy}>
          Preview
        </button>
      </form>
      <Notice kind="error">{send.error}</Notice>
      {job && job.state !== "done" && <JobProgress id={job.id} title="Reading" onEnd={setJob} />}
      {job?.state === "done" && (
        <PreviewDialog
          project={project}
          title="Replace accepted labels with these"
          request={{ action: "import", upload: job.id }}
          onDone={() => [setJob(undefined), onDone()]}
          onClose={() => setJob(undefined)}
        />
      )}
    </section>
  );
}
