import { useState } from "preact/hooks";
import { api } from "../shared/api";
import type { ComparisonJson, ReleaseJson } from "../shared/api-types";
import { number } from "../shared/format";
import { useAction, useLoad } from "../shared/hooks";
import { JobProgress } from "../shared/JobProgress";
import { EventList } from "../shared/Marked";
import type { Job, Project } from "../shared/types";
import { Head, Loaded, Notice } from "../shared/ui";

interface Props {
  base: string;
  project: Project;
  releases: ReleaseJson[];
}

export function Compare({ base, project, releases }: Props) {
  const [job, setJob] = useState<Job>();
  const [pair, setPair] = useState({ before: releases[1]?.name, after: releases[0]?.name });
  const start = useAction();

  function submit(event: Event) {
    event.preventDefault();
    start.run(async () => setJob(await api.post<Job>(`${base}/release-comparisons`, pair)));
  }

  return (
    <form class="stack" onSubmit={submit} onChange={() => setJob(undefined)}>
      <div class="row end datasets-fields">
        {(["before", "after"] as const).map((side) => (
          <label key={side} class="grow">
            {side === "before" ? "From" : "To"}
            <select
              value={pair[side]}
              onChange={(event) => setPair({ ...pair, [side]: event.currentTarget.value })}
            >
              {releases.map(({ name }) => (
                <option key={name}>{name}</option>
              ))}
            </select>
          </label>
        ))}
        <button type="submit" class="primary" disabled={start.busy}>
          Compare
        </button>
      </div>
      <Notice kind="error">{start.error}</Notice>
      {job?.state === "done" ? (
        <Changes project={project} url={`${base}/downloads/${job.id}`} />
      ) : (
        job && <JobProgress id={job.id} title="Comparing" onEnd={setJob} />
      )}
    </form>
  );
}

/** The types whose counts differ, the largest change first. */
const changed = (rows: ComparisonJson["events"]) =>
  rows
    .filter((row) => row.before !== row.after)
    .toSorted((a, b) => Math.abs(b.after - b.before) - Math.abs(a.after - a.before));

function Changes({ project, url }: { project: Project; url: string }) {
  return (
    <Loaded of={useLoad<ComparisonJson>(url)}>
      {({ sentences, events, schema, examples }) => (
        <>
          <div class="row spread">
            {Object.entries(sentences).map(([change, size]) => (
              <div key={change} class="stat">
                <strong>{number(size)}</strong> {change === "moved" ? "in another split" : change}
              </div>
            ))}
          </div>
          {schema.added.length > 0 && <p>The schema gained: {schema.added.join("; ")}.</p>}
          {schema.removed.length > 0 && <p>The schema lost: {schema.removed.join("; ")}.</p>}
          <table hidden={!changed(events).length}>
            <Head names={["Events"]} figures={["From", "To"]} />
            <tbody>
              {changed(events).map(({ type, before, after }) => (
                <tr key={type}>
                  <td>{type}</td>
                  <td class="num">{number(before)}</td>
                  <td class="num">{number(after)}</td>
                </tr>
              ))}
            </tbody>
          </table>
          {examples.length > 0 && (
            <h3>
              Relabelled
              {examples.length < (sentences.relabelled ?? 0) && `: the first ${examples.length}`}
            </h3>
          )}
          {examples.map(({ id, text, before, after }, index) => (
            <div key={index} class="stack tight">
              <p dir="auto">{text || id}</p>
              <div class="datasets-sides">
                <span class="muted">From</span>
                <EventList project={project} text={text} events={before} />
                <span class="muted">To</span>
                <EventList project={project} text={text} events={after} />
              </div>
            </div>
          ))}
        </>
      )}
    </Loaded>
  );
}
