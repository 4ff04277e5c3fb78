import type { KeyAndColour } from "../shared/types";

interface Props {
  name: string;
  look: KeyAndColour;
  /** What applies while the admin has chosen nothing. */
  usual: KeyAndColour;
  onChange: (change: KeyAndColour) => Promise<boolean>;
}

/** Two table cells that save a key and a colour as they change. */
export function KeyAndColourCells({ name, look, usual, onChange }: Props) {
  async function setKey(input: HTMLInputElement) {
    const key = input.value.trim().toLowerCase();
    if (!(await onChange({ key: key || undefined }))) input.value = look.key ?? "";
  }
  const colour = look.colour ?? usual.colour;
  return (
    <>
      <td>
        <input
          key={look.key}
          class="schema-key"
          aria-label={`Key for ${name}`}
          maxLength={1}
          defaultValue={look.key ?? ""}
          placeholder={usual.key ?? "–"}
          onFocus={(event) => event.currentTarget.select()}
          onChange={(event) => setKey(event.currentTarget)}
        />
      </td>
      <td class="nowrap">
        <input
          type="color"
          class={colour ? "" : "schema-unset"}
          aria-label={`Colour of ${name}`}
          title={colour ?? "As its event's type"}
          value={colour ?? "#8b8d98"}
          onChange={(event) => onChange({ colour: event.currentTarget.value })}
        />
        {look.colour && !usual.colour && (
          <button
            type="button"
            class="quiet small"
            aria-label={`Clear the colour of ${name}`}
            onClick={() => onChange({ colour: undefined })}
          >
            ×
          </button>
        )}
      </td>
    </>
  );
}
