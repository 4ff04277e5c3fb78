import "./browse.css";
import type { ComponentChildren } from "preact";
import type { SentenceRowJson } from "../shared/api-types";
import type { Project } from "../shared/types";

export const STAGES: Record<string, [name: string, tone?: string]> = {
  filter: ["To filter", "info"],
  annotate: ["To annotate", "info"],
  adjudicate: ["To adjudicate", "warn"],
  audit: ["To audit", "warn"],
  accepted: ["Accepted", "ok"],
  no_event: ["Filtered out"],
  unusable: ["Unusable"],
  unmatched: ["Unmatched"],
  duplicate: ["Repeated text"],
};

export function StageBadge({ stage }: { stage: string }) {
  const [name, tone = ""] = STAGES[stage] ?? [stage];
  return <span class={`badge ${tone}`}>{name}</span>;
}

/** A sentence as a link to its history, with its film below. */
export function SentenceLink(props: {
  project: Project;
  row: SentenceRowJson;
  children?: ComponentChildren;
}) {
  const { project, row } = props;
  return (
    <>
      <a class="browse-text" href={`/p/${project.slug}/sentences/${row.id}`} dir="auto">
        {props.children ?? row.text}
      </a>
      <div class="muted small">
        <bdi>{row.film}</bdi>
        {row.scene ? `, scene ${row.scene}` : ""}
      </div>
    </>
  );
}
