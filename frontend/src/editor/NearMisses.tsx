import { typeColour } from "../shared/colours";
import { cut } from "../shared/format";
import type { SceneEvent } from "../shared/types";
import { KeyButton } from "./keys";
import { confidenceOf } from "./marks";
import { bare, contains } from "./spans";
import { withEvents } from "./state";
import type { Editing } from "./useEditor";

const KEYS = ["[", "]"];

/** Events that the model thought less likely. None is in the answer until it is taken. */
export function NearMisses({ editor, events }: { editor: Editing; events: SceneEvent[] }) {
  const { project, text, state, set } = editor;
  const isOpen = ({ trigger }: SceneEvent) =>
    !state.events.some((own) => contains(own.trigger, trigger) || contains(trigger, own.trigger));
  if (!events.some(isOpen)) return null;
  const take = (event: SceneEvent) =>
    set(
      withEvents({ ...state, current: state.events.length }, [...state.events, ...bare([event])]),
    );
  return (
    <p class="row ed-near">
      <span class="muted small">Less likely. Add if right:</span>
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
                  {event.type} on <bdi>“{cut(text, event.trigger)}”</bdi>{" "}
                  <small class="muted">{confidenceOf(event)}</small>
                </span>
              </KeyButton>
            </span>
          ),
      )}
    </p>
  );
}
