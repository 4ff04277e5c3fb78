import { useState } from "preact/hooks";
import { Key } from "../../editor/keys";
import { Dialog } from "../../shared/ui";

const SHOWN = 8;

interface Props {
  cast: string[];
  onChoose: (name: string) => void;
  onClose: () => void;
}

/** Finds anyone in the film. Names with a word that begins so come first. */
export function CastSearch({ cast, onChoose, onClose }: Props) {
  const [typed, setTyped] = useState("");
  const sought = typed.trim().toUpperCase();
  const begins = (name: string) => Number(` ${name}`.includes(` ${sought}`));
  const found = cast.filter((name) => name.includes(sought)).sort((a, b) => begins(b) - begins(a));
  function choose(name?: string) {
    if (!name) return;
    onChoose(name);
    onClose();
  }
  return (
    <Dialog title="Someone else" onClose={onClose}>
      <form
        class="link-cast link-search"
        onSubmit={(event) => {
          event.preventDefault();
          choose(found[0]);
        }}
      >
        <input aria-label="Name" dir="auto" onInput={(e) => setTyped(e.currentTarget.value)} />
        {found.slice(0, SHOWN).map((name, index) => (
          <button key={name} type="button" class="quiet" onClick={() => choose(name)}>
            <bdi>{name}</bdi>
            {!index && <Key name="Enter" />}
          </button>
        ))}
        {!found.length && (
          <p class="muted">Nobody is called that. An admin can add them on the film's page.</p>
        )}
      </form>
    </Dialog>
  );
}
