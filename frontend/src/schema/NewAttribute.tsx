import { useState } from "preact/hooks";
import type { Edit } from "./types";

interface Props {
  edit: Edit;
  /** Those that the project does not have yet, with their values. */
  readyMade: [string, string[]][];
  onChange: (changes: Partial<Edit>) => void;
}

/** The name and values of an attribute, typed or taken from a ready-made one. */
export function NewAttribute({ edit, readyMade, onChange }: Props) {
  const [typed, setTyped] = useState("");
  function type(values: string, name = edit.name) {
    setTyped(values);
    onChange({ name, values: values.split(/[,，]/).flatMap((value) => value.trim() || []) });
  }
  return (
    <>
      {readyMade.length > 0 && (
        <div class="row">
          <span class="muted">Ready-made:</span>
          {readyMade.map(([name, values]) => (
            <button key={name} type="button" onClick={() => type(values.join(", "), name)}>
              {name}
            </button>
          ))}
        </div>
      )}
      <label>
        Name
        <input
          autofocus
          maxLength={100}
          value={edit.name}
          onInput={(event) => onChange({ name: event.currentTarget.value })}
        />
      </label>
      <label>
        Values
        <input value={typed} onInput={(event) => type(event.currentTarget.value)} />
        <small>Two or more, with commas between them. The first is the default.</small>
      </label>
    </>
  );
}
