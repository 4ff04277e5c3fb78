import { count } from "../shared/format";
import { Marked } from "../shared/Marked";
import type { PageProps } from "../shared/types";
import { idOf, type Marks, type Refusal, translateMarks } from "./store/records";
import { VERDICTS } from "./types";
import { useWorkbench } from "./useWorkbench";

/** Says whether all answers have reached the server. */
export function SaveState({ page }: { page: PageProps }) {
  const { bench, trouble } = useWorkbench(page);
  const waiting = bench.waiting().length + bench.flags.keys().length;
  const isStalled = Boolean(trouble && waiting);
  const place = bench.edits.isDurable ? "here" : "in this tab only";
  return (
    <span class={isStalled ? "badge warn" : "sr-only"} role="status">
      {isStalled && `${trouble} ${count(waiting, "answer")} kept ${place}, to be sent by itself.`}
    </span>
  );
}

const HEADINGS: Record<Refusal["action"], string> = {
  draft: "Some marks were not saved.",
  submit: "An answer was not taken.",
  skip: "A skip was not taken.",
  flag: "A flag was not taken.",
};

interface Props {
  page: PageProps;
  /** Opens the sentence with this id in the editor. */
  onEdit?: (id: string) => void;
}

/** Work that the server refused. It stays until the person deals with it. */
export function Refused({ page, onEdit }: Props) {
  const { bench } = useWorkbench(page);
  const { project } = bench;

  function row(refusal: Refusal) {
    const { key, assignment, action, kind, reason } = refusal;
    const item = bench.item(idOf(assignment));
    const marks = translateMarks(refusal.marks, project);
    const mayRedo = kind !== "final" && (action === "flag" || (item?.isEditable ?? true));
    const mayEdit = action !== "flag" && assignment.queue !== "filter";
    const shown = ({ state, verdict, note, comment }: Marks, isAnswer: boolean) => (
      <>
        <Marked project={project} text={assignment.sentence.text} events={state.events} />{" "}
        {isAnswer && !state.events.length && (
          <span class="badge">{VERDICTS[verdict ?? "no_event"]}</span>
        )}
        {(comment || note) && <q dir="auto">{comment || note}</q>}
      </>
    );
    return (
      <div key={key} class="notice error row work-refused" role="alert">
        <div class="grow">
          <p>
            <strong>{HEADINGS[action]}</strong> {reason}
          </p>
          <p>{shown(marks, action === "submit")}</p>
          {kind === "stale" && item?.status === "answered" && (
            <p>
              <strong>Stored:</strong> {shown(item.marks, true)}
            </p>
          )}
        </div>
        {mayRedo && mayEdit && onEdit && (
          <button type="button" onClick={() => onEdit(bench.reinstate(refusal, "draft"))}>
            {kind === "stale" ? "Use these marks" : "Edit"}
          </button>
        )}
        {mayRedo && (kind === "stale" ? !mayEdit : action !== "draft") && (
          <button type="button" onClick={() => bench.reinstate(refusal, action)}>
            {kind === "stale" ? "Use this one" : "Try again"}
          </button>
        )}
        <button type="button" onClick={() => bench.dismiss(refusal)}>
          Dismiss
        </button>
      </div>
    );
  }
  return <>{bench.refusals.all().map(row)}</>;
}
