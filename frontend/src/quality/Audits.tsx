import { api, apiOf } from "../shared/api";
import type { AuditsJson, Outcomes, SuspectsJson } from "../shared/api-types";
import { count, number, percent } from "../shared/format";
import { useAction, useLoad } from "../shared/hooks";
import { isUnderWay, JobProgress } from "../shared/JobProgress";
import type { Job, Project } from "../shared/types";
import { Loaded, Notice } from "../shared/ui";

export function Audits({ project }: { project: Project }) {
  const base = apiOf(project);
  const figures = useLoad<AuditsJson>(`${base}/quality/audits`);
  const jobs = useLoad<Job[]>(`${base}/jobs?kind=find+suspects`);
  const start = useAction();
  const job = jobs.data?.[0];
  const found = job?.state === "done" && (job.result as SuspectsJson);
  function search(event: SubmitEvent) {
    event.preventDefault();
    const fields = Object.fromEntries(new FormData(event.target as HTMLFormElement));
    start.run(() => api.post(`${base}/quality/suspects`, fields).then(jobs.reload));
  }
  const outcomes = ({ waiting, checked, changed }: Outcomes) =>
    waiting + checked > 0 && (
      <p>
        {count(checked, "label")} checked, {number(changed)} changed, {number(waiting)} waiting.{" "}
        {waiting > 0 && <a href={`/p/${project.slug}/audit`}>Audit</a>}
      </p>
    );
  return (
    <Loaded of={figures}>
      {({ error_rate: rate, errors_left: left, ...rest }) => (
        <>
          <section class="card stack">
            <h2>Errors left</h2>
            {rate && left && (
              <div class="grid quality-stats">
                <div class="stat">
                  <strong>{percent(rate.value, 1)}</strong>of agreed labels are wrong
                  <small>
                    95% interval {percent(rate.low, 1)} to {percent(rate.high, 1)}
                  </small>
                </div>
                <div class="stat">
                  <strong>{number(left.value)}</strong>expected among the {number(rest.unchecked)}{" "}
                  not audited
                  <small>
                    95% interval {number(left.low)} to {number(left.high)}
                  </small>
                </div>
              </div>
            )}
            {outcomes(rest.random)}
            <p class="muted">
              {!rate && "There is no estimate until a random audit is done. "}
              {percent(project.audit_share)} of the sentences that two people agree on are drawn for
              an audit (<a href={`/p/${project.slug}/settings`}>settings</a>).
              {rate &&
                rest.other_labels > 0 &&
                ` The estimate says nothing of the other ${count(rest.other_labels, "label")}: those adjudicated, audited, imported or made by one person.`}
            </p>
          </section>
          <form class="card stack" onSubmit={search}>
            <h2>Likely wrong labels</h2>
            <p class="muted">
              Three models each train on two thirds of the training labels and read the rest. The
              labels that they doubt most go to the audit queue, with the reason. Dev and test are
              left alone. It takes about as long as two retrains.
            </p>
            {outcomes(rest.chosen)}
            <div class="row end">
              <label>
                Queue at most
                <input type="number" name="count" defaultValue="50" min={1} max={2000} required />
              </label>
              <button type="submit" class="primary" disabled={start.busy || isUnderWay(job)}>
                Find suspects
              </button>
            </div>
            <Notice kind="error">{start.error}</Notice>
            {found ? (
              <Notice kind="ok">
                The last search read {count(found.read, "label")} and queued {number(found.queued)}.
              </Notice>
            ) : (
              job && <JobProgress id={job.id} onEnd={() => [jobs.reload(), figures.reload()]} />
            )}
          </form>
        </>
      )}
    </Loaded>
  );
}
