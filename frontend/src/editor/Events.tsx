import { roleColour, typeColour } from "../shared/colours";
import { cut } from "../shared/format";
import type { Argument, SceneEvent } from "../shared/types";
import { roleKeys } from "./hints";
import { useKeys } from "./keys";
import { asSuggested, confidenceOf } from "./marks";
import { Name } from "./Name";
import {
  cycleRole,
  type Focus,
  fillersOf,
  focusOn,
  moveAlong,
  removeEvent,
  removeFiller,
  rolesOf,
} from "./state";
import type { Editing } from "./useEditor";
import { Values } from "./Values";

interface Props {
  editor: Editing;
  suggestion: SceneEvent[];
  /** False while the digits choose something other than a role. */
  withRoleKeys: boolean;
}

/** A card for each event, with a row for each role. Any part is changed by choosing it. */
export function Events(props: Props) {
  const { project, state, set } = props.editor;
  const roles = rolesOf(project.schema, state.events[state.current]);
  const keys = props.withRoleKeys ? roleKeys(project, roles) : [];
  useKeys((key) => {
    const { length } = state.events;
    const role = roles[keys.indexOf(key)];
    const down = { ArrowDown: 1, ArrowUp: -1 }[key];
    if (role) set(cycleRole(state, role));
    else if (length > 1 && down) set(focusOn(state, (state.current + down + length) % length));
    else if (length && key === "ArrowRight") set(moveAlong(state, 1, project.schema));
    else if (length && key === "ArrowLeft") set(moveAlong(state, -1, project.schema));
    else return false;
    return true;
  });
  return (
    <ol class="ed-events" aria-label="Events">
      {state.events.map((event, index) => (
        <EventCard key={index} {...props} event={event} index={index} keys={keys} />
      ))}
    </ol>
  );
}

function EventCard({
  editor,
  suggestion,
  event,
  index,
  keys,
}: Props & { event: SceneEvent; index: number; keys: string[] }) {
  const { project, text, state, set } = editor;
  const focus = index === state.current ? state.focus : undefined;
  const go = (to: Focus) => () => set(focusOn(state, index, to));
  const suggested = asSuggested(suggestion, event);
  return (
    <li
      class={suggested ? "ed-event suggested" : "ed-event"}
      aria-current={focus ? "true" : undefined}
      style={{ "--c": typeColour(project, event.type) }}
    >
      <div class="ed-cell ed-head">
        <button
          type="button"
          class="ed-name"
          title="Change the type"
          onClick={go({ step: "type", span: event.trigger, existing: true })}
        >
          {state.events.length > 1 && `#${index + 1} `}
          <Name name={event.type} />
        </button>
        <span class={suggested ? "ed-filler suggested" : "ed-filler"}>
          <button
            type="button"
            title="Pick another trigger"
            aria-pressed={focus?.step === "trigger" && Boolean(focus.existing)}
            onClick={go({ step: "trigger", existing: true })}
          >
            <bdi>{cut(text, event.trigger)}</bdi>
            {suggested && <small>suggested {confidenceOf(suggested)}</small>}
          </button>
        </span>
      </div>
      <Values editor={editor} index={index} suggested={suggested as SceneEvent | undefined} />
      <div class="ed-roles">
        {rolesOf(project.schema, event).map((role, place) => {
          const fillers = fillersOf(event, role);
          const asked = focus?.step === "role" && focus.role === role ? focus : undefined;
          return (
            <div
              key={role}
              class={asked ? "ed-cell asked" : "ed-cell"}
              data-role={role}
              style={{ "--c": roleColour(project, role, event.type) }}
            >
              <span class="ed-role">
                {focus && keys[place] ? <kbd>{keys[place]}</kbd> : <span class="ed-no-key" />}
                <span class="dot" />
                <Name name={role} />
              </span>
              {fillers.map((filler) => {
                const argument = event.arguments[filler] as Argument;
                const offered = asSuggested(suggestion, event, argument);
                const words = cut(text, argument);
                return (
                  <span key={filler} class={offered ? "ed-filler suggested" : "ed-filler"}>
                    <button
                      type="button"
                      title={`${words}\nClick to pick other words`}
                      aria-pressed={asked?.filler === filler}
                      onClick={go({ step: "role", role, filler })}
                    >
                      <bdi>{words}</bdi>
                      {confidenceOf(offered) && <small>{confidenceOf(offered)}</small>}
                    </button>
                    <button
                      type="button"
                      aria-label={`Remove the ${role} ${words}`}
                      onClick={() => set(removeFiller(state, index, filler))}
                    >
                      ×
                    </button>
                  </span>
                );
              })}
              <button
                type="button"
                class={fillers.length ? "ed-add" : "ed-add only"}
                aria-label={`Add ${role}`}
                aria-pressed={Boolean(asked) && asked?.filler === undefined}
                onClick={go({ step: "role", role })}
              >
                +
              </button>
            </div>
          );
        })}
      </div>
      <button
        type="button"
        class="quiet small"
        aria-label={`Remove the ${event.type} event`}
        title="Remove this event"
        onClick={() => set(removeEvent(state, index))}
      >
        ×
      </button>
    </li>
  );
}
