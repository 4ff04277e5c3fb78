import { useState } from "preact/hooks";
import { api } from "../shared/api";
import type { ExportResultJson } from "../shared/api-types";
import { useAction } from "../shared/hooks";
import { JobProgress } from "../shared/JobProgress";
import type { Job } from "../shared/types";
import { Notice } from "../shared/ui";
import { Losses } from "./Losses";

interface Props {
  base: string;
  /** The call that starts the job. */
  url: string;
  formats: Record<string, string>;
}

/** A worker writes the files, and the download starts by itself. */
export function Export({ base, url, formats }: Props) {
  const [format, setFormat] = useState("jsonl");
  const [job, setJob] = useState<Job>();
  const start = useAction();
  const file = `${base}/downloads/${job?.id}`;
  const made = job?.state === "done" && (job.result as ExportResultJson);

  function submit(event: Event) {
    event.preventDefault();
    start.run(async () => setJob(await api.post<Job>(url, { format })));
  }

  function end(ended: Job) {
    setJob(ended);
    if (ended.state === "done") {
      Object.assign(document.createElement("a"), { href: file, download: "" }).click();
    }
  }

  return (
    <form class="stack" onSubmit={submit}>
      <div class="row end datasets-fields">
        <label class="grow">
          Format
          <select value={format} onChange={(event) => setFormat(event.currentTarget.value)}>
            {Object.entries(formats).map(([name, title]) => (
              <option key={name} value={name}>
                {title}
              </option>
            ))}
          </select>
        </label>
        <button type="submit" class="primary" disabled={start.busy}>
          Download
        </button>
      </div>
      <Notice kind="error">{start.error}</Notice>
      {job && !made && <JobProgress id={job.id} title="Writing the files" onEnd={end} />}
      {made && (
        <>
          <Notice kind="ok">
            The download has started.{" "}
            <a href={file} download>
              Fetch it again
            </a>
          </Notice>
          <Losses title="What the files leave out" losses={made.losses} />
        </>
      )}
    </form>
  );
}
