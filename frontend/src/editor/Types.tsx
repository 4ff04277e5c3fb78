import { useMemo, useRef, useState } from "preact/hooks";
import { type Looks, typeColour } from "../shared/colours";
import { typeKeys } from "./hints";
import { useHints, useKeys } from "./keys";
import { Name } from "./Name";
import { chooseType } from "./state";
import type { Editing } from "./useEditor";

export const hasManyTypes = ({ schema }: Looks): boolean =>
  Object.keys(schema.event_types).length > 16;

/** Every type with its key. A long list also gets a search box. */
export function Types({ editor: { project, state, set } }: { editor: Editing }) {
  const types = Object.keys(project.schema.event_types);
  const keys = useMemo(() => typeKeys(project), [project]);
  const [search, setSearch] = useState("");
  const box = useRef<HTMLInputElement>(null);
  const choose = (type?: string) => type && set(chooseType(state, type, project.schema));
  const typed = useHints(
    keys,
    (index) => choose(types[index]),
    (shifted) => !shifted,
  );
  useKeys((key) => {
    if (key !== "/" || !box.current) return false;
    box.current.focus();
    return true;
  });

  const wanted = search.trim().toLowerCase();
  const found = types.filter((type) => type.toLowerCase().includes(wanted));
  const best = found.find((type) => type.toLowerCase() === wanted) ?? found[0];
  const present =
    "existing" in state.focus && state.focus.existing && state.events[state.current]?.type;

  function onSearchKey(event: KeyboardEvent) {
    if (event.isComposing || event.keyCode === 229) return;
    if (event.key === "Escape") box.current?.blur();
    if (event.key !== "Enter") return;
    event.preventDefault();
    choose(best);
  }

  return (
    <div class="stack tight">
      {hasManyTypes(project) && (
        <input
          ref={box}
          type="search"
          aria-label="Find a type"
          placeholder="Press / to find a type by name, then Enter"
          value={search}
          onInput={(event) => setSearch(event.currentTarget.value)}
          onKeyDown={onSearchKey}
        />
      )}
      <div class="ed-types">
        {found.map((type) => {
          const key = keys[types.indexOf(type)] ?? "";
          return (
            <button
              key={type}
              type="button"
              title={type}
              data-type={type}
              style={{ "--c": typeColour(project, type) }}
              aria-pressed={wanted ? type === best : type === present}
              disabled={!key.startsWith(typed)}
              onClick={() => choose(type)}
            >
              <span class="dot" />
              <Name name={type} />
              <kbd>{key}</kbd>
            </button>
          );
        })}
      </div>
      {!found.length && <p class="muted">No type has “{search}” in its name.</p>}
    </div>
  );
}
