import { useLayoutEffect, useRef, useState } from "preact/hooks";
import { typeKeys } from "../editor/hints";
import { api, apiOf, isStale } from "../shared/api";
import { typeColour } from "../shared/colours";
import { useAction } from "../shared/hooks";
import type { KeyAndColour, Project } from "../shared/types";
import type { Kind } from "./types";

export interface Choice {
  kind: Kind;
  name: string;
  change: KeyAndColour;
}

/** Saves keys and colours one at a time, each naming the revision that the page shows. */
export function useKeysAndColours(project: Project, reloadProject: () => Promise<void>) {
  const url = apiOf(project);
  const action = useAction();
  // Those that the server refused as stale. They wait here for their author to decide.
  const [refused, setRefused] = useState<Choice[]>([]);
  const shown = useRef(project);
  const lastSave = useRef<Promise<unknown>>(Promise.resolve());
  useLayoutEffect(() => {
    shown.current = project;
  }, [project]);

  function inTurn(save: () => Promise<unknown>) {
    lastSave.current = lastSave.current.then(save, save);
    return lastSave.current;
  }

  async function send({ kind, name, change }: Choice) {
    const { looks, looks_revision } = shown.current;
    const group = `${kind}s` as const;
    const whole = { [name]: { ...looks[group][name], ...change } };
    await api.patch(`${url}/schema/looks`, { [group]: whole, looks_revision });
    shown.current = await api.get<Project>(url); // the next save may start before the redraw
  }

  /** Resolves to whether the choice is stored. */
  async function save(choice: Choice): Promise<boolean> {
    let stored = false;
    await action.run(() =>
      inTurn(async () => {
        try {
          await send(choice);
          stored = true;
        } catch (error) {
          if (!isStale(error)) throw error;
          setRefused((earlier) => [...earlier, choice]);
        }
        await reloadProject();
      }),
    );
    return stored;
  }

  /** Default keys and colours follow the list of types. Storing them keeps them as it changes. */
  const pinDefaults = () =>
    inTurn(async () => {
      const now = await api.get<Project>(url);
      const body = { types: inUse(now), looks_revision: now.looks_revision };
      await api.patch(`${url}/schema/looks`, body);
    });

  function decide(keep: boolean) {
    setRefused([]);
    if (keep) refused.forEach(save);
  }

  return { save, pinDefaults, refused, decide, error: action.error };
}

function inUse(project: Project): Record<string, KeyAndColour> {
  const keys = typeKeys(project).map((key) => (/^[a-z1-9]$/.test(key) ? key : undefined));
  return Object.fromEntries(
    Object.keys(project.schema.event_types).map((type, index) => [
      type,
      { key: keys[index], colour: typeColour(project, type) },
    ]),
  );
}

/** "the key 9 for Fight". */
export function describe({ name, change }: Choice): string {
  const [what, value] = Object.entries(change)[0] ?? [];
  return value ? `the ${what} ${value} for ${name}` : `the default ${what} for ${name}`;
}
