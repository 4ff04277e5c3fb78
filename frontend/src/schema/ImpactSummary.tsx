import { count, number } from "../shared/format";
import { Notice } from "../shared/ui";
import type { Edit, Impact } from "./types";

export const loses = (impact: Impact) =>
  impact.events_lost + impact.arguments_lost + impact.values_lost > 0;

export function ImpactSummary({ edit, impact }: { edit: Edit; impact: Impact }) {
  const retiring = edit.action === "retire_type";
  const lost = [
    impact.events_lost && count(impact.events_lost, "event"),
    impact.arguments_lost && count(impact.arguments_lost, "argument"),
  ].filter(Boolean);
  return (
    <div class="stack tight" role="status">
      <p>
        This changes <strong>{count(impact.labels, "accepted label")}</strong>
        {impact.archived_labels > 0 && ` (${number(impact.archived_labels)} in archived scripts)`}.
        {impact.templates > 0 &&
          ` It ${retiring ? "deletes" : "moves"} ${count(impact.templates, "template")}.`}
      </p>
      <Notice kind="warn">
        {lost.length > 0 && `Accepted labels lose ${lost.join(" and ")}. This cannot be undone.`}
      </Notice>
      <Notice kind="warn">
        {impact.negated_lost > 0 &&
          `${count(impact.negated_lost, "negated event is", "negated events are")} removed, so as not to read as asserted.`}
      </Notice>
      <Notice kind="warn">
        {impact.values_lost > 0 &&
          `${count(impact.values_lost, "value goes", "values go")} back to the default. This cannot be undone.`}
      </Notice>
      <Notice>
        {edit.action === "add_attribute" &&
          `Events that are already labelled count as “${edit.values?.[0]}”.`}
      </Notice>
      <Notice kind="warn">
        {edit.action.startsWith("merge") && "The two cannot be told apart again afterwards."}
      </Notice>
      <Notice>
        {impact.in_guidelines &&
          `The guidelines mention “${edit.value ?? edit.name}”. Edit them to match.`}
      </Notice>
      <p class="muted small">
        Drafts, answers in progress, suggestions and the live model follow. History and earlier
        releases stay as they are.
      </p>
    </div>
  );
}
