import { api, apiOf } from "../shared/api";
import type { CorrectionJson } from "../shared/api-types";
import { count } from "../shared/format";
import { Ask } from "../shared/forms";
import type { Project } from "../shared/types";
import { Notice } from "../shared/ui";

interface Props {
  project: Project;
  correction: CorrectionJson;
  onUndone: (undoing: CorrectionJson) => unknown;
}

export function Undo({ project, correction, onUndone }: Props) {
  const { id, labels, undone, undoable } = correction;
  const kept = labels - undone - undoable;
  if (!undoable) return null;
  return (
    <Ask
      label="Undo"
      class="small"
      title={`Undo this in ${count(undoable, "label")}`}
      act={() =>
        api.post<CorrectionJson>(`${apiOf(project)}/corrections/${id}/undo`).then(onUndone)
      }
    >
      <p dir="auto">{correction.summary}.</p>
      <p>
        Each label goes back to what it was, and its history keeps both steps.{" "}
        {kept
          ? `Not undone, because they have changed since or are being checked: ${kept}.`
          : "A label that someone changes or checks meanwhile is left alone."}
      </p>
    </Ask>
  );
}

/** Says what was just done, and offers to undo it. */
export function Outcome(props: Props) {
  const { summary, labels } = props.correction;
  return (
    <Notice kind="ok">
      <div class="row">
        <span class="grow">
          <bdi>{summary}</bdi>: {count(labels, "label")}.
        </span>
        <Undo {...props} />
      </div>
    </Notice>
  );
}
