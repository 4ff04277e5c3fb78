import { apiOf, queryString } from "../shared/api";
import type { EffortJson, HoursAndForecastJson } from "../shared/api-types";
import { count, number } from "../shared/format";
import { Choice, named } from "../shared/forms";
import { useLoad } from "../shared/hooks";
import { useQuery } from "../shared/router";
import type { Project } from "../shared/types";
import { Loaded } from "../shared/ui";
import { Table } from "./Table";

const KINDS = ["Filter", "Annotate", "Adjudicate", "Audit", "Link", "Pilot", "Practice"];

function duration(seconds: number): string {
  const minutes = Math.round(seconds / 60);
  if (seconds < 60) return `${Math.round(seconds)} s`;
  return minutes < 60
    ? `${minutes} min`
    : `${number(Math.floor(minutes / 60))} h ${minutes % 60} min`;
}

function Effort({ of }: { of?: EffortJson }) {
  if (!of?.answers && !of?.seconds) return <span class="muted">–</span>;
  return (
    <>
      {number(of.answers)}
      <div class="muted small">{duration(of.seconds)}</div>
    </>
  );
}

export function Hours({ project }: { project: Project }) {
  const [query, setQuery] = useQuery();
  const zone = query.zone ?? Intl.DateTimeFormat().resolvedOptions().timeZone;
  const url = `${apiOf(project)}/hours`;
  const load = useLoad<HoursAndForecastJson>(
    url + queryString({ first: query.first, last: query.last, zone }),
  );
  const [first, last] = [query.first ?? load.data?.first, query.last ?? load.data?.last];
  const day = (name: string, label: string, value = "") => (
    <label>
      {label}
      <input
        type="date"
        value={value}
        onChange={(event) => setQuery({ first, last, [name]: event.currentTarget.value })}
      />
    </label>
  );
  const sheet = (type: string, name: string) => (
    <a class="button" href={`${url}/sheet${queryString({ first, last, zone, type })}`} download>
      {name}
    </a>
  );
  return (
    <>
      <div class="card row end">
        {day("first", "First day", first)}
        {day("last", "Last day", last)}
        <Choice
          label="Time zone"
          value={zone}
          options={named([...new Set([zone, "UTC", ...Intl.supportedValuesOf("timeZone")])].sort())}
          onChange={(zone) => setQuery({ zone })}
        />
        <span class="grow" />
        {!load.error && sheet("xlsx", "Download for Excel")}
        {!load.error && sheet("csv", "CSV")}
      </div>
      <Loaded of={load}>
        {(hours) => (
          <>
            <Table
              title="Answers and active time"
              about={`From ${hours.first} to ${hours.last}, ${hours.zone} time. A pause counts for a minute at most, and time away from the sentences not at all.`}
              head={["Name", "Active time", ...KINDS]}
              rows={hours.people.map(({ name, active, seconds, kinds }) => [
                active ? name : `${name} (removed)`,
                <strong key="all">{duration(seconds)}</strong>,
                ...KINDS.map((kind) => <Effort key={kind} of={kinds[kind.toLowerCase()]} />),
              ])}
            />
            <Forecast {...hours} />
          </>
        )}
      </Loaded>
    </>
  );
}

function Forecast({ forecast, hours_left: hours }: HoursAndForecastJson) {
  const finish = (day: string) =>
    new Date(day).toLocaleDateString("en", { dateStyle: "long", timeZone: "UTC" });
  return (
    <section class="card stack" aria-label="Forecast">
      <h2>Forecast</h2>
      {forecast ? (
        <p>
          At the pace of the last {forecast.over_days > 1 ? `${forecast.over_days} days` : "day"},
          about {count(forecast.remaining, "more label")} will take{" "}
          <strong>{duration((hours ?? 0) * 3600)}</strong> of active time, and last until{" "}
          <strong>{finish(forecast.finish)}</strong>. Paused films are left out.
        </p>
      ) : (
        <p class="muted">
          There is one while sentences wait and some were accepted in the last week.
        </p>
      )}
    </section>
  );
}
