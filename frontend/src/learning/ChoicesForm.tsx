import { useState } from "preact/hooks";
import { ApiError, api } from "../shared/api";
import type { Learning, LearningSettingsJson } from "../shared/api-types";
import { useAction } from "../shared/hooks";
import { Notice } from "../shared/ui";

const USUAL_INTERVAL = 200;

export function ChoicesForm(props: { url: string; state: Learning; onSaved: () => unknown }) {
  const { choices, encoders, models } = props.state;
  const [changes, setChanges] = useState<Partial<LearningSettingsJson>>({});
  const [begunOn, setBegunOn] = useState<string>(); // the revision on show at the first change
  const [saved, setSaved] = useState(false);
  const action = useAction();
  const now = { ...choices, ...changes };
  const own = models.find((model) => model.name === now.model)?.own_encoder;
  const set = (change: Partial<LearningSettingsJson>) => {
    setChanges({ ...changes, ...change });
    setBegunOn(begunOn ?? props.state.revision);
    setSaved(false);
  };
  async function write() {
    try {
      await api.patch(props.url, { ...changes, revision: begunOn });
    } catch (error) {
      if (error instanceof ApiError && error.body.code === "stale") {
        setBegunOn(error.body.revision as string);
        await props.onSaved();
        throw new Error(`${error.message} Check the settings, and save again.`);
      }
      throw error;
    }
    await props.onSaved();
    setChanges({});
    setBegunOn(undefined);
  }
  const save = (event: Event) => {
    event.preventDefault();
    action.run(write).then(setSaved);
  };
  const tick = (
    label: string,
    checked: boolean,
    change: (on: boolean) => Partial<LearningSettingsJson>,
  ) => (
    <label>
      <input
        type="checkbox"
        checked={checked}
        onChange={(event) => set(change(event.currentTarget.checked))}
      />
      {label}
    </label>
  );
  return (
    <form class="card stack" onSubmit={save}>
      <h2>How the project learns</h2>
      {tick("Update the model automatically", now.retrain_every > 0, (on) => ({
        retrain_every: on ? USUAL_INTERVAL : 0,
      }))}
      {now.retrain_every > 0 && (
        <label class="learn-field">
          After this many new accepted labels
          <input
            type="number"
            required
            min={1}
            defaultValue={now.retrain_every}
            onInput={(event) => set({ retrain_every: event.currentTarget.valueAsNumber || 1 })}
          />
        </label>
      )}
      {tick("Bring in training sentences that the templates miss", now.bring_in, (on) => ({
        bring_in: on,
      }))}
      {tick("Replace imported suggestions with the model's", now.replace_imported, (on) => ({
        replace_imported: on,
      }))}
      {props.state.starter &&
        tick("Use the starter model", now.use_starter, (on) => ({ use_starter: on }))}
      {encoders.length > 0 && (
        <label class="learn-field">
          Encoder
          <select value={now.encoder} onChange={(e) => set({ encoder: e.currentTarget.value })}>
            <option value="">{own ? `None: ${own}` : "The installation's default"}</option>
            {encoders.map((name) => (
              <option key={name}>{name}</option>
            ))}
          </select>
        </label>
      )}
      <div class="row">
        <button type="submit" disabled={action.busy}>
          Save
        </button>
        <span class="muted" role="status">
          {saved && "Saved."}
        </span>
      </div>
      <Notice kind="error">{action.error}</Notice>
    </form>
  );
}
