import { useEffect, useState } from "preact/hooks";
import { ago, number } from "../shared/format";
import { useLoad } from "../shared/hooks";
import { isUnderWay, JobProgress } from "../shared/JobProgress";
import type { Job } from "../shared/types";
import { Pager } from "../shared/ui";
import type { Report } from "./types";

const PAGE = 10;
/** In the order of the list: what needs attention comes first. */
const OUTCOMES = {
  refused: ["Refused", "bad"],
  doubtful: ["Imported, to check", "warn"],
  repeated: ["Already here", "warn"],
  skipped: ["Skipped", ""],
  titles: ["Titles", "info"],
  imported: ["Imported", "ok"],
} as const;

const DOUBT = "Check how it was read";

const withDoubts = (row: Report) => ({
  ...row,
  outcome: row.message.startsWith(DOUBT) ? ("doubtful" as const) : row.outcome,
});

/** One import's progress, and its report on each file. */
export function Import(props: { slug: string; job: Job; onChange: () => void }) {
  const { slug, job, onChange } = props;
  const [live, setLive] = useState(isUnderWay(job));
  const [open] = useState(live || Date.now() - Date.parse(job.created_at) < 600_000);
  const [page, setPage] = useState(1);
  const reports = useLoad<Report[]>(`/api/projects/${slug}/imports/${job.id}`, live ? 1000 : 0);
  const all = (reports.data ?? []).map(withDoubts);
  useEffect(() => void (live && all.length && onChange()), [all.length]);

  const groups = Object.entries(OUTCOMES)
    .map(([outcome, [name]]) => ({ name, rows: all.filter((row) => row.outcome === outcome) }))
    .filter(({ rows }) => rows.length);
  const shown = groups.flatMap(({ rows }) => rows).slice((page - 1) * PAGE, page * PAGE);

  function ended() {
    if (!live) return;
    setLive(false);
    reports.reload();
    onChange();
  }

  return (
    <section class="card stack tight" aria-label="Import">
      <JobProgress id={job.id} title={`Import, ${ago(job.created_at)}`} onEnd={ended} />
      {all.length > 0 && (
        <details open={open}>
          <summary>
            {groups.map(({ name, rows }) => `${name}: ${number(rows.length)}`).join(" · ")}
          </summary>
          <table class="scripts-report stacks">
            <tbody>
              {shown.map(({ name, outcome, message, script }) => (
                <tr>
                  <td>
                    <span class={`badge ${OUTCOMES[outcome][1]}`}>{OUTCOMES[outcome][0]}</span>
                  </td>
                  <th scope="row">
                    {script ? <a href={`/p/${slug}/scripts/${script}`}>{name}</a> : name}
                  </th>
                  <td class={outcome === "doubtful" ? "" : "muted"}>{message}</td>
                </tr>
              ))}
            </tbody>
          </table>
          <Pager page={page} pages={Math.ceil(all.length / PAGE)} onPage={setPage} />
        </details>
      )}
    </section>
  );
}
