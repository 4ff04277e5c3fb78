import { useState } from "preact/hooks";
import { api } from "../shared/api";
import type { CharacterJson, ReaderJson } from "../shared/api-types";
import { count } from "../shared/format";
import { useAction } from "../shared/hooks";
import { Dialog, Notice } from "../shared/ui";

interface Props {
  url: string;
  film: ReaderJson;
  onChange: () => Promise<void>;
  onClose: () => void;
}

/** Edits a film's cast. Every change can be undone here, and confirmed links follow it. */
export function Characters({ url, film, onChange, onClose }: Props) {
  const { characters, cast_edits: edits } = film;
  const [renaming, setRenaming] = useState("");
  const [sought, setSought] = useState("");
  const action = useAction();
  // A refusal reloads too, since another admin's change may be its cause.
  const post = (path: string, body: object) =>
    action.run(() =>
      api.post(`${url}/${path}`, { ...body, revision: film.cast_revision }).finally(onChange),
    );
  const submit = (path: string) => async (event: SubmitEvent) => {
    event.preventDefault();
    const form = event.target as HTMLFormElement;
    if (await post(path, Object.fromEntries(new FormData(form)))) {
      form.reset();
      setRenaming("");
    }
  };
  const button = (text: string, label: string, press: () => void, quiet = true) => (
    <button
      key={label}
      type="button"
      class={quiet ? "quiet small" : "small"}
      aria-label={label}
      title={label}
      disabled={action.busy}
      onClick={press}
    >
      {text}
    </button>
  );
  const aliasView = (owner: string, name: string) =>
    edits[name] && edits[name] !== name
      ? button(
          `${name} ×`,
          `Remove the alias ${name}`,
          () => post("aliases/remove", { name }),
          false,
        )
      : button(`${name} ×`, `Part ${name} from ${owner}`, () => post("cast/part", { name }), false);

  const rowView = ({ name, aliases, speeches, events }: CharacterJson) => (
    <li key={name}>
      {name === renaming ? (
        <form class="row grow" onSubmit={submit("cast/rename")}>
          <input type="hidden" name="name" value={name} />
          <input
            name="to"
            aria-label={`New name for ${name}`}
            defaultValue={name}
            required
            maxLength={100}
            ref={(input) => void (input === document.activeElement || input?.select())}
          />
          <button type="submit" class="small primary">
            Save
          </button>
          {button("Cancel", "Cancel", () => setRenaming(""))}
        </form>
      ) : (
        <div class="row grow">
          <bdi>{name}</bdi>
          {aliases.map((alias) => aliasView(name, alias))}
        </div>
      )}
      <span class="muted small">
        {count(events, "event")}, {count(speeches, "speech", "speeches")}
      </span>
      {button("Rename", `Rename ${name}`, () => setRenaming(name))}
      {button("Remove", `Remove ${name} from the cast`, () => post("cast/remove", { name }))}
    </li>
  );

  const wanted = sought.trim().toUpperCase();
  const found = characters.filter((each) =>
    [each.name, ...each.aliases].some((form) => form.includes(wanted)),
  );
  const removed = Object.keys(edits).filter((name) => !edits[name]);
  return (
    <Dialog title="Cast" onClose={onClose} wide>
      <p class="muted">
        The cast comes from the script's cues and its action. Merge two names, or add other words
        for someone, such as “the stranger”. The × beside a form parts it from its character.
      </p>
      <form class="row end" onSubmit={submit("aliases")}>
        <label class="grow">
          This name
          <input name="name" list="film-names" required maxLength={100} />
        </label>
        <label class="grow">
          means
          <input name="character" list="film-names" required maxLength={100} />
        </label>
        <button type="submit" class="primary" disabled={action.busy}>
          Merge
        </button>
        <datalist id="film-names">
          {characters.map(({ name }) => (
            <option key={name} value={name} />
          ))}
        </datalist>
      </form>
      <Notice kind="error">{action.error}</Notice>
      <div class="row">
        <input
          type="search"
          class="grow"
          aria-label="Find or add a character"
          placeholder="Find or add a character"
          maxLength={100}
          onInput={(event) => setSought(event.currentTarget.value)}
        />
        {wanted &&
          !found.some(({ name }) => name === wanted) &&
          button(`Add ${wanted}`, `Add ${wanted}`, () => post("cast/add", { name: wanted }), false)}
      </div>
      {removed.length > 0 && (
        <div class="row">
          <span class="muted small">Removed:</span>
          {removed.map((name) =>
            button(
              `${name} ↩`,
              `Bring back ${name}`,
              () => post("aliases/remove", { name }),
              false,
            ),
          )}
        </div>
      )}
      <ul class="browse-list film-cast">{found.map(rowView)}</ul>
    </Dialog>
  );
}
