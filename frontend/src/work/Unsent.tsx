import { count } from "../shared/format";
import { Marked } from "../shared/Marked";
import type { PageProps } from "../shared/types";
import { answered, type Entry, useOutbox } from "./outbox";
import { type Assignment, VERDICTS } from "./types";

/** Says whether all answers have reached the server. */
export function SaveState({ page }: { page: PageProps }) {
  const { outbox, trouble } = useOutbox(page);
  const { length } = outbox.waiting;
  return (
    <span class={trouble && length ? "badge warn" : "sr-only"} role="status">
      {trouble &&
        length > 0 &&
        `${trouble} ${count(length, "answer")} kept here, to be sent by itself.`}
    </span>
  );
}

/** Answers that the server refused. They stay until the person deals with them. */
export function Refused({ page, onEdit }: { page: PageProps; onEdit?: (a: Assignment) => void }) {
  const { outbox, entries } = useOutbox(page);
  function row(entry: Entry) {
    const { assignment, body, refusal } = entry;
    if (!refusal) return null;
    return (
      <div key={entry.key} class="notice error row work-refused" role="alert">
        <div class="grow">
          <p>
            <strong>{entry.action === "flag" ? "A flag" : "An answer"} was not taken.</strong>{" "}
            {refusal.reason}
          </p>
          <Marked project={page.project} text={assignment.sentence.text} events={body.events} />{" "}
          {body.verdict && <span class="badge">{VERDICTS[body.verdict]}</span>}
          {(body.comment || body.note) && <q dir="auto">{body.comment || body.note}</q>}
        </div>
        {onEdit && body.events && refusal.status === 400 && (
          <button
            type="button"
            onClick={() =>
              onEdit({ ...answered(entry), schema_version: page.project.schema_version })
            }
          >
            Edit
          </button>
        )}
        {refusal.status !== 409 && (
          <button type="button" onClick={() => outbox.retry(entry)}>
            Try again
          </button>
        )}
        <button type="button" onClick={() => outbox.discard(entry)}>
          Dismiss
        </button>
      </div>
    );
  }
  return <>{entries.map(row)}</>;
}
