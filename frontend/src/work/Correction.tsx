import type { ComponentChildren } from "preact";
import { KeyButton } from "../editor/keys";
import { EventList, Marked } from "../shared/Marked";
import { hasUnsavedChanges, type Item } from "./store/records";
import { Task } from "./Task";
import type { Session } from "./useWorkbench";

interface Props {
  session: Session;
  item: Item;
  onClose: () => void;
  actions?: ComponentChildren;
}

/** A sentence answered or skipped earlier: in the editor while the rules allow, else to read. */
export function Correction({ session, item, onClose, actions }: Props) {
  const { project } = session.bench;
  function leave() {
    session.bench.discardCorrection(item);
    onClose();
  }
  const buttons = (
    <>
      {actions}
      <KeyButton class="quiet" keys={[">"]} onPress={leave}>
        {hasUnsavedChanges(item) ? "Discard changes" : "Leave as it is"}
      </KeyButton>
    </>
  );
  if (item.isEditable) {
    return <Task session={session} item={item} actions={buttons} onDone={onClose} />;
  }
  const shown = { project, text: item.assignment.sentence.text, events: item.marks.state.events };
  return (
    <div class="card stack">
      <p class="work-text">
        <Marked {...shown} labels={false} />
      </p>
      <EventList {...shown} />
      <p class="notice">This sentence has moved on, so your answer can no longer be corrected.</p>
      <div class="row">{buttons}</div>
    </div>
  );
}

/** Says whether the editor shows what is stored, or changes that are not. */
export function CorrectionBadge({ item }: { item: Item }) {
  if (item.status === "open") return null;
  if (item.status === "skipped")
    return <span class="badge info">Skipped. Submit to answer it</span>;
  return hasUnsavedChanges(item) ? (
    <span class="badge warn">Unsaved changes to your answer</span>
  ) : (
    <span class="badge info">Your earlier answer</span>
  );
}
