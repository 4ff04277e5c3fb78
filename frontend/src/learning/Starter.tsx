import type { Learning } from "../shared/api-types";
import { percent } from "../shared/format";
import { JobProgress } from "../shared/JobProgress";
import { Notice } from "../shared/ui";

interface Props {
  state: Learning;
  onRetry: () => void;
  onEnd: () => unknown;
}

/** The starter's build, and what annotators get until the project has a model of its own. */
export function Starter({ state, onRetry, onEnd }: Props) {
  const { starter, live } = state;
  if (!starter || !state.choices.use_starter) return null;
  const { job, stage } = starter;
  const title = starter.building === "quick" ? "Quick starter" : "Full starter";
  const halted = job?.state === "failed" || job?.state === "cancelled";
  return (
    <>
      {!live && (
        <p>
          <strong>The starter</strong> {stage && <span class="badge ok">In use</span>}{" "}
          <span class="muted">
            {stage
              ? `${stage === "quick" ? "A quick first version" : "It"} suggests events and orders the queue. It learnt from model-labelled sentences, and from none of yours.`
              : "is a first model for film scripts, built once for this installation. Until it is ready, annotators get the templates' hints."}
          </span>
        </p>
      )}
      {job && starter.own_job && <JobProgress id={job.id} title={title} onEnd={onEnd} />}
      {job && !starter.own_job && !halted && (
        <div class="job">
          <div class="row">
            <strong>{title}</strong>
            <span class="muted grow">{job.message || "Waiting for a worker"}</span>
            <span class="muted num">{percent(job.progress)}</span>
          </div>
          <progress aria-label={title} max={1} value={job.progress} />
        </div>
      )}
      {halted && !starter.own_job && (
        <Notice kind="error">{job.error || "Building the starter was cancelled."}</Notice>
      )}
      {halted && (
        <p>
          <button type="button" class="link" onClick={onRetry}>
            Build the starter again
          </button>
        </p>
      )}
    </>
  );
}
