import { useState } from "preact/hooks";
import { api, apiOf } from "../shared/api";
import type { LlmChoices, LlmJson } from "../shared/api-types";
import { count, dateTime, number } from "../shared/format";
import { FormDialog } from "../shared/forms";
import { useAction, useLoad } from "../shared/hooks";
import { JobProgress } from "../shared/JobProgress";
import type { Project } from "../shared/types";
import { Loaded, Notice } from "../shared/ui";

/** Turns the installation's LLM on for a project, and shows what it has spent and dropped. */
export function LlmCard({ project }: { project: Project }) {
  const url = `${apiOf(project)}/llm`;
  const load = useLoad<LlmJson>(url, 3000);
  const action = useAction();
  const [dialog, setDialog] = useState<"settings" | "measure" | null>(null);
  const act = (call: () => Promise<unknown>) => action.run(() => call().finally(load.reload));
  const llm = load.data;
  const on = !!llm?.offered && llm.choices.destination === llm.offered;
  return (
    <section class="card stack" aria-label="LLM">
      <div class="row">
        <h2 class="grow">
          LLM {llm && <span class={`badge ${on ? "ok" : ""}`}>{on ? "On" : "Off"}</span>}
        </h2>
        {on && (
          <button type="button" onClick={() => setDialog("measure")}>
            Measure on dev…
          </button>
        )}
        {llm?.offered && (
          <button type="button" onClick={() => setDialog("settings")}>
            {on ? "Change…" : "Turn on…"}
          </button>
        )}
        {llm?.choices.destination && (
          <button
            type="button"
            class="quiet"
            disabled={action.busy}
            onClick={() =>
              act(() => api.put(url, { ...llm.choices, destination: "", revision: llm.revision }))
            }
          >
            Turn off
          </button>
        )}
      </div>
      <Notice kind="error">{action.error}</Notice>
      <Loaded of={load}>
        {(llm) => (
          <>
            {on ? <Spending llm={llm} /> : <Off llm={llm} />}
            {on && llm.job && <JobProgress id={llm.job.id} onEnd={load.reload} />}
            {on && llm.job?.finished_at && (
              <p>
                The LLM has stopped, and its suggestions stay.{" "}
                <button
                  type="button"
                  class="link"
                  onClick={() => act(() => api.post(`${url}/resume`))}
                >
                  Resume
                </button>
              </p>
            )}
            {dialog === "settings" && (
              <Settings url={url} llm={llm} onSaved={load.reload} onClose={() => setDialog(null)} />
            )}
            {dialog === "measure" && (
              <FormDialog
                confirm="Send dev sentences"
                act={() => api.post(`${url}/measure`).then(load.reload)}
                title="Measure the LLM on dev?"
                onClose={() => setDialog(null)}
              >
                <p>
                  Up to {number(llm.most_measured)} dev sentences are sent to{" "}
                  <strong>{llm.offered}</strong>, without their labels. Their tokens count towards
                  the cap. The LLM is then scored beside the other sources, and the best suggests.
                </p>
              </FormDialog>
            )}
          </>
        )}
      </Loaded>
    </section>
  );
}

function Off({ llm }: { llm: LlmJson }) {
  const agreed = llm.choices.destination;
  if (agreed) {
    return (
      <Notice kind="warn">
        This project agreed to send text to {agreed}, but the installation now has{" "}
        {llm.offered || "no LLM"}. Nothing is sent until you turn it on again.
      </Notice>
    );
  }
  return llm.offered ? (
    <p class="muted">
      {llm.offered} can suggest events from your schema and guidelines, before there is any label.
    </p>
  ) : (
    <p class="muted">
      An LLM can suggest events in any schema. This installation has none: whoever runs it sets{" "}
      <code>SCENEMARK_LLM_URL</code> and <code>SCENEMARK_LLM_MODEL</code>.
    </p>
  );
}

function Spending({ llm }: { llm: LlmJson }) {
  const dropped = Object.entries(llm.dropped).sort((a, b) => b[1] - a[1]);
  const { token_cap, teaches } = llm.choices;
  return (
    <>
      <p>
        Training text goes to <strong>{llm.offered}</strong>.{" "}
        <span class="muted">
          {count(llm.answered, "answer")} so far, for {number(llm.tokens_spent)} of{" "}
          {count(token_cap, "token")}.{teaches && " Its labels teach the next model."}
        </span>
      </p>
      {llm.waits_until && (
        <Notice kind="warn">
          {llm.waits_because} It is asked again at {dateTime(llm.waits_until)}.
        </Notice>
      )}
      {llm.outranked && (
        <Notice kind="warn">
          The templates did better on dev, so the LLM neither suggests nor teaches.
        </Notice>
      )}
      {dropped.length > 0 && (
        <details>
          <summary>Dropped: {number(dropped.reduce((sum, [, n]) => sum + n, 0))}</summary>
          <ul class="learn-notes muted small">
            {dropped.map(([reason, times]) => (
              <li key={reason}>
                {reason} ({number(times)})
              </li>
            ))}
          </ul>
        </details>
      )}
    </>
  );
}

function Settings(props: {
  url: string;
  llm: LlmJson;
  onSaved: () => Promise<unknown>;
  onClose: () => void;
}) {
  // What the admin reads and agrees to stays as it was when the dialog opened.
  const [{ offered, choices, revision, tokens_spent, most_taught }] = useState(props.llm);
  const [form, setForm] = useState<LlmChoices>({ ...choices, destination: offered });
  const on = choices.destination === offered;
  const save = () => api.put(props.url, { ...form, revision }).then(props.onSaved);
  return (
    <FormDialog
      title={on ? "The LLM's settings" : "Turn the LLM on?"}
      confirm={on ? "Save" : "Agree and turn on"}
      act={save}
      onClose={props.onClose}
    >
      <Notice kind="warn">
        Text will leave this machine, unless the LLM runs on it. Sentences of training films, some
        of their accepted labels, the schema and the guidelines are sent to{" "}
        <strong>{offered}</strong>. Dev text is sent only when you measure it, and test text never.
      </Notice>
      <label class="learn-field">
        Most tokens to spend in all{tokens_spent > 0 && ` (${number(tokens_spent)} are spent)`}
        <input
          type="number"
          required
          min={0}
          defaultValue={form.token_cap}
          onInput={(event) => setForm({ ...form, token_cap: event.currentTarget.valueAsNumber })}
        />
      </label>
      <label>
        <input
          type="checkbox"
          checked={form.teaches}
          onChange={(event) => setForm({ ...form, teaches: event.currentTarget.checked })}
        />
        Let its labels teach the model. It then reads up to {number(most_taught)} sentences now.
      </label>
    </FormDialog>
  );
}
