import { useState } from "preact/hooks";
import { apiOf } from "../shared/api";
import type { GuidelinesChangesJson, GuidelinesVersionJson } from "../shared/api-types";
import { count, dateTime } from "../shared/format";
import { Choice, named } from "../shared/forms";
import { useLoad } from "../shared/hooks";
import type { PageProps, Project } from "../shared/types";
import { Empty, Loaded, Notice, PageHeader, Pager } from "../shared/ui";
import { PreviewDialog } from "../words/PreviewDialog";
import { Diff } from "./Diff";

const PAGE = 5;

export default function Changes({ project }: PageProps) {
  const load = useLoad<GuidelinesVersionJson[]>(`${apiOf(project)}/guidelines/versions`);
  const [page, setPage] = useState(1);
  const later = load.data?.slice(0, -1) ?? [];
  return (
    <>
      <PageHeader title="Changes" about="What each version of the guidelines changed." />
      <Loaded of={load}>
        {() =>
          later.length ? (
            later
              .slice((page - 1) * PAGE, page * PAGE)
              .map((each) => <Version key={each.number} project={project} version={each} />)
          ) : (
            <Empty title="The guidelines are at their first version">
              <p>
                Each time an admin saves them, the changes are listed here, and annotators are told
                before their next sentence.
              </p>
            </Empty>
          )
        }
      </Loaded>
      <Pager page={page} pages={Math.ceil(later.length / PAGE)} onPage={setPage} />
    </>
  );
}

function Version({ project, version }: { project: Project; version: GuidelinesVersionJson }) {
  const { number, summary, person, at } = version;
  const changes = useLoad<GuidelinesChangesJson>(
    `${apiOf(project)}/guidelines/changes?since=${number - 1}&until=${number}`,
  );
  const [type, setType] = useState<string>();
  const [sent, setSent] = useState(0);
  const types = Object.keys(project.schema.event_types);
  const said = changes.data?.passages
    .flatMap(({ heading, pieces }) => [heading, ...pieces.map(({ text }) => text)])
    .join("");
  const firstNamed = types
    .map((name) => ({ name, at: said?.indexOf(name) ?? -1 }))
    .filter(({ at }) => at >= 0)
    .sort((a, b) => a.at - b.at)[0]?.name;
  return (
    <section class="card stack" aria-label={`Version ${number}`}>
      <div class="row">
        <h2>Version {number}</h2>
        <span class="muted grow">{[person, dateTime(at)].filter(Boolean).join(", ")}</span>
        {project.role === "admin" && (
          <button type="button" onClick={() => setType(firstNamed ?? "")}>
            Recheck older labels
          </button>
        )}
      </div>
      {summary && <p dir="auto">{summary}</p>}
      {sent > 0 && (
        <Notice kind="ok">
          {count(sent, "label")} sent to audit. You can undo it under{" "}
          <a href={`/p/${project.slug}/corrections`}>Corrections</a>.
        </Notice>
      )}
      <Loaded of={changes}>{(data) => <Diff changes={data} />}</Loaded>
      {type !== undefined && (
        <PreviewDialog
          project={project}
          title={`Recheck labels from before version ${number}`}
          request={type ? { action: "recheck", type, guidelines_version: number } : null}
          reason={summary}
          fields={() => (
            <Choice
              label="Event type"
              any="Choose…"
              value={type}
              options={named(types)}
              onChange={setType}
            />
          )}
          onDone={({ labels }) => [setSent(labels), setType(undefined)]}
          onClose={() => setType(undefined)}
        />
      )}
    </section>
  );
}
