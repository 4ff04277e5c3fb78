import { useState } from "preact/hooks";
import { Range } from "../charts/Range";
import { api, apiOf } from "../shared/api";
import type { PersonQualityJson, SentBackJson } from "../shared/api-types";
import { count, number, percent } from "../shared/format";
import { Ask } from "../shared/forms";
import { useLoad } from "../shared/hooks";
import { JobProgress } from "../shared/JobProgress";
import type { Job, Project } from "../shared/types";
import { Loaded, Notice } from "../shared/ui";
import { Table } from "./Table";

const SCOPES = {
  unchecked: "All that no third person has decided",
  hasty: "Those sent faster than they can be read",
  all: "Everything",
};

const share = (part: number, whole: number) =>
  whole ? `${number(part)} (${percent(part / whole)})` : "–";

/** Each person's volume, pace and agreement. `inDepth` adds the signs of trouble, and a remedy. */
export function PeopleTable(props: {
  project: Project;
  people: PersonQualityJson[];
  inDepth?: boolean;
}) {
  const { project, inDepth } = props;
  return (
    <Table
      title="People"
      about="Pace is the median time of their last 200 annotations. Agreement is F1 on whole events, against whoever had the other slot."
      head={[
        ...["Name", "Annotated", "Pace", "Agreement"],
        ...(inDepth
          ? ["Overruled", "Too fast", "Their work"]
          : ["Filtered", "Adjudicated", "Audited"]),
      ]}
      rows={props.people.map((person) => {
        const { annotate = 0, filter = 0, adjudicate = 0, audit = 0 } = person.answers;
        return [
          <>
            <a href={`/p/${project.slug}/sentences?person=${person.id}`}>{person.name}</a>{" "}
            {!person.active && <span class="badge">left</span>}
            {person.warnings.length > 0 && <span class="badge warn">warning</span>}
          </>,
          number(annotate),
          person.seconds === null ? "–" : `${person.seconds.toFixed(1)} s`,
          person.compared ? <Range of={person.agreement} /> : "no shared sentences",
          ...(inDepth
            ? [
                share(person.overruled, person.compared),
                share(person.hasty, person.recent),
                annotate > 0 && <SendWork key={person.id} project={project} person={person} />,
              ]
            : [filter, adjudicate, audit].map(number)),
        ];
      })}
    />
  );
}

export function People({ project }: { project: Project }) {
  return (
    <Loaded of={useLoad<PersonQualityJson[]>(`${apiOf(project)}/quality/people`)}>
      {(people) => (
        <>
          {people.flatMap(({ name, warnings }) =>
            warnings.map((warning) => (
              <Notice key={name + warning} kind="warn">{`${name} ${warning}.`}</Notice>
            )),
          )}
          <PeopleTable project={project} people={people} inDepth />
        </>
      )}
    </Loaded>
  );
}

function SendWork({ project, person }: { project: Project; person: PersonQualityJson }) {
  const url = `${apiOf(project)}/quality/people/${person.id}/send-back`;
  const [job, setJob] = useState<Job>();
  if (job?.state === "done") return <>{(job.result as SentBackJson).sent} sent back</>;
  if (job) return <JobProgress id={job.id} onEnd={setJob} />;
  return (
    <Ask
      label="Send back"
      class="small"
      title={`Send back the work of ${person.name}`}
      act={(fields) => api.post<Job>(url, fields).then(setJob)}
    >
      <p>
        Each sentence gets a new round, which goes to others if there are enough of them. Accepted
        labels stand until then.
      </p>
      <Scopes url={url} />
    </Ask>
  );
}

function Scopes({ url }: { url: string }) {
  const { data } = useLoad<Record<string, number>>(url);
  return (
    <fieldset class="stack tight">
      <legend>Which sentences</legend>
      {Object.entries(SCOPES).map(([scope, name]) => (
        <label key={scope}>
          <input type="radio" name="scope" value={scope} required />
          {name} <span class="muted">{data && count(data[scope] ?? 0, "sentence")}</span>
        </label>
      ))}
    </fieldset>
  );
}
