import "./dashboard.css";
import { STAGES } from "../browse/parts";
import { Bars } from "../charts/Bars";
import { LearningCharts } from "../learning/LearningCharts";
import { RetrainCard } from "../learning/RetrainCard";
import { PeopleTable } from "../quality/People";
import { apiOf } from "../shared/api";
import type { BlockerJson, OverviewJson, PersonQualityJson } from "../shared/api-types";
import { count, number, percent } from "../shared/format";
import { useLoad } from "../shared/hooks";
import type { PageProps, Project } from "../shared/types";
import { Notice, PageHeader } from "../shared/ui";
import { Agreed, Balance, Card, Days } from "./Charts";
import { Tour } from "./Tour";

const FLOW = ["filter", "annotate", "adjudicate", "audit"];
const ASIDE = {
  unmatched: "No template matched",
  duplicate: "Repeated text, labelled once",
  no_event: "The filter found no event",
  unusable: "Unusable, or set aside",
};
const LEVELS: Record<string, string> = { bad: "Blocked", warn: "Check", info: "Next" };

export default function Dashboard({ me, project }: PageProps) {
  const base = apiOf(project);
  const overview = useLoad<OverviewJson>(`${base}/dashboard`, 5000);
  const now = overview.data;
  // The lower cards load after the upper ones, which would otherwise wait behind them.
  const people = useLoad<PersonQualityJson[]>(now ? `${base}/quality/people` : null, 60_000);
  const empty = now?.funnel[0]?.sentences === 0;
  const warnings = (people.data ?? []).flatMap(({ name, warnings }) =>
    warnings.map(
      (warning): BlockerJson => ({
        level: "warn",
        text: `${name} ${warning}.`,
        action: "Look",
        page: "quality?tab=people",
      }),
    ),
  );
  const error = overview.error || people.error;
  const ready = error || now;

  return (
    <>
      <PageHeader title="Dashboard" about={project.name}>
        {Boolean(now?.accepted) && (
          <>
            <a class="button" href={`/p/${project.slug}/datasets`}>
              Export
            </a>
            <a class="button" href={`/p/${project.slug}/datasets`}>
              Freeze a release
            </a>
          </>
        )}
      </PageHeader>
      <Notice kind="error">{error}</Notice>
      {!ready && <p class="loading">Loading…</p>}
      <div class={ready ? "stack" : "dash-waiting"}>
        {now &&
          (empty ? (
            <Start project={project} members={now.people} />
          ) : (
            <Stages project={project} {...now} />
          ))}
        {now && me.demo_people.length > 0 && <Tour project={project} />}
        {now && <Blockers project={project} blockers={[...now.blockers, ...warnings]} />}
        {!empty && (
          <>
            <div class="dash-cards">
              <RetrainCard project={project} />
              {now && <Funnel project={project} {...now} />}
              {now && <Agreed project={project} {...now} />}
              {now && <Days {...now.days} />}
              {ready && <LearningCharts project={project} />}
            </div>
            {ready && <Balance project={project} />}
            {people.data && <PeopleTable project={project} people={people.data} />}
          </>
        )}
        {now && <Workers {...now} />}
      </div>
    </>
  );
}

const search = (project: Project, stage: string) => `/p/${project.slug}/sentences?stage=${stage}`;

function Stages({ project, stages, accepted }: OverviewJson & { project: Project }) {
  return (
    <nav class="dash-stages" aria-label="Stages">
      {FLOW.map((stage) => (
        <a key={stage} class="card stat" href={search(project, stage)}>
          <strong>{number(stages[stage] ?? 0)}</strong>
          {STAGES[stage]?.[0]}
        </a>
      ))}
      <a class="card stat" href={`/p/${project.slug}/sentences?labelled=true`}>
        <strong>{number(accepted)}</strong>
        Accepted
      </a>
    </nav>
  );
}

function Funnel({ project, stages, funnel }: OverviewJson & { project: Project }) {
  const total = funnel[0]?.sentences ?? 1;
  const bars = funnel.map(({ name, sentences: value }) => ({
    name,
    value,
    note: percent(value / total),
  }));
  return (
    <Card title="Funnel">
      <Bars title="Funnel" bars={bars} />
      <ul class="dash-list">
        {Object.entries(ASIDE).map(([stage, why]) => (
          <li key={stage}>
            <span class="grow muted">{why}</span>
            <a href={search(project, stage)}>{count(stages[stage] ?? 0, "sentence")}</a>
          </li>
        ))}
      </ul>
    </Card>
  );
}

function Blockers({ project, blockers }: { project: Project; blockers: BlockerJson[] }) {
  if (!blockers.length) return null;
  const order = Object.keys(LEVELS);
  return (
    <Card title="What is holding things up">
      <ul class="dash-list">
        {blockers
          .toSorted((a, b) => order.indexOf(a.level) - order.indexOf(b.level))
          .map(({ level, text, action, page }) => (
            <li key={text}>
              <span class={`badge ${level}`}>{LEVELS[level]}</span>
              <span class="grow">{text}</span>
              {action && <a href={`/p/${project.slug}/${page}`}>{action}</a>}
            </li>
          ))}
      </ul>
    </Card>
  );
}

function Workers({ workers }: OverviewJson) {
  if (!workers.length) return null;
  return (
    <Card title="Workers">
      <ul class="dash-list">
        {workers.map(({ name, queue, device, device_fault, busy }) => (
          <li key={name}>
            <span class={`badge ${busy ? "info" : "ok"}`}>{busy ? "Busy" : "Idle"}</span>
            <span class="grow">
              {queue === "model" ? "Training and suggestions" : "Imports and exports"}, on {device}
              {device_fault && <div class="muted small">{device_fault}</div>}
            </span>
            <span class="muted small">{name}</span>
          </li>
        ))}
      </ul>
    </Card>
  );
}

function Start({ project, members }: { project: Project; members: number }) {
  const steps = [
    [
      "scripts",
      "Upload a script",
      "It becomes scenes and sentences, and templates pick those to label.",
    ],
    [
      "people",
      members > 2 ? "Look over your team" : "Invite two more people",
      "Two label each sentence blind, and a third decides where they differ. To work alone, turn off the second annotation in the settings.",
    ],
    [
      "work",
      "Start labelling",
      "Suggestions help from the first sentence. After 50 labels you can train a model of your own.",
    ],
  ];
  return (
    <Card title="Get started">
      <ol class="stack dash-steps">
        {steps.map(([page, name, why]) => (
          <li key={page}>
            <a href={`/p/${project.slug}/${page}`}>{name}</a>
            <p class="muted">{why}</p>
          </li>
        ))}
      </ol>
      <p class="muted">
        Have labels already? <a href={`/p/${project.slug}/datasets`}>Import a dataset</a>.
      </p>
    </Card>
  );
}
