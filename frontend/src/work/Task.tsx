import type { ComponentChildren } from "preact";
import { useRef, useState } from "preact/hooks";
import { Editor, useEditor } from "../editor/Editor";
import { Key, KeyButton, useKeys } from "../editor/keys";
import { bare } from "../editor/spans";
import type { PageProps, SceneEvent } from "../shared/types";
import { useDecisions } from "./Decisions";
import { compare } from "./differences";
import { keptDraft, useDraft, useStopwatch } from "./drafts";
import { FlagDialog } from "./Flag";
import { type Body, outboxOf } from "./outbox";
import type { Assignment } from "./types";

interface Props {
  page: PageProps;
  assignment: Assignment;
  onDone: (action: "submit" | "skip", body?: Body) => void;
  actions?: ComponentChildren;
}

/** One assignment in the editor, with its draft, clock, note, flag and skip. */
export function Task(props: Props) {
  return <OneTask key={`${props.assignment.id}/${props.assignment.schema_version}`} {...props} />;
}

function startingEvents({ answer, draft, answers, label, suggestion }: Assignment): SceneEvent[] {
  return (
    answer?.events ?? draft ?? (answers && compare(answers).agreed) ?? label ?? suggestion ?? []
  );
}

function OneTask({ page, assignment, onDone, actions }: Props) {
  const { queue, sentence, schema_version } = assignment;
  const [kept] = useState(() => keptDraft(page, assignment));
  const { text, words } = sentence;
  const editor = useEditor(
    { project: page.project, text, words },
    startingEvents(assignment),
    kept.state,
  );
  const [note, setNote] = useState(kept.note ?? "");
  const [comment, setComment] = useState(kept.comment ?? "");
  const [flag, setFlag] = useState<"none" | "open" | "sent">("none");
  const seconds = useStopwatch(kept.seconds);

  const forgetDraft = useDraft(page, assignment, { state: editor.state, note, comment }, seconds);
  const { children: answers, ...adjudication } = useDecisions(editor, assignment.answers);
  const maySkip = !assignment.answer;

  function submit(chosen: SceneEvent[]) {
    onDone("submit", { events: bare(chosen), note, seconds: seconds(), schema_version });
    forgetDraft();
  }
  function skip() {
    onDone("skip");
    forgetDraft();
  }
  function raiseFlag(andSkip: boolean) {
    outboxOf(page).add("flag", assignment, { comment });
    if (andSkip) return skip();
    setComment("");
    setFlag("sent");
  }

  return (
    <>
      <Editor
        editor={editor}
        suggestion={assignment.suggestion}
        nearMisses={assignment.near_misses}
        context={sentence}
        onSubmit={submit}
        submitLabel={assignment.answer ? "Save correction" : undefined}
        question={adjudication.question}
        lead={
          adjudication.lead ??
          (queue === "audit" && (
            <p class="notice">
              This is the accepted label. Submit it as it is, or correct it first.{" "}
              {assignment.reason && <span class="muted">Why it is here: {assignment.reason}</span>}
            </p>
          ))
        }
        actions={
          <>
            {actions}
            <KeyButton class="quiet" keys={["!"]} onPress={() => setFlag("open")}>
              {flag === "sent" ? "Flagged" : "Flag"}
            </KeyButton>
            {maySkip && (
              <KeyButton once class="quiet" keys={["-"]} onPress={skip}>
                Skip
              </KeyButton>
            )}
          </>
        }
      >
        {queue !== "annotate" && <Note note={note} onInput={setNote} />}
        {answers}
      </Editor>
      {flag === "open" && (
        <FlagDialog
          comment={comment}
          onInput={setComment}
          onFlag={raiseFlag}
          onClose={() => setFlag("none")}
          maySkip={maySkip}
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
