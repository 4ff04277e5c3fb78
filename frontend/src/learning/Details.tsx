import type { ComponentChildren } from "preact";
import type { ConfusionJson, ModelDetails, Score } from "../shared/api-types";
import { count, number } from "../shared/format";
import { useLoad } from "../shared/hooks";
import { TypeBadge } from "../shared/Marked";
import type { Project } from "../shared/types";
import { Head, Loaded } from "../shared/ui";
import { FourScores } from "./FourScores";
import { points } from "./measures";
import { Notes } from "./RetrainCard";

/** One model's scores for each type and role, and its commonest mistakes. */
export function Details(props: { project: Project; url: string; withNotes: boolean }) {
  const { project } = props;
  return (
    <Loaded of={useLoad<ModelDetails>(props.url)}>
      {({ breakdown: { triggers, roles, confusions, ...rest }, ...model }) => (
        <section class="stack" aria-label="Details">
          <h2>Version {model.version} in detail</h2>
          <p class="muted">
            Scored on {count(model.dev_sentences, "sentence")}.{" "}
            {model.imported_from
              ? `Imported from ${model.imported_from}`
              : `Trained in ${count(Math.round(model.seconds), "second")} on a ${model.device === "cpu" ? "CPU" : "GPU"}`}
            , as {model.title} with {model.encoder}.
          </p>
          {props.withNotes && <Notes model={model} />}
          <div class="grid learn-columns">
            <Table head={["Type", "Events", "Trigger F1", "Argument F1"]}>
              {Object.keys(project.schema.event_types).map((name) => (
                <tr key={name}>
                  <td>
                    <TypeBadge project={project} type={name} />
                  </td>
                  <td class="num">{number(triggers[name]?.gold ?? 0)}</td>
                  <Cell score={triggers[name]} />
                  <Cell score={rest.arguments[name]} />
                </tr>
              ))}
            </Table>
            <Table head={["Role", "Arguments", "Precision", "Recall", "F1"]}>
              {Object.keys(project.schema.roles).map((name) => (
                <tr key={name}>
                  <td>{name}</td>
                  <td class="num">{number(roles[name]?.gold ?? 0)}</td>
                  <Cell score={roles[name]} of="precision" />
                  <Cell score={roles[name]} of="recall" />
                  <Cell score={roles[name]} />
                </tr>
              ))}
            </Table>
            {confusions.length > 0 && (
              <Table head={["Commonest mistakes", "Times"]}>
                {confusions.map((confusion) => (
                  <tr key={describe(confusion)}>
                    <td>{describe(confusion)}</td>
                    <td class="num">{number(confusion.count)}</td>
                  </tr>
                ))}
              </Table>
            )}
            {model.test_scores && (
              <div class="card stack">
                <h3>On the test films</h3>
                <FourScores scores={model.test_scores} />
                <p class="muted small">
                  For your report. Only the live model shows these, so that they choose no model.
                </p>
              </div>
            )}
          </div>
        </section>
      )}
    </Loaded>
  );
}

function Table({ head, children }: { head: string[]; children: ComponentChildren }) {
  return (
    <div class="card flush">
      <table class="learn-breakdown">
        <Head names={head.slice(0, 1)} figures={head.slice(1)} />
        <tbody>{children}</tbody>
      </table>
    </div>
  );
}

/** With nothing to find there is no score, rather than a score of 0. */
function Cell({ score, of = "f1" }: { score?: Score; of?: keyof Score }) {
  return <td class="num">{points(score?.gold ? score[of] : undefined)}</td>;
}

function describe({ part, wanted, found }: ConfusionJson): string {
  const thing = part === "type" ? "trigger" : "argument";
  if (!found) return `${wanted} ${thing} missed`;
  if (!wanted) return `${found} ${thing} where there is none`;
  return wanted === found
    ? `${wanted} ${thing} with too many or too few words`
    : `${wanted} ${thing} taken for ${found}`;
}
