import { useState } from "preact/hooks";
import type { EditorProps } from "../editor/Editor";
import { KeyButton } from "../editor/keys";
import type { Mark } from "../editor/marks";
import { bare } from "../editor/spans";
import { isIdle, withEvents } from "../editor/state";
import type { Editing } from "../editor/useEditor";
import { qualifiedType } from "../shared/attributes";
import { typeColour } from "../shared/colours";
import { cut } from "../shared/format";
import { EventList } from "../shared/Marked";
import type { SceneEvent, Schema, Span } from "../shared/types";
import {
  BOTH,
  choicesFor,
  compare,
  type Difference,
  decide,
  FIRST,
  follows,
  NEITHER,
  SECOND,
} from "./differences";

type Decisions = Pick<EditorProps, "lead" | "children" | "question"> & { undecided: number };

const KEYS = { [FIRST]: "1", [SECOND]: "2", [BOTH]: "3", [NEITHER]: "4" };

/** The adjudicator's part of the editor: each difference in turn, and the two answers whole. */
export function useDecisions(editor: Editing, answers: SceneEvent[][] | null): Decisions {
  const [showAll, setShowAll] = useState(true);
  if (!answers) return { undecided: 0 };
  const { differences } = compare(answers);
  const { project, text, state, set } = editor;
  const decisions = state.decisions ?? {};
  const open = differences.filter(({ id }) => decisions[id] === undefined);
  const [asked] = open;

  const isTaken = (difference: Difference, choice: number) =>
    decisions[difference.id] === choice &&
    follows(state.events, difference, choice, project.schema);
  function choose(difference: Difference, choice: number) {
    const { id } = difference;
    const events = decide(state.events, difference, choice, decisions[id], project.schema);
    set(withEvents({ ...state, decisions: { ...decisions, [id]: choice } }, events));
  }
  function takeWhole(side: 0 | 1) {
    const all = Object.fromEntries(differences.map(({ id }) => [id, side + 1]));
    set(withEvents({ decisions: all }, bare(answers?.[side] ?? [])));
  }

  const lead = (
    <ol class="card flush work-differences" aria-label="Differences">
      {differences.map((difference) => {
        const isAsked = difference === asked && isIdle(state);
        return (
          <li key={difference.id} aria-current={isAsked ? "step" : undefined}>
            <span class="muted">{subject(difference, text)}</span>
            {choicesFor(difference).map((choice) => (
              <KeyButton
                key={choice}
                class={choice === FIRST || choice === SECOND ? "work-side" : "quiet"}
                keys={isAsked ? [KEYS[choice] as string] : []}
                pressed={isTaken(difference, choice)}
                onPress={() => choose(difference, choice)}
              >
                <span class="grow">{option(difference, choice, text, project.schema)}</span>
              </KeyButton>
            ))}
          </li>
        );
      })}
    </ol>
  );

  const children = (
    <details open={showAll} onToggle={(event) => setShowAll(event.currentTarget.open)}>
      <summary class="muted small">The two answers, unnamed and in random order</summary>
      <div class="grid work-answers">
        {([0, 1] as const).map((side) => (
          <section key={side} class="card stack tight" aria-label={`Answer ${side + 1}`}>
            <div class="row spread">
              <h2>Answer {side + 1}</h2>
              <KeyButton class="small" keys={[side ? "]" : "["]} onPress={() => takeWhole(side)}>
                Take all of it
              </KeyButton>
            </div>
            <EventList project={project} text={text} events={answers[side]} />
          </section>
        ))}
      </div>
    </details>
  );

  const question = asked && {
    prompt: (
      <>
        Decide <strong>difference {differences.indexOf(asked) + 1}</strong> of {differences.length}.
        What both said is already merged
      </>
    ),
    marks: marksOf(asked, editor),
  };
  return { lead, children, question, undecided: open.length };
}

function subject(difference: Difference, text: string): string {
  if (difference.kind === "event") return "Event";
  const { event, triggers } = difference.host;
  return difference.kind === "trigger"
    ? `Trigger of ${event.type}`
    : `${event.type} “${cut(text, triggers[0])}”`;
}

function option(difference: Difference, choice: number, text: string, schema: Schema) {
  if (difference.kind === "attribute") {
    const { name, sides } = difference;
    return (
      <>
        <span class="muted">{name}</span>{" "}
        <bdi>{sides[choice - 1] ?? schema.attributes?.[name]?.[0]}</bdi>
      </>
    );
  }
  const { sides } = difference;
  if (choice === BOTH) return "Both";
  if (choice === NEITHER) return "Neither";
  const side = sides[choice - 1];
  if (!side) return <span class="muted">Leave it out</span>;
  const part = (name: string, span: Span) => (
    <>
      <span class="muted">{name}</span> <bdi>{cut(text, span)}</bdi>
    </>
  );
  if (!("trigger" in side)) return part("role" in side ? String(side.role) : "", side);
  return (
    <>
      <strong>{qualifiedType(side)}</strong> <bdi>“{cut(text, side.trigger)}”</bdi>
      {side.arguments.map((argument) => [" · ", part(argument.role, argument)])}
    </>
  );
}

/** Each side's version, on the sentence, under the key that takes it. */
function marksOf(difference: Difference, { project }: Editing): Mark[] {
  if (difference.kind === "attribute") {
    const { event } = difference.host;
    const colour = typeColour(project, event.type);
    return [
      { span: event.trigger, label: `${difference.name}?`, colour, look: "suggested selected" },
    ];
  }
  return difference.sides.flatMap((side, index) => {
    if (!side) return [];
    const isEvent = "trigger" in side;
    const type = isEvent ? side.type : "host" in difference ? difference.host.event.type : "";
    const name = "role" in side ? side.role : isEvent ? qualifiedType(side) : type;
    return {
      span: isEvent ? side.trigger : side,
      label: `[${index + 1}] ${name}?`,
      colour: typeColour(project, type),
      look: "suggested selected",
    };
  });
}
