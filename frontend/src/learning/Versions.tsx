import { useState } from "preact/hooks";
import { api } from "../shared/api";
import type { ModelJson } from "../shared/api-types";
import { ago, number } from "../shared/format";
import { Ask } from "../shared/forms";
import { useAction } from "../shared/hooks";
import { Head, Notice, Pager } from "../shared/ui";
import { points } from "./measures";

const PER_PAGE = 10;

interface Props {
  base: string;
  models: ModelJson[];
  shown: number;
  onShow: (version: number) => void;
  onChange: () => Promise<unknown>;
}

export function Versions({ base, models, shown, onShow, onChange }: Props) {
  const action = useAction();
  const [page, setPage] = useState(1);
  const live = models.find((model) => model.live)?.version ?? 0;
  const change = (call: () => Promise<unknown>) => action.run(() => call().then(onChange));
  return (
    <section class="stack" aria-label="Versions">
      <h2>Versions</h2>
      <Notice kind="error">{action.error}</Notice>
      <div class="card flush">
        <table class="stacks">
          <Head
            names={["Version", "Trained"]}
            figures={["Labels", "Trigger F1", "Argument F1"]}
            after={["Download"]}
            actions
          />
          <tbody>
            {models
              .toReversed()
              .slice((page - 1) * PER_PAGE, page * PER_PAGE)
              .map(({ version, ...model }) => (
                <tr key={version} class={version === shown ? "learn-shown" : ""}>
                  <td>
                    <button
                      type="button"
                      class="link"
                      aria-pressed={version === shown}
                      onClick={() => onShow(version)}
                    >
                      Version {version}
                    </button>{" "}
                    {model.live && <span class="badge ok">Live</span>}
                  </td>
                  <td>
                    {ago(model.created_at)}
                    <span class="muted">
                      {model.started_from && `, from version ${model.started_from}`}
                      {model.imported_from && ", imported; training text unknown"}
                      {model.automatic && ", automatically"}
                    </span>
                  </td>
                  <td class="num" data-name="Labels">
                    {model.imported_from ? "–" : number(model.labels)}
                  </td>
                  <td class="num" data-name="Trigger F1">
                    {points(model.scores.trigger_cls?.f1)}
                  </td>
                  <td class="num" data-name="Argument F1">
                    {points(model.scores.argument_cls?.f1)}
                  </td>
                  <td data-name="Download">
                    <span class="row">
                      {model.has_weights && (
                        <a href={`${base}/${version}/weights`} download>
                          Model
                        </a>
                      )}
                      <a href={`${base}/${version}/labels`} download>
                        Labels
                      </a>
                    </span>
                  </td>
                  <td>
                    {!model.live && model.has_weights && (
                      <div class="row">
                        <button
                          type="button"
                          class="small"
                          disabled={action.busy}
                          onClick={() => change(() => api.post(`${base}/${version}/live`))}
                        >
                          {version < live && model.live_at ? "Roll back" : "Make live"}
                        </button>
                        <Ask
                          label="Delete"
                          title={`Delete the weights of version ${version}?`}
                          confirm="Delete weights"
                          class="small quiet"
                          act={() => api.delete(`${base}/${version}/weights`).then(onChange)}
                        >
                          <p>
                            It can then never go live or be downloaded. Its scores and its labels
                            stay.
                          </p>
                        </Ask>
                      </div>
                    )}
                  </td>
                </tr>
              ))}
          </tbody>
        </table>
      </div>
      <Pager page={page} pages={Math.ceil(models.length / PER_PAGE)} onPage={setPage} />
    </section>
  );
}
