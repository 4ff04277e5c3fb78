import { apiOf } from "../shared/api";
import type { Estimate, LinkAgreementJson } from "../shared/api-types";
import { count, percent } from "../shared/format";
import { useLoad } from "../shared/hooks";
import type { Project } from "../shared/types";
import { Empty, Head, Loaded } from "../shared/ui";

/** Agreement on the scenes that two people linked to characters. */
export function Links({ project }: { project: Project }) {
  const load = useLoad<LinkAgreementJson>(`${apiOf(project)}/links/agreement`);
  const base = `/p/${project.slug}`;
  const figure = (share: Estimate | null, of: string) => (
    <p class="card stat">
      <strong>{percent(share?.value)}</strong> of {of} got the same characters
      {share && ` (95% interval ${percent(share.low)} to ${percent(share.high)})`}
    </p>
  );
  const names = (who: string[]) => who.join(", ") || <span class="muted">nobody</span>;
  return (
    <Loaded of={load}>
      {(data) =>
        data.scenes ? (
          <>
            <p class="muted">
              Two people linked {count(data.scenes, "scene")}.{" "}
              {data.waiting > 0 &&
                `${count(data.waiting, "more waits", "more wait")} for a second person. `}
              The first person's links stand until an admin corrects them.
            </p>
            <div class="grid">
              {figure(data.same_arguments, count(data.arguments, "argument"))}
              {data.implied > 0 && figure(data.same_implied, count(data.implied, "implied role"))}
            </div>
            {data.differences.length > 0 && (
              <div class="card flush">
                <table>
                  <Head names={["Where they differ", "Words", "First", "Second"]} />
                  <tbody>
                    {data.differences.map((row, index) => (
                      <tr key={index}>
                        <td dir="auto">
                          <a href={`${base}/link?film=${row.film_id}&sentence=${row.sentence}`}>
                            {row.text}
                          </a>
                          <div class="muted small">{row.film}</div>
                        </td>
                        <td dir="auto">{row.role ? `${row.role} of “${row.words}”` : row.words}</td>
                        <td>{names(row.first)}</td>
                        <td>{names(row.second)}</td>
                      </tr>
                    ))}
                  </tbody>
                </table>
              </div>
            )}
          </>
        ) : (
          <Empty title="No scene has been linked twice yet">
            <p>
              {project.link_queue
                ? `A second person links ${percent(project.link_sample_share)} of the scenes. Waiting for one: ${data.waiting}.`
                : "Once the Link queue is on, a second person links a share of its scenes."}
            </p>
            <a href={`${base}/settings`}>Open the settings</a>
          </Empty>
        )
      }
    </Loaded>
  );
}
