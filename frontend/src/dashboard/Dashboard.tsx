import "./dashboard.css";
import { apiOf, STAGES } from "../browse/parts";
import { Bars } from "../charts/Bars";
import { LearningCharts } from "../learning/LearningCharts";
import { RetrainCard } from "../learning/RetrainCard";
import { PeopleTable } from "../quality/People";
import type { Person } from "../quality/types";
import { number, percent } from "../shared/format";
import { useLoad } from "../shared/hooks";
import type { PageProps, Project } from "../shared/types";
import { Loaded, PageHeader } from "../shared/ui";
import { Agreed, Balance, Card, Days, type Figures } from "./Charts";

interface Holdup {
  level: string;
  text: string;
  action: string;
  page: string;
}

interface Overview {
  stages: Record<string, number>;
  funnel: { name: string; sentences: number }[];
  people: number;
  holdups: Holdup[];
  workers: { name: string; queue: string; device: string; busy: boolean }[];
}

const FLOW = ["filter", "annotate", "adjudicate", "audit", "accepted"];
const LEVELS: Record<string, string> = { bad: "Blocked", warn: "Check", info: "Next" };

export default function Dashboard({ project }: PageProps) {
  const base = apiOf(project);
  const overview = useLoad<Overview>(`${base}/dashboard`, 5000);
  const figures = useLoad<Figures>(`${base}/dashboard/charts`, 60_000);
  const people = useLoad<Person[]>(`${base}/quality/people`, 60_000);
  const now = overview.data;
  const total = now?.funnel[0]?.sentences ?? 0;
  const warnings = (people.data ?? []).flatMap(({ name, warnings }) =>
    warnings.map((warning) => ({
      level: "warn",
      text: `${name} ${warning}.`,
      action: "Look",
      page: "quality?tab=people",
    })),
  );
  // Everything comes at once, so that nothing jumps.
  const ready = [figures, people].every((load) => load.data || load.error);
  const search = (stage: string) => `/p/${project.slug}/sentences?stage=${stage}`;

  return (
    <>
      <PageHeader title="Dashboard" about={project.name} />
      <Loaded of={{ ...overview, data: ready ? now : undefined }}>
        {({ stages, funnel, holdups, workers, people: members }) => (
          <>
            {total ? (
              <nav class="dash-stages" aria-label="Stages">
                {FLOW.map((stage) => (
                  <a key={stage} class="card stat" href={search(stage)}>
                    <strong>{number(stages[stage] ?? 0)}</strong>
                    {STAGES[stage]?.[0]}
                  </a>
                ))}
              </nav>
            ) : (
              <Start project={project} members={members} />
            )}
            <Holdups project={project} holdups={[...holdups, ...warnings]} />
            {total > 0 && (
              <Loaded of={figures}>
                {(shown) => (
                  <>
                    <div class="grid">
                      <RetrainCard project={project} />
                      <Agreed project={project} {...shown} />
                      <Card title="Funnel">
                        <Bars
                          title="Funnel"
                          bars={funnel.map(({ name, sentences: value }) => ({
                            name,
                            value,
                            note: percent(value / total),
                          }))}
                        />
                        <p class="dash-aside small">
                          {Object.entries(STAGES)
                            .filter(([stage]) => !FLOW.includes(stage))
                            .map(([stage, [name]]) => (
                              <a key={stage} href={search(stage)}>
                                {name}: {number(stages[stage] ?? 0)}
                              </a>
                            ))}
                        </p>
                      </Card>
                      <Days {...shown.days} />
                      <LearningCharts project={project} />
                    </div>
                    {shown.balance.genres.length > 0 && <Balance project={project} {...shown} />}
                    <Loaded of={people}>
                      {(rows) => <PeopleTable project={project} people={rows} />}
                    </Loaded>
                  </>
                )}
              </Loaded>
            )}
            {workers.length > 0 && <Workers workers={workers} />}
          </>
        )}
      </Loaded>
    </>
  );
}

function Holdups({ project, holdups }: { project: Project; holdups: Holdup[] }) {
  if (!holdups.length) return null;
  const order = Object.keys(LEVELS);
  return (
    <Card title="What is holding things up">
      <ul class="dash-list">
        {holdups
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

function Workers({ workers }: Pick<Overview, "workers">) {
  return (
    <Card title="Workers">
      <ul class="dash-list">
        {workers.map(({ name, queue, device, busy }) => (
          <li key={name}>
            <span class={`badge ${busy ? "info" : "ok"}`}>{busy ? "Busy" : "Idle"}</span>
            <span class="grow">
              {queue === "model" ? "Training and suggestions" : "Imports and exports"}, on {device}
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
      "Two label each sentence blind, and a third decides where they differ. To work alone, choose one annotation per sentence in the settings.",
    ],
    [
      "work",
      "Label 50 sentences",
      "Then train a model here. It will suggest events, and choose what to label next.",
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
