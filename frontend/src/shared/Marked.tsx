import { inWords, qualifiedType, valuesOf } from "./attributes";
import { type Looks, roleColour, typeColour } from "./colours";
import { cut, percent } from "./format";
import type { SceneEvent, Span } from "./types";

interface Props {
  project: Looks;
  text: string;
  events?: SceneEvent[];
  /** A model's events, drawn dashed and with their confidence. */
  suggested?: SceneEvent[];
}

interface Mark extends Span {
  label: string;
  colour: string;
  trigger: boolean;
  suggested: boolean;
  /** A trigger with attribute values is always named, or a negated one would look asserted. */
  valued?: boolean;
}

/** A sentence with its events marked in place. With `labels` off, names show on hover alone. */
export function Marked(props: Props & { labels?: boolean }) {
  const marks = marksOf(props);
  const letters = Array.from(props.text);
  const edges = [...new Set([0, letters.length, ...marks.flatMap((m) => [m.start, m.end])])];
  edges.sort((a, b) => a - b);
  return (
    <span class="marked" dir="auto">
      {edges.slice(1).map((end, index) => {
        const start = edges[index] as number;
        const piece = letters.slice(start, end).join("");
        const here = marks.filter((mark) => mark.start <= start && end <= mark.end);
        const top = here.find((mark) => mark.trigger) ?? here.at(-1);
        if (!top) return piece;
        const names = (some: Mark[]) => [...new Set(some.map((mark) => mark.label))].join(" · ");
        const ending = names(
          here.filter((m) => m.end === end && (props.labels !== false || m.valued)),
        );
        return (
          <mark
            key={start}
            class={`${top.trigger ? "trigger" : "argument"}${top.suggested ? " suggested" : ""}`}
            style={{ "--c": top.colour }}
            title={names(here)}
            data-label={ending || undefined}
          >
            {piece}
          </mark>
        );
      })}
    </span>
  );
}

function marksOf({ project, events = [], suggested = [] }: Props): Mark[] {
  return [...events, ...suggested].flatMap((event, index) => {
    const isSuggested = index >= events.length;
    const sure = isSuggested && event.confidence != null ? ` ${percent(event.confidence)}` : "";
    const trigger = { label: qualifiedType(event) + sure, colour: typeColour(project, event.type) };
    return [
      {
        ...event.trigger,
        ...trigger,
        trigger: true,
        suggested: isSuggested,
        valued: valuesOf(event).length > 0,
      },
      ...event.arguments.map((argument) => ({
        ...argument,
        label: argument.role,
        colour: roleColour(project, argument.role, event.type),
        trigger: false,
        suggested: isSuggested,
      })),
    ];
  });
}

export function TypeBadge({ project, type }: { project: Looks; type: string }) {
  return (
    <span class="type-badge" style={{ "--c": typeColour(project, type) }}>
      {type}
    </span>
  );
}

/** An event's attribute values, other than the defaults. */
export function ValueBadges({ event }: { event: SceneEvent }) {
  return (
    <>
      {valuesOf(event).map((value) => (
        <span key={value[0]} class="badge warn" title={value.join(": ")}>
          {inWords(value)}
        </span>
      ))}
    </>
  );
}

/** Events written out one a line, which shows whose argument is whose. */
export function EventList({ project, text, events = [], suggested = [] }: Props) {
  if (!events.length && !suggested.length) return <p class="muted">No event</p>;
  return (
    <ul class="event-list">
      {[...events, ...suggested].map((event, index) => (
        <li key={index}>
          <TypeBadge project={project} type={event.type} />
          <ValueBadges event={event} />
          <strong dir="auto">{cut(text, event.trigger)}</strong>
          {event.arguments.map((argument, place) => (
            <span key={place}>
              <span class="muted">{argument.role}</span> <bdi>{cut(text, argument)}</bdi>
            </span>
          ))}
          {index >= events.length && (
            <span class="badge">
              suggested {event.confidence != null && percent(event.confidence)}
            </span>
          )}
        </li>
      ))}
    </ul>
  );
}
