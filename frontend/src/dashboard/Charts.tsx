import type { ComponentChildren } from "preact";
import { Bars } from "../charts/Bars";
import { ColumnChart } from "../charts/ColumnChart";
import { LineChart } from "../charts/LineChart";
import { apiOf, queryString } from "../shared/api";
import type { BalanceJson, CountJson, DaysJson, OverviewJson } from "../shared/api-types";
import { typeColour } from "../shared/colours";
import { count, number, percent } from "../shared/format";
import { useLoad } from "../shared/hooks";
import type { Project } from "../shared/types";
import { Notice } from "../shared/ui";

const HEADLINE = [
  ["trigger_cls", "Triggers"],
  ["argument_cls", "Arguments"],
  ["event", "Whole events"],
] as const;
const DAY = 86_400_000;
const DAYS_AHEAD = 14;
const dayOf = (date: string) => Date.parse(date) / DAY;
const SHORT = new Intl.DateTimeFormat("en", { month: "short", day: "numeric", timeZone: "UTC" });
const dayName = (day: number) => SHORT.format(day * DAY);

export function Card(props: {
  title: string;
  link?: [string, string];
  children: ComponentChildren;
}) {
  return (
    <section class="card stack" aria-label={props.title}>
      <div class="row">
        <h2 class="grow">{props.title}</h2>
        {props.link && <a href={props.link[1]}>{props.link[0]}</a>}
      </div>
      {props.children}
    </section>
  );
}

export function Days({ today, labels, forecast }: DaysJson) {
  const points = Object.entries(labels).map(([day, made]): [number, number] => [dayOf(day), made]);
  const series = [{ name: "Accepted", points, dashed: false }];
  if (forecast) {
    const { per_day: pace, remaining, finish } = forecast;
    const length = Math.min(dayOf(finish) - dayOf(today), DAYS_AHEAD);
    const ahead = Array.from({ length }, (_, day): [number, number] => [
      dayOf(today) + day + 1,
      Math.ceil(Math.min(pace, remaining - day * pace)),
    ]);
    series.push({ name: "Forecast", points: ahead, dashed: true });
  }
  return (
    <Card title="Labels per day">
      {points.length ? (
        <ColumnChart title="Labels per day" series={series} formatX={dayName} height={160} />
      ) : (
        <p class="muted">Nobody has finished a sentence yet.</p>
      )}
      {forecast && (
        <p class="muted">
          At {number(Number(forecast.per_day.toPrecision(2)))} a day, the pace of the last{" "}
          {forecast.over_days > 1 ? `${forecast.over_days} days` : "day"}, about{" "}
          {count(forecast.remaining, "more label")} will take until{" "}
          {new Date(forecast.finish).toLocaleDateString("en", {
            dateStyle: "long",
            timeZone: "UTC",
          })}
          .
        </p>
      )}
    </Card>
  );
}

export function Agreed({ project, agreement, periods }: OverviewJson & { project: Project }) {
  return (
    <Card title="Agreement" link={["In depth", `/p/${project.slug}/quality`]}>
      {agreement ? (
        <div class="dash-figures">
          {HEADLINE.map(([key, name]) => (
            <div key={key} class="stat">
              <strong>{percent(agreement.f1[key])}</strong>
              {name}
            </div>
          ))}
        </div>
      ) : (
        <strong>No shared sentences</strong>
      )}
      {periods.length > 1 && (
        <LineChart
          title="Agreement over time"
          series={HEADLINE.map(([key, name]) => ({
            name,
            points: periods.flatMap(({ end, f1: { [key]: f1 } }) =>
              f1 === undefined ? [] : [[dayOf(end), f1] as [number, number]],
            ),
          }))}
          formatX={dayName}
          formatY={percent}
          yMin={
            Math.floor(Math.min(0.5, ...periods.flatMap(({ f1 }) => Object.values(f1))) * 2) / 2
          }
          yMax={1}
          height={150}
          wholeX
        />
      )}
      <p class="muted">
        {agreement
          ? `F1 between two people's blind answers, on ${count(agreement.pairs, "sentence")}.`
          : "It is measured once two people have annotated the same sentence."}
      </p>
    </Card>
  );
}

export function Balance({ project }: { project: Project }) {
  const { data: balance, error } = useLoad<BalanceJson>(
    `${apiOf(project)}/dashboard/balance`,
    60_000,
  );
  if (!balance?.genres.length) return <Notice kind="error">{error}</Notice>;
  const search = (query: Record<string, string>) =>
    `/p/${project.slug}/sentences${queryString(query)}`;
  const card = (
    title: string,
    counts: CountJson[],
    more: (name: string) => object,
    note?: string,
  ) => (
    <Card title={title}>
      <div class="dash-scroll">
        <Bars
          title={title}
          bars={counts.map(({ name, count: value }) => ({ name, value, ...more(name) }))}
        />
      </div>
      {note && <p class="muted small">{note}</p>}
    </Card>
  );
  const genres = balance.genres.slice(0, 12);
  const rest = balance.genres.slice(12).reduce((sum, genre) => sum + genre.count, 0);
  if (rest) genres.push({ name: "Other genres", count: rest });
  return (
    <div class="grid dash-thirds">
      {card(
        "Events by type",
        balance.types,
        (type) => ({ colour: typeColour(project, type), href: search({ type }) }),
        balance.sealed ? `Without ${count(balance.sealed, "label")} sealed for a new round.` : "",
      )}
      {card("Arguments by role", balance.roles, (role) => ({ href: search({ role }) }))}
      {genres.length > 1 &&
        card("Labels by genre", genres, (genre) => ({ name: genre || "No genre" }))}
    </div>
  );
}
