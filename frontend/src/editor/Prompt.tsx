import type { ComponentChildren } from "preact";
import { cut } from "../shared/format";
import { Key, KeyButton, useKeys } from "./keys";
import { shortRole } from "./marks";
import { nudged } from "./spans";
import {
  type Focus,
  focusOn,
  isIdle,
  nextRole,
  removeEvent,
  removeFiller,
  resize,
  rest,
  selectedPart,
  selectedSpan,
} from "./state";
import type { Editing } from "./useEditor";

/** Says what the next pick means, beside whatever else can be done at this step. */
export function Prompt({ editor, idle }: { editor: Editing; idle: ComponentChildren }) {
  const { project, state, set } = editor;
  const { focus } = state;
  // One Space too many must not scroll the sentence away.
  useKeys((key) => key === "Space" && focus.step !== "role");
  const more = another(editor);
  const remove = removal(editor);
  return (
    <div class="ed-prompt">
      <p class="grow" aria-live="polite">
        {isIdle(state) ? idle : question(editor)}
      </p>
      {focus.step === "role" && (
        <KeyButton
          key="skip"
          class="small"
          keys={["Space"]}
          onPress={() => set(nextRole(state, project.schema))}
        >
          Next role
        </KeyButton>
      )}
      {more && (
        <KeyButton
          key="more"
          class="small"
          keys={["+", "="]}
          onPress={() => set(focusOn(state, state.current, more.focus))}
        >
          Another {more.name}
        </KeyButton>
      )}
      {remove && (
        <KeyButton key="remove" class="small" keys={["Backspace", "Delete"]} onPress={remove.run}>
          {remove.name}
        </KeyButton>
      )}
      {!isIdle(state) && (
        <KeyButton key="rest" class="small" keys={["Escape", "."]} onPress={() => set(rest(state))}>
          {focus.step === "role" ? "Next event" : "Cancel"}
        </KeyButton>
      )}
    </div>
  );
}

function question({ text, state }: Editing) {
  const { focus } = state;
  const event = state.events[state.current];
  const span = focus.step === "type" ? selectedSpan(state) : event?.trigger;
  const trigger = <bdi>“{span && cut(text, span)}”</bdi>;
  if (focus.step === "type") {
    return (
      <>
        Choose the <strong>type</strong> of {trigger}
      </>
    );
  }
  if (focus.step === "trigger") {
    return (
      <>
        Pick the <strong>trigger</strong> to replace {trigger}
      </>
    );
  }
  const old = event?.arguments[focus.filler ?? -1];
  return (
    <>
      Pick the <strong>{focus.role}</strong>{" "}
      {old ? (
        <>
          to replace <bdi>“{cut(text, old)}”</bdi>
        </>
      ) : (
        <>of {trigger}</>
      )}
    </>
  );
}

/** A second event on the chosen trigger, or a second filler of the role just filled. */
function another({ state }: Editing): { name: string; focus: Focus } | undefined {
  const { focus } = state;
  if (focus.step === "type" && focus.existing) {
    return { name: "event here", focus: { step: "type", span: focus.span } };
  }
  const part = selectedPart(state);
  const role = typeof part === "number" && state.events[state.current]?.arguments[part]?.role;
  return role ? { name: shortRole(role), focus: { step: "role", role } } : undefined;
}

/** Backspace removes what is chosen or was just marked. */
function removal({ state, set }: Editing): { name: string; run: () => void } | undefined {
  const { focus, current } = state;
  const event = state.events[current];
  const part = selectedPart(state);
  if (!event || (focus.step === "type" && !focus.existing)) return;
  if (typeof part === "number") {
    const name = `Remove ${shortRole(event.arguments[part]?.role ?? "")}`;
    return { name, run: () => set(removeFiller(state, current, part)) };
  }
  if (focus.step === "role" && !part) return;
  const name = state.events.length > 1 ? `Remove event #${current + 1}` : "Remove event";
  return { name, run: () => set(removeEvent(state, current)) };
}

const NUDGES = [
  ["start", -1, "Shift+ArrowUp", "Start a letter earlier"],
  ["start", 1, "Shift+ArrowDown", "Start a letter later"],
  ["end", -1, "Shift+ArrowLeft", "End a letter earlier"],
  ["end", 1, "Shift+ArrowRight", "End a letter later"],
] as const;

/** How to make longer and shorter spans, and undo. */
export function Tools({ editor: { text, state, set, undo, redo } }: { editor: Editing }) {
  const nudges = (wanted: "start" | "end") =>
    NUDGES.filter(([edge]) => edge === wanted).map(([edge, by, key, label]) => (
      <KeyButton
        key={key}
        class="quiet small ed-nudge"
        keys={[key]}
        label={label}
        disabled={!selectedSpan(state)}
        onPress={() => set(resize(state, (span) => nudged(text, span, edge, by)))}
      />
    ));
  return (
    <div class="ed-tools">
      <span title="Drag over the words, or pick the first and then the last with Shift held">
        Several words: drag, or <Key name="Shift" />
      </span>
      <span class="grow" title="Or hold Alt and drag over the letters">
        Letters: start {nudges("start")} end {nudges("end")}
      </span>
      <span>
        <KeyButton class="quiet small" keys={["Mod+z"]} disabled={!undo} onPress={() => undo?.()}>
          Undo
        </KeyButton>
        <KeyButton
          class="quiet small"
          keys={["Mod+y", "Mod+Shift+z"]}
          disabled={!redo}
          onPress={() => redo?.()}
        >
          Redo
        </KeyButton>
      </span>
    </div>
  );
}
