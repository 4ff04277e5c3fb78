import type { ComponentChildren } from "preact";
import { api, apiOf } from "../../shared/api";
import type { PilotJson } from "../../shared/api-types";
import { ago, count, number } from "../../shared/format";
import { Ask } from "../../shared/forms";
import { useLoad } from "../../shared/hooks";
import { navigate, useQuery } from "../../shared/router";
import type { Project } from "../../shared/types";
import { Empty, Loaded } from "../../shared/ui";
import { Table } from "../Table";
import { Results } from "./Results";

const pageOf = (project: Project, id: number) =>
  `/p/${project.slug}/quality?tab=pilots&pilot=${id}`;

/** With `sentences` it uses those, and otherwise it draws some. */
export function StartPilot({ project, sentences }: { project: Project; sentences?: number[] }) {
  async function start(fields: Record<string, string>) {
    const pilot = await api.post<PilotJson>(`${apiOf(project)}/pilots`, { ...fields, sentences });
    navigate(pageOf(project, pilot.id));
  }
  return (
    <Ask label="Start a pilot" title="Start a pilot" confirm="Start" act={start}>
      <p>
        Everyone in the project is asked to label the same training sentences, blind to each other
        and with no suggestions. Their answers fill no slot in the queues.
      </p>
      <label>
        Name
        <input name="name" required maxLength={100} placeholder="Travel, second wording" />
      </label>
      {!sentences && (
        <label>
          Sentences
          <input name="size" type="number" required min={1} max={100} defaultValue="20" />
          <small>
            They are drawn at random from the queues. To choose them, select them on the{" "}
            <a href={`/p/${project.slug}/sentences`}>Sentences</a> page.
          </small>
        </label>
      )}
    </Ask>
  );
}

export function Pilots({ project }: { project: Project }) {
  const [{ pilot }] = useQuery();
  return pilot ? (
    <Results key={pilot} project={project} id={Number(pilot)} />
  ) : (
    <List {...{ project }} />
  );
}

function List({ project }: { project: Project }) {
  const load = useLoad<PilotJson[]>(`${apiOf(project)}/pilots`, 15_000);
  function row({ id, name, sentences, answers, ...pilot }: PilotJson): ComponentChildren[] {
    const counts = Object.values(answers);
    const finished = counts.filter((answered) => answered >= sentences).length;
    return [
      <a key={id} href={pageOf(project, id)} dir="auto">
        {name}
      </a>,
      pilot.is_open ? "Open" : "Closed",
      number(sentences),
      `${count(counts.length, "person", "people")}, ${finished} finished`,
      number(pilot.settled),
      ago(pilot.created_at),
    ];
  }
  return (
    <Loaded of={load}>
      {(pilots) =>
        pilots.length ? (
          <>
            <Table
              title="Pilots"
              head={["Name", "State", "Sentences", "Answered by", "Settled", "Started"]}
              rows={pilots.map(row)}
            />
            <div>
              <StartPilot project={project} />
            </div>
          </>
        ) : (
          <Empty title="No pilots yet">
            <p>
              Have everyone label the same few sentences, see where they differ, and settle those
              into precedents and practice.
            </p>
            <StartPilot project={project} />
          </Empty>
        )
      }
    </Loaded>
  );
}
