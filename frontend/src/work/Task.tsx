import type { ComponentChildren } from "preact";
import { useLayoutEffect, useRef, useState } from "preact/hooks";
import { Editor, useEditor } from "../editor/Editor";
import { Key, KeyButton, useKeys } from "../editor/keys";
import { bare } from "../editor/spans";
import { withEvents } from "../editor/state";
import { outsideSchema } from "../editor/translate";
import { Offered, OpenOffered, useOffered } from "../guidance/Offered";
import { count } from "../shared/format";
import type { SceneEvent } from "../shared/types";
import { Confirm } from "./Confirm";
import { useDecisions } from "./Decisions";
import { FlagDialog } from "./Flag";
import type { Item, Marks } from "./store/records";
import { useStopwatch } from "./useStopwatch";
import type { Session } from "./useWorkbench";

interface Props {
  session: Session;
  item: Item;
  /** Called after a submit or a skip. */
  onDone?: () => void;
  actions?: ComponentChildren;
}

/** One assignment in the editor, with its note, flag and skip. */
export function Task(props: Props) {
  const version = props.session.bench.versionNeeded(props.item);
  if (version) return <NewSchema key={version} session={props.session} version={version} />;
  return <OneTask key={props.item.id} {...props} />;
}

const RETRY_MS = 2000;

/** Stands in until this tab has the schema that another tab already uses. */
function NewSchema({ session: { sender }, version }: { session: Session; version: number }) {
  useLayoutEffect(() => {
    const load = () => sender.catchUp(version).catch(() => {});
    load();
    const timer = setInterval(load, RETRY_MS);
    return () => clearInterval(timer);
  }, []);
  return <p class="loading">Loading the new schema…</p>;
}

function OneTask({ session: { bench }, item, onDone, actions }: Props) {
  const { project } = bench;
  const { queue, sentence, suggestion, near_misses, hints, answers, label, reason } =
    item.assignment;
  const marks = item.correction ?? item.marks;
  const isOpen = item.status === "open";
  const lap = useStopwatch();
  const [flag, setFlag] = useState<"none" | "open" | "sent">("none");
  const [unconfirmed, setUnconfirmed] = useState<SceneEvent[]>();

  // Two inputs may come before one redraw, and the second builds on the first.
  let seen = item;
  function act(action: "mark" | "submit" | "skip", changes: Partial<Marks> = {}) {
    const old = seen.correction ?? seen.marks;
    // A correction records the time that it took itself.
    const before = seen.status === "answered" && !seen.correction ? 0 : old.seconds;
    bench[action](seen, {
      ...old,
      ...changes,
      seconds: before + lap(),
      schemaVersion: project.schema_version,
    });
    if (action === "mark") seen = bench.item(item.id) ?? seen;
    else onDone?.();
  }
  const editor = useEditor(
    { project, text: sentence.text, words: sentence.words },
    marks.state,
    (state) => act("mark", { state }),
  );
  const decisions = useDecisions(editor, answers);
  const offered = { project, precedents: useOffered(project, item, marks.state) };
  const unknown = outsideSchema(marks.state.events, project.schema);

  /** Why these events may be a slip, or "". */
  function warningFor(events: SceneEvent[]): string {
    const [marked, open] = [marks.state.events.length, decisions.undecided];
    if (open) return `${count(open, "difference")} undecided.`;
    const dropsEvents = queue !== "annotate" && marked && !events.length;
    return dropsEvents ? `This removes ${count(marked, "event")} from the label.` : "";
  }
  const submit = (events: SceneEvent[]) =>
    act("submit", { state: withEvents(marks.state, events) });
  function onSubmit(events: SceneEvent[]) {
    if (events.length && unknown.length) return;
    if (warningFor(events)) setUnconfirmed(events);
    else submit(events);
  }
  function raiseFlag(andSkip: boolean) {
    bench.flag(item, marks);
    act(andSkip ? "skip" : "mark", { comment: "" });
    setFlag("sent");
  }

  return (
    <>
      {isOpen && item.remote.lost && (
        <div class="notice warn row" role="alert">
          <p class="grow">{item.remote.lost} An answer that you submit may not count.</p>
          <button type="button" onClick={() => bench.forget(item.id)}>
            Go on to the next
          </button>
        </div>
      )}
      {unknown.length > 0 && (
        <p class="notice warn" role="alert">
          The schema does not have {new Intl.ListFormat("en").format(unknown)}. Change or remove
          what you marked that way before you submit.
        </p>
      )}
      <Editor
        editor={editor}
        suggestion={suggestion}
        nearMisses={near_misses}
        hints={hints}
        context={sentence}
        onSubmit={onSubmit}
        submitLabel={item.status === "answered" ? "Save correction" : undefined}
        question={decisions.question}
        aside={<Offered {...offered} />}
        lead={
          decisions.lead ??
          (label && (
            <p class="notice">
              {isOpen ? (
                "This is the accepted label. Submit it as it is, or correct it first."
              ) : (
                <button
                  type="button"
                  class="link"
                  onClick={() => editor.set(withEvents({}, bare(label)))}
                >
                  Start again from the label
                </button>
              )}{" "}
              {reason && <span class="muted">Why it is here: {reason}</span>}
            </p>
          ))
        }
        actions={
          <>
            {actions}
            <KeyButton class="quiet" keys={["!"]} onPress={() => setFlag("open")}>
              {flag === "sent" ? "Flagged" : "Flag"}
            </KeyButton>
            {isOpen && (
              <KeyButton once class="quiet" keys={["-"]} onPress={() => act("skip")}>
                Skip
              </KeyButton>
            )}
            <OpenOffered {...offered} />
          </>
        }
      >
        {queue !== "annotate" && (
          <Note note={marks.note} onInput={(note) => act("mark", { note })} />
        )}
        {decisions.children}
      </Editor>
      {flag === "open" && (
        <FlagDialog
          comment={marks.comment}
          onInput={(comment) => act("mark", { comment })}
          onFlag={raiseFlag}
          onClose={() => setFlag("none")}
          maySkip={isOpen}
        />
      )}
      {unconfirmed && (
        <Confirm
          title={unconfirmed.length ? "Submit it as it is?" : "Submit “No event”?"}
          reason={warningFor(unconfirmed)}
          onConfirm={() => submit(unconfirmed)}
          onClose={() => setUnconfirmed(undefined)}
        />
      )}
    </>
  );
}

function Note({ note, onInput }: { note: string; onInput: (note: string) => void }) {
  const box = useRef<HTMLInputElement>(null);
  useKeys((key) => {
    if (key === ";") box.current?.focus();
    return key === ";";
  });
  function onKeyDown(event: KeyboardEvent) {
    if (!/^(Enter|Escape)$/.test(event.key) || event.isComposing || event.keyCode === 229) return;
    event.preventDefault();
    box.current?.blur();
  }
  return (
    <label class="work-note">
      <span>
        Note <Key name=";" />
      </span>
      <input
        ref={box}
        class="grow"
        dir="auto"
        maxLength={2000}
        placeholder="Optional. Whoever is overruled will see it"
        value={note}
        onInput={(event) => onInput(event.currentTarget.value)}
        onKeyDown={onKeyDown}
      />
    </label>
  );
}
