import { useState } from "preact/hooks";
import { Range } from "../charts/Range";
import { apiOf } from "../shared/api";
import type {
  Agreement,
  AgreementJson,
  Estimate,
  MeasureJson,
  PartsJson,
} from "../shared/api-types";
import { count, number, percent } from "../shared/format";
import { Choice } from "../shared/forms";
import { useLoad } from "../shared/hooks";
import { TypeBadge } from "../shared/Marked";
import type { Project } from "../shared/types";
import { Empty, Loaded } from "../shared/ui";
import { Table } from "./Table";

const MEASURES = Object.entries({
  trigger_id: "Trigger found",
  trigger_cls: "Trigger and type",
  argument_id: "Argument found",
  argument_cls: "Argument and role",
  argument_attached: "Argument, role and trigger",
  event: "Whole event",
});
const HEADLINE = [
  ["trigger_cls", "agreement on triggers", "The same words, with the same type"],
  ["argument_cls", "agreement on arguments", "The same words, with the same role and type"],
] as const;
const SAW = ["Neither", "One", "Both"];

const cells = (measure?: MeasureJson) => [
  <Range key="f1" of={measure?.f1 ?? null} />,
  measure && `${number(2 * measure.shared)} of ${number(measure.total)}`,
];

const span = ({ low, high }: Estimate) => `${low.toFixed(2)} to ${high.toFixed(2)}`;
const alpha = ({ has_event: of }: Agreement) => (of ? `${of.value.toFixed(2)} (${span(of)})` : "–");

function Groups({ assisted, pairs }: AgreementJson) {
  const [measure, setMeasure] = useState("event");
  const head = ["Sentences", "F1", "Marks matched", "Has an event, α"];
  const row = (of: Agreement | null) =>
    of
      ? [number(of.pairs), ...cells(of.measures[measure]), alpha(of)]
      : ["no shared sentences", "", "", ""];
  return (
    <>
      <div class="row">
        <Choice
          label="Compare groups by"
          value={measure}
          options={MEASURES}
          onChange={setMeasure}
        />
      </div>
      <Table
        title="By who saw a suggestion"
        about="Two people who accept the same wrong suggestion agree, so trust “Both” least."
        head={["Who saw one", ...head]}
        rows={assisted.map((group, saw) => [SAW[saw], ...row(group)])}
      />
      <Table
        title="By pair of people"
        head={["Pair", ...head]}
        rows={pairs.map((pair) => [pair.people.join(" and "), ...row(pair.agreement)])}
      />
    </>
  );
}

function NothingShared({ project }: { project: Project }) {
  return (
    <Empty title="No shared sentences">
      <p>
        Agreement is measured once two people have annotated the same sentence.
        {project.annotations_per_sentence === 1 && " This project asks for only one annotation."}
      </p>
      <a href={`/p/${project.slug}/people`}>Invite people</a>
    </Empty>
  );
}

export function Overall({ project }: { project: Project }) {
  return (
    <Loaded of={useLoad<AgreementJson>(`${apiOf(project)}/quality/agreement`)}>
      {({ overall, assisted, pairs }) =>
        overall ? (
          <>
            <section class="card stack" aria-label="Agreement">
              <div class="grid quality-stats">
                {HEADLINE.map(([key, name, meaning]) => {
                  const f1 = overall.measures[key]?.f1;
                  return (
                    <div key={key} class="stat">
                      <strong>{percent(f1?.value)}</strong>
                      {name}
                      <small>{meaning}</small>
                      {f1 && (
                        <small>
                          95% interval {percent(f1.low)} to {percent(f1.high)}
                        </small>
                      )}
                    </div>
                  );
                })}
              </div>
              <p class="muted">
                F1 between two people's blind answers, on {count(overall.pairs, "sentence")}.
              </p>
            </section>
            <details>
              <summary>More measures, and agreement by group</summary>
              <div class="stack quality-more">
                <div class="card grid quality-stats">
                  <div class="stat">
                    <strong>{percent(overall.same / overall.pairs)}</strong>of sentences got equal
                    answers
                  </div>
                  <div class="stat">
                    <strong>{overall.has_event?.value.toFixed(2) ?? "–"}</strong>
                    Krippendorff's α on whether there is an event
                    {overall.has_event && <small>95% interval {span(overall.has_event)}</small>}
                  </div>
                </div>
                <Table
                  title="Pairwise F1"
                  about="With 95% intervals. A mark is matched when the other person made it too."
                  head={["Measure", "F1", "Marks matched"]}
                  rows={MEASURES.map(([key, name]) => [name, ...cells(overall.measures[key])])}
                />
                <Groups {...{ overall, assisted, pairs }} />
              </div>
            </details>
          </>
        ) : (
          <NothingShared project={project} />
        )
      }
    </Loaded>
  );
}

export function ByPart({ project }: { project: Project }) {
  const worstFirst = <T,>(rows: T[], measure: (row: T) => MeasureJson) =>
    rows.toSorted((a, b) => (measure(a).f1?.value ?? 1) - (measure(b).f1?.value ?? 1));
  return (
    <Loaded of={useLoad<PartsJson>(`${apiOf(project)}/quality/agreement/parts`)}>
      {({ types, roles, values }) =>
        types.length ? (
          <>
            <Table
              title="By type"
              about="Pairwise F1 with 95% intervals, weakest first: look at their guidelines."
              head={["Type", "Triggers", "Triggers matched", "Arguments", "Arguments matched"]}
              rows={worstFirst(types, (row) => row.triggers).map((row) => [
                <TypeBadge key={row.name} project={project} type={row.name} />,
                ...cells(row.triggers),
                ...cells(row.arguments),
              ])}
            />
            <Table
              title="By role"
              head={["Role", "F1", "Arguments matched"]}
              rows={worstFirst(roles, (row) => row.arguments).map((row) => [
                row.name,
                ...cells(row.arguments),
              ])}
            />
            {values.length > 0 && (
              <Table
                title="By attribute"
                about="Each value other than a default, on the events that both people marked."
                head={["Value", "F1", "Values matched"]}
                rows={worstFirst(values, (row) => row.events).map((row) => [
                  `${row.attribute}: ${row.value}`,
                  ...cells(row.events),
                ])}
              />
            )}
          </>
        ) : (
          <Empty title="No shared sentences with an event">
            <p>Types and roles appear once two people have annotated such a sentence.</p>
          </Empty>
        )
      }
    </Loaded>
  );
}
