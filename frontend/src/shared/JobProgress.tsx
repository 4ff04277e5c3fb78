import { useEffect, useState } from "preact/hooks";
import { api } from "./api";
import { percent } from "./format";
import { useAction, useLoad } from "./hooks";
import type { Job, Me } from "./types";
import { Notice } from "./ui";

interface Props {
  id: Job["id"];
  title?: string;
  /** Called once, when the job is done, has failed or was cancelled. */
  onEnd?: (job: Job) => void;
}

const STATES = {
  queued: ["Waiting", ""],
  running: ["Running", "info"],
  done: ["Done", "ok"],
  failed: ["Failed", "bad"],
  cancelled: ["Cancelled", ""],
};

export const isUnderWay = (job: Job | null | undefined): boolean =>
  job?.state === "queued" || job?.state === "running";

/** Follows a job until it ends. */
export function JobProgress(props: Props) {
  return <Follow key={props.id} {...props} />;
}

function NoWorker() {
  const command = useLoad<Me>("/api/me").data?.command ?? "scenemark";
  return (
    <Notice kind="warn">
      No worker is running, so this job waits. Start one with <code>{command} worker</code>.
    </Notice>
  );
}

function Follow({ id, title, onEnd }: Props) {
  const [ended, setEnded] = useState(false);
  const { data: job, error, reload } = useLoad<Job>(`/api/jobs/${id}`, ended ? 0 : 700);
  const cancel = useAction();
  const live = !job || isUnderWay(job);
  useEffect(() => {
    if (!job || live) return;
    setEnded(true);
    onEnd?.(job);
  }, [live]);

  const [state, tone] = STATES[job?.state ?? "queued"];
  return (
    <div class="job" data-state={job?.state}>
      <div class="row">
        <span class={`badge ${tone}`} role="status">
          {state}
        </span>
        {title && <strong>{title}</strong>}
        <span class="muted grow">{job?.state !== "failed" && job?.message}</span>
        {job?.state === "running" && <span class="muted num">{percent(job.progress)}</span>}
        {live && (
          <button
            type="button"
            class="small"
            disabled={cancel.busy}
            onClick={() => cancel.run(() => api.post(`/api/jobs/${id}/cancel`).then(reload))}
          >
            Cancel
          </button>
        )}
      </div>
      {live && <progress aria-label={title ?? "Progress"} max={1} value={job?.progress ?? 0} />}
      {live && job?.no_worker && <NoWorker />}
      <Notice kind="error">
        {(job?.state === "failed" && job.error) || cancel.error || error}
      </Notice>
    </div>
  );
}
