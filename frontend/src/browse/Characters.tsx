import { api } from "../shared/api";
import type { CharacterJson } from "../shared/api-types";
import { count } from "../shared/format";
import { useAction } from "../shared/hooks";
import { Dialog, Notice } from "../shared/ui";

interface Props {
  url: string;
  characters: CharacterJson[];
  onChange: () => Promise<void>;
  onClose: () => void;
}

export function Characters({ url, characters, onChange, onClose }: Props) {
  const action = useAction();
  const post = (path: string, body: object) =>
    action.run(() => api.post(url + path, body).then(onChange));
  async function add(event: SubmitEvent) {
    event.preventDefault();
    const form = event.target as HTMLFormElement;
    if (await post("", Object.fromEntries(new FormData(form)))) form.reset();
  }
  return (
    <Dialog title="Characters" onClose={onClose} wide>
      <p class="muted">
        Names come from the script's cues. Merge two of them, or add other words for someone, such
        as “the stranger”. Pronouns stay unresolved.
      </p>
      <form class="row end" onSubmit={add}>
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
      <ul class="browse-list film-cast">
        {characters.map(({ name, aliases, speeches, events }) => (
          <li key={name}>
            <div class="row grow">
              <bdi>{name}</bdi>
              {aliases.map((alias) => (
                <button
                  key={alias}
                  type="button"
                  class="small"
                  aria-label={`Remove the alias ${alias}`}
                  onClick={() => post("/remove", { name: alias })}
                >
                  {alias} ×
                </button>
              ))}
            </div>
            <span class="muted small">
              {count(events, "event")}, {count(speeches, "speech", "speeches")}
            </span>
          </li>
        ))}
      </ul>
    </Dialog>
  );
}
