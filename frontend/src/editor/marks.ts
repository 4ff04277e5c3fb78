import { qualifiedType } from "../shared/attributes";
import { roleColour, typeColour } from "../shared/colours";
import { percent } from "../shared/format";
import type { Argument, SceneEvent, Span } from "../shared/types";
import { sameSpan } from "./spans";
import { type Focus, focusOn, isIdle, rolesOf, selectedPart } from "./state";
import type { Editing } from "./useEditor";

/** A span to draw on the sentence. */
export interface Mark {
  span: Span;
  label: string;
  colour: string;
  /** Any of: trigger, suggested, selected, faded. */
  look: string;
  select?: () => void;
}

/** The suggested event, or argument, that this one still equals. */
export function asSuggested(suggestion: SceneEvent[], event: SceneEvent, argument?: Argument) {
  const twin = suggestion.find((e) => e.type === event.type && sameSpan(e.trigger, event.trigger));
  return argument
    ? twin?.arguments.find((each) => each.role === argument.role && sameSpan(each, argument))
    : twin;
}

export const confidenceOf = (suggested: { confidence?: number } | undefined): string =>
  suggested?.confidence == null ? "" : percent(suggested.confidence);

/** "Dosage" for "Treatment.Dosage", unless another of `roles` ends the same way. */
export function shortRole(role: string, roles: string[] = []): string {
  const lastPart = (name: string) => name.replace(/^.*\.(?=.)/, "");
  const isUnique = roles.every((other) => other === role || lastPart(other) !== lastPart(role));
  return isUnique ? lastPart(role) : role;
}

export function marksOf({ project, state, set }: Editing, suggestion: SceneEvent[]): Mark[] {
  const { focus } = state;
  const isNew = focus.step === "type" && !focus.existing;
  const marks = state.events.flatMap((event, index): Mark[] => {
    const isCurrent = index === state.current && !isNew;
    const number = state.events.length > 1 ? `#${index + 1} ` : "";
    const roles = rolesOf(project.schema, event);
    const look = (part: "trigger" | number, suggested: unknown) =>
      [
        part === "trigger" && "trigger",
        suggested && "suggested",
        isCurrent && selectedPart(state) === part && "selected",
        !isCurrent && !isIdle(state) && "faded",
      ]
        .filter(Boolean)
        .join(" ");
    const select = (to: Focus) => () => set(focusOn(state, index, to));
    return [
      {
        span: event.trigger,
        label: number + qualifiedType(event),
        colour: typeColour(project, event.type),
        look: look("trigger", asSuggested(suggestion, event)),
        select: select({ step: "type", span: event.trigger, existing: true }),
      },
      ...event.arguments.map((argument, filler) => ({
        span: argument,
        label: number + shortRole(argument.role, roles),
        colour: roleColour(project, argument.role, event.type),
        look: look(filler, asSuggested(suggestion, event, argument)),
        select: select({ step: "role", role: argument.role, filler }),
      })),
    ];
  });
  return isNew ? [...marks, pendingMark(focus.span)] : marks;
}

export const pendingMark = (span: Span): Mark => ({
  span,
  label: "",
  colour: "var(--accent)",
  look: "trigger selected",
});
