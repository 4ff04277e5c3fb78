import { qualifiedType } from "../shared/attributes";
import { typeColour } from "../shared/colours";
import { cut } from "../shared/format";
import type { SceneEvent } from "../shared/types";
import { KeyButton } from "./keys";
import { confidenceOf } from "./marks";
import { bare, contains } from "./spans";
import { nextRole, withEvents } from "./state";
import type { Editing } from "./useEditor";

const KEYS = ["[", "]", "{", "}"];

interface Props {
  editor: Editing;
  events: SceneEvent[];
  /** They are templates' hints, which have no arguments, and not a model's near misses. */
  hints?: boolean;
}

/** Events that one action adds. None is in the answer until it is taken. */
export function Offers({ editor, events, hints }: Props) {
  const { project, text, state, set } = editor;
  const isOpen = ({ trigger }: SceneEvent) =>
    !state.events.some((own) => contains(own.trigger, trigger) || contains(trigger, own.trigger));
  if (!events.some(isOpen)) return null;
  const take = (event: SceneEvent) => {
    const all = [...state.events, ...bare([event])];
    const taken = withEvents({ ...state, current: state.events.length }, all);
    set(hints ? nextRole({ ...taken, last: "trigger" }, project.schema) : taken);
  };
  return (
    <p class="row ed-near">
      <span class="muted small">
        {hints ? "Hints from templates." : "Less likely."} Add if right:
      </span>
      {events.map(
        (event, index) =>
          isOpen(event) && (
            <span key={index} style={{ "--c": typeColour(project, event.type) }}>
              <KeyButton
                class="small"
                keys={KEYS.slice(index, index + 1)}
                onPress={() => take(event)}
              >
                <span>
                  {qualifiedType(event)} on <bdi>“{cut(text, event.trigger)}”</bdi>{" "}
                  <small class="muted">{confidenceOf(event)}</small>
                </span>
              </KeyButton>
            </span>
          ),
      )}
    </p>
  );
}
