import "./editor.css";
import type { ComponentChildren } from "preact";
import { Store, useStore } from "../shared/store";
import type { SceneEvent } from "../shared/types";
import { Events } from "./Events";
import { Guideline } from "./Guideline";
import { Key, KeyButton, useFocusHome } from "./keys";
import { asSuggested, type Mark, marksOf } from "./marks";
import { Offers } from "./Offers";
import { Panel } from "./Panel";
import { Prompt, Tools } from "./Prompt";
import { Sentence } from "./Sentence";
import { isIdle } from "./state";
import { hasManyTypes, Types } from "./Types";
import type { Editing } from "./useEditor";

export { useEditor } from "./useEditor";

export interface EditorProps {
  editor: Editing;
  onSubmit: (events: SceneEvent[]) => void;
  submitLabel?: string;
  /** What a model proposed. Marks that still equal it are drawn dashed, with its confidence. */
  suggestion?: SceneEvent[] | null;
  nearMisses?: SceneEvent[];
  /** Triggers that templates point to, where there is no suggestion. */
  hints?: SceneEvent[];
  context?: { film?: string; heading?: string; before?: string[]; after?: string[] };
  /** A question that takes over the prompt and the digits while no event is being edited. */
  question?: { prompt: ComponentChildren; marks: Mark[] };
  /** Drawn above the events. */
  lead?: ComponentChildren;
  /** Drawn under the sentence. */
  children?: ComponentChildren;
  /** Drawn last, in the room that is left under the sentence. */
  aside?: ComponentChildren;
  /** More buttons for the bar at the foot. */
  actions?: ComponentChildren;
}

/** Past this many characters, the neighbouring lines make room for the sentence. */
const LONG_SENTENCE = 200;

// Stays open from one sentence to the next.
const guidelineShown = new Store(false);

/** The event editor. Pick a trigger, then its type, and then it asks for each role in turn. */
export function Editor(props: EditorProps) {
  const { editor, context = {}, nearMisses = [], hints = [], onSubmit } = props;
  const { state } = editor;
  const { events, focus } = state;
  const suggestion = [...(props.suggestion ?? []), ...nearMisses];
  const question = isIdle(state) ? props.question : undefined;
  const withGuideline = useStore(guidelineShown);
  const typeless = focus.step === "type" && !focus.existing;
  const saysNone = !events.length && !typeless && !props.question;
  const isLong = editor.text.length > LONG_SENTENCE;

  return (
    <section class="editor" aria-label="Editor" {...useFocusHome<HTMLElement>()}>
      <Prompt editor={editor} idle={question?.prompt ?? idlePrompt(events, props)} />
      <div class={hasManyTypes(editor.project) ? "ed-work many-types" : "ed-work"}>
        <div class="ed-main">
          <div class={isLong ? "card ed-card long" : "card ed-card"}>
            <p class="ed-scene">
              <bdi>{context.heading}</bdi> <bdi>{context.film}</bdi>
            </p>
            <Neighbours side="before" lines={context.before} />
            <Sentence
              key={withGuideline} // it is fitted anew to the room that the guideline leaves
              editor={editor}
              marks={[...marksOf(editor, suggestion), ...(question?.marks ?? [])]}
            />
            <Neighbours side="after" lines={context.after} />
            <Tools editor={editor} />
          </div>
          {withGuideline && (
            <Guideline
              project={editor.project}
              type={typeless ? undefined : events[state.current]?.type}
            />
          )}
          <div class="ed-more">{props.children}</div>
          {props.aside}
        </div>
        <Panel state={state}>
          {focus.step === "type" ? (
            <Types editor={editor} />
          ) : (
            <>
              {props.lead}
              <Events editor={editor} suggestion={suggestion} withRoleKeys={!question} />
              <Offers editor={editor} events={nearMisses} />
              <Offers editor={editor} events={hints} hints />
              {events.length > 0 && <ArrowHelp events={events.length} />}
              {saysNone && !props.lead && <Steps />}
            </>
          )}
        </Panel>
      </div>
      <div class="ed-bar">
        <KeyButton
          class="quiet"
          keys={["?"]}
          pressed={withGuideline}
          onPress={() => guidelineShown.set(!withGuideline)}
        >
          Guideline
        </KeyButton>
        {props.actions}
        <span class="grow" />
        {!saysNone && (
          <KeyButton once keys={["0"]} onPress={() => onSubmit([])}>
            No event
          </KeyButton>
        )}
        <KeyButton
          once
          class="primary ed-submit"
          keys={saysNone ? ["Enter", "0"] : ["Enter"]}
          disabled={typeless}
          onPress={() => onSubmit(events)}
        >
          {saysNone ? "No event" : (props.submitLabel ?? "Submit")}
        </KeyButton>
      </div>
    </section>
  );
}

/** The two lines nearest the sentence. The rest shows on hover. */
function Neighbours({ side, lines = [] }: { side: "before" | "after"; lines?: string[] }) {
  return lines.length ? (
    <p class={`ed-context ${side}`} dir="auto" title={lines.join("\n")}>
      {lines.join(" / ")}
    </p>
  ) : null;
}

function ArrowHelp({ events }: { events: number }) {
  return (
    <p class="muted small">
      Click any part to change it, or move with <Key name="ArrowLeft" /> <Key name="ArrowRight" />
      {events > 1 && (
        <>
          {" "}
          and between events with <Key name="ArrowUp" /> <Key name="ArrowDown" />
        </>
      )}
    </p>
  );
}

function Steps() {
  return (
    <ol class="ed-steps">
      <li>Pick the trigger, by a click or by the key above it.</li>
      <li>Choose the type of the event.</li>
      <li>
        Pick a word for each role that is asked for. <Key name="Space" /> passes one over.
      </li>
    </ol>
  );
}

function idlePrompt(events: SceneEvent[], { suggestion, hints }: EditorProps) {
  const trigger = <strong>trigger</strong>;
  if (suggestion && events.some((event) => asSuggested(suggestion, event))) {
    return (
      <>
        Check the dashed <strong>suggestion</strong>, or pick another trigger
      </>
    );
  }
  if (events.length) return <>Submit, or pick the {trigger} of another event</>;
  if (hints?.length)
    return (
      <>
        Take a <strong>hint</strong>, or pick a {trigger} yourself
      </>
    );
  if (suggestion?.length === 0)
    return <>The model suggests no event. Submit, or pick a {trigger}</>;
  return <>Pick a {trigger}, the word that says what happens: click it or press its key</>;
}
