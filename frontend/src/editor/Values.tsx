import {
  inWords,
  markedValues,
  sameValue,
  strayValues,
  type Value,
  valueFor,
} from "../shared/attributes";
import type { SceneEvent } from "../shared/types";
import { useKeys } from "./keys";
import { toggleValue } from "./state";
import type { Editing } from "./useEditor";

// Letters pick words and digits pick roles. Any value past these is chosen by a click.
const KEYS = [...'*@$%&()_:"|\\'];

interface Props {
  editor: Editing;
  index: number;
  suggested?: SceneEvent;
}

/** A switch for each of an event's attribute values. With all off, it has the defaults. */
export function Values({ editor: { project, state, set }, index, suggested }: Props) {
  const event = state.events[index] as SceneEvent;
  const isCurrent = index === state.current;
  const all = markedValues(project.schema);
  const keyOf = (value: Value) => KEYS[all.findIndex((each) => sameValue(each, value))];
  // A value that the type does not allow stays in sight until it is turned off.
  const stray = strayValues(event, project.schema);
  const shown = [...markedValues(project.schema, event.type), ...stray];
  useKeys((key) => {
    const value = isCurrent && shown.find((each) => keyOf(each) === key);
    if (value) set(toggleValue(state, index, value));
    return Boolean(value);
  });
  if (!shown.length) return null;
  return (
    <fieldset class="ed-values" aria-label="Attributes">
      {shown.map((value) => {
        const [name, word] = value;
        const isOn = valueFor(event, name) === word;
        const isSuggested = isOn && suggested && valueFor(suggested, name) === word;
        return (
          <button
            key={`${name}\n${word}`}
            type="button"
            class={stray.includes(value) ? "stray" : isSuggested ? "suggested" : undefined}
            title={`${name}: ${word}`}
            aria-label={`${name}: ${word}`}
            aria-keyshortcuts={isCurrent ? keyOf(value) : undefined}
            aria-pressed={isOn}
            onClick={() => set(toggleValue(state, index, value))}
          >
            {keyOf(value) && <kbd>{keyOf(value)}</kbd>}
            <bdi>{inWords(value)}</bdi>
          </button>
        );
      })}
    </fieldset>
  );
}
