import { useState } from "preact/hooks";
import { api, apiOf } from "../shared/api";
import { count, number } from "../shared/format";
import { useAction } from "../shared/hooks";
import { TypeBadge } from "../shared/Marked";
import type { Project } from "../shared/types";
import { Notice } from "../shared/ui";
import type { Draft, Proposal, Template } from "./types";

interface Props {
  project: Project;
  waiting: number;
  templates: Template[];
  onEdit: (draft: Draft) => void;
}

export function Proposals({ project, waiting, templates, onEdit }: Props) {
  const [proposals, setProposals] = useState<Proposal[] | null>(null);
  const action = useAction();
  const url = `${apiOf(project)}/templates/proposals`;
  const open = proposals?.filter(
    (one) => !templates.some((t) => t.type === one.type && t.pattern === one.pattern),
  );
  if (!(open?.length ?? waiting)) return null;
  const types = Object.keys(project.schema.event_types);
  return (
    <section class="card stack tight" aria-label="Proposals">
      <h2>{count(open?.length ?? waiting, "proposed template")}</h2>
      <p class="muted">
        From accepted triggers that no template matched.{" "}
        {open
          ? "Each shows its triggers, out of the labelled sentences that hold the word."
          : "Showing them counts as seeing the accepted labels, so you would not label a sentence that is sent back."}
      </p>
      {!open && (
        <div>
          <button
            type="button"
            onClick={() => action.run(async () => setProposals(await api.post<Proposal[]>(url)))}
          >
            Show proposals
          </button>
        </div>
      )}
      <Notice kind="error">{action.error}</Notice>
      {types.map((type) => {
        const own = open?.filter((one) => one.type === type) ?? [];
        return (
          own.length > 0 && (
            <div class="template-proposals" key={type}>
              <TypeBadge project={project} type={type} />
              <div class="row">
                {own.map(({ pattern, triggers, hits }) => (
                  <button
                    type="button"
                    class="small"
                    key={pattern}
                    onClick={() => onEdit({ type, pattern })}
                  >
                    <bdi>{pattern}</bdi>{" "}
                    <span class="muted">
                      {number(triggers)} of {number(hits)}
                    </span>
                  </button>
                ))}
              </div>
            </div>
          )
        );
      })}
    </section>
  );
}
