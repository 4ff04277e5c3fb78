import "./learning.css";
import { useEffect, useState } from "preact/hooks";
import { LineChart } from "../charts/LineChart";
import { apiOf } from "../shared/api";
import type { ModelJson, ModelsJson } from "../shared/api-types";
import { count, number, percent } from "../shared/format";
import { type Load, useLoad } from "../shared/hooks";
import { useStore } from "../shared/store";
import type { Project } from "../shared/types";
import { Head, Notice } from "../shared/ui";
import { MEASURES, points } from "./measures";
import { modelChanges } from "./RetrainCard";
import { sourceName } from "./sourceNames";

const AXES = {
  labels: { name: "Labels", label: "Accepted labels trained on", of: (m: ModelJson) => m.labels },
  hours: { name: "Hours", label: "Annotator hours", of: (m: ModelJson) => m.hours },
  version: { name: "Version", label: "Model version", of: (m: ModelJson) => m.version },
};

export function useHistory(project: Project): Load<ModelsJson> {
  const load = useLoad<ModelsJson>(`${apiOf(project)}/models`);
  const changes = useStore(modelChanges);
  useEffect(() => void (load.loading || load.reload()), [changes]);
  return load;
}

/** The learning curve and how suggestions fare, as cards. Nothing before the first model. */
export function LearningCharts({ project }: { project: Project }) {
  const { data } = useHistory(project);
  return data ? <Charts history={data} bySource /> : null;
}

export function Charts({ history, bySource }: { history: ModelsJson; bySource?: boolean }) {
  const trained = history.models.filter((model) => !model.imported_from);
  const any = history.models.length > 0;
  return (
    <>
      {trained.length > 0 && <Curve history={{ ...history, models: trained }} />}
      {(any || history.suggestions.assisted.answers > 0) && (
        <Use {...history.suggestions} bySource={bySource} />
      )}
    </>
  );
}

function Curve({ history: { models, payoff } }: { history: ModelsJson }) {
  const [by, setBy] = useState<keyof typeof AXES>("labels");
  const axis = AXES[by];
  const sorted = models.toSorted((a, b) => axis.of(a) - axis.of(b));
  const scenes = models.filter((model) => model.held_out_scenes).length;
  const gain = payoff.gain_per_doubling;
  return (
    <section class="card stack">
      <div class="row">
        <h2 class="grow">Learning curve</h2>
        <label class="row">
          F1 by
          <select value={by} onChange={(event) => setBy(event.currentTarget.value as typeof by)}>
            {Object.entries(AXES).map(([key, { name }]) => (
              <option key={key} value={key}>
                {name}
              </option>
            ))}
          </select>
        </label>
      </div>
      <LineChart
        title={`F1 by ${axis.name.toLowerCase()}`}
        series={MEASURES.map(([key, name]) => ({
          name,
          dashed: key.endsWith("_id"),
          points: sorted.map((model) => [axis.of(model), 100 * (model.scores[key]?.f1 ?? 0)]),
        }))}
        xLabel={axis.label}
        wholeX={by !== "hours"}
        formatX={(x) => number(Number(x.toFixed(2)))}
        formatY={(y) => number(Number(y.toFixed(1)))}
        yMin={0}
        yMax={100}
      />
      {payoff.stopped_paying ? (
        <Notice kind="warn">
          More labels have stopped paying: the last doubling moved argument F1 by{" "}
          {points(gain ?? 0)} points. Audit labels, or add films with the weakest types.
        </Notice>
      ) : (
        <p class="muted">
          {gain === null
            ? "Once three models span a doubling of the labels, this says whether more still pay."
            : `The last doubling of the labels moved argument F1 by ${points(gain)} points.`}
          {scenes > 0 &&
            scenes < models.length &&
            ` ${count(scenes, "model")} had held-out scenes for dev, which are easier than new films.`}
        </p>
      )}
    </section>
  );
}

function Use(props: ModelsJson["suggestions"] & { bySource?: boolean }) {
  const { by_version, assisted, unassisted, same_sentences } = props;
  const unchanged = by_version.reduce((sum, row) => sum + row.unchanged, 0);
  const time = ({ seconds }: typeof assisted) =>
    seconds === null ? "–" : `${seconds.toFixed(1)} s`;
  return (
    <section class="card stack">
      <h2>Suggestions</h2>
      {assisted.answers ? (
        <>
          <div class="grid learn-use">
            <div class="stat">
              <strong>{percent(unchanged / assisted.answers)}</strong>accepted unchanged
            </div>
            <div class="stat">
              <strong>{time(assisted)}</strong>an answer with one
              <span class="small">{count(assisted.answers, "answer")}</span>
            </div>
            <div class="stat">
              <strong>{time(unassisted)}</strong>an answer without
              <span class="small">
                {count(unassisted.answers, "answer")}, to {same_sentences ? "the same" : "other"}{" "}
                sentences
              </span>
            </div>
          </div>
          {props.bySource && (
            <table>
              <Head names={["From"]} figures={["Shown", "Accepted unchanged"]} />
              <tbody>
                {by_version
                  .slice(-5)
                  .toReversed()
                  .map((row) => (
                    <tr key={`${row.source} ${row.version}`}>
                      <td>{sourceName(row.source, row.version)} </td>
                      <td class="num">{number(row.shown)}</td>
                      <td class="num">{percent(row.unchanged / row.shown)}</td>
                    </tr>
                  ))}
              </tbody>
            </table>
          )}
        </>
      ) : (
        <p class="muted">
          Once annotators have started from suggestions, this shows how often they are right and how
          much time they save.
        </p>
      )}
    </section>
  );
}
