import type { ComponentChildren } from "preact";
import { KeyButton } from "../editor/keys";
import { EventList, Marked } from "../shared/Marked";
import type { PageProps } from "../shared/types";
import { draftsOf } from "./drafts";
import { outboxOf } from "./outbox";
import { Task } from "./Task";
import type { Assignment } from "./types";

interface Props {
  page: PageProps;
  assignment: Assignment;
  onClose: () => void;
  actions?: ComponentChildren;
}

/** An answer already given: in the editor while the rules allow, and else only to read. */
export function Correction({ page, assignment, onClose, actions }: Props) {
  function leave() {
    draftsOf(page).remove(assignment.id);
    onClose();
  }
  const buttons = (
    <>
      {actions}
      <KeyButton class="quiet" keys={[">"]} onPress={leave}>
        Leave as it is
      </KeyButton>
    </>
  );
  if (assignment.correctable) {
    return (
      <Task
        page={page}
        assignment={assignment}
        actions={buttons}
        onDone={(action, body) => {
          outboxOf(page).add(action, assignment, body);
          onClose();
        }}
      />
    );
  }
  const shown = {
    project: page.project,
    text: assignment.sentence.text,
    events: assignment.answer?.events,
  };
  return (
    <div class="card stack">
      <p class="work-text">
        <Marked {...shown} labels={false} />
      </p>
      <EventList {...shown} />
      <p class="notice">Both answers are in, so yours can no longer be corrected.</p>
      <div class="row">{buttons}</div>
    </div>
  );
}
