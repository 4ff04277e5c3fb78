import "./pilots.css";
import { useEffect, useState } from "preact/hooks";
import { Range } from "../../charts/Range";
import { api, apiOf } from "../../shared/api";
import type { PilotCaseJson, PilotResultsJson, PilotWorkJson } from "../../shared/api-types";
import { count, number, percent } from "../../shared/format";
import { Ask } from "../../shared/forms";
import { useAction, useLoad } from "../../shared/hooks";
import { EventList } from "../../shared/Marked";
import type { Project, SceneEvent } from "../../shared/types";
import { Loaded, Notice } from "../../shared/ui";
import { Table } from "../Table";
import { type Choice, OwnReading, Settle } from "./Settle";

export function Results({ project, id }: { project: Project; id: number }) {
  const url = `${apiOf(project)}/pilots/${id}`;
  // Answers are counted as they come, until there are cases to read, which must keep their places.
  const [isRead, setRead] = useState(false);
  const load = useLoad<PilotResultsJson>(url, isRead ? 0 : 5000);
  useEffect(
    () => setRead(Boolean(load.data?.cases.some((each) => each.readings.length))),
    [load.data],
  );
  const work = useLoad<PilotWorkJson>(`${apiOf(project)}/pilots/work?count=0`);
  const waiting = Boolean(work.data?.waiting);
  const action = useAction();
  const [editing, setEditing] = useState<number>();
  const [choice, setChoice] = useState<Choice>();
  if (!load.data) return <Loaded of={load}>{() => null}</Loaded>;
  const { name, is_open: isOpen, sealed, withdrawn, pairs, cases, ...pilot } = load.data;
  const version = pilot.schema_version;
  const [edited, chosen] = [editing, choice?.id].map((id) => cases.find((each) => each.id === id));
  const close = () => [setChoice(undefined), setEditing(undefined)];
  const dialog = choice && chosen && (
    <Settle
      {...{ project, url, choice, reload: load.reload }}
      item={chosen}
      onDone={close}
      onClose={() => setChoice(undefined)}
    />
  );
  if (edited) {
    return (
      <>
        <OwnReading {...{ project, version }} item={edited} onChoose={setChoice} onLeave={close} />
        {dialog}
      </>
    );
  }
  const progress = Object.entries(pilot.answers).map(([person, done]) => `${person} (${done})`);
  const toggle = () => action.run(() => api.patch(url, { is_open: !isOpen }).then(load.reload));
  return (
    <>
      <section class="card row" aria-label="Pilot">
        <div class="grow">
          <h2 dir="auto">{name}</h2>
          <p class="muted">
            {isOpen ? "Open" : "Closed"}, with {count(pilot.sentences, "sentence")}, of which{" "}
            {number(pilot.settled)} settled.{" "}
            {progress.length ? `Answered by ${progress.join(", ")}.` : "Nobody has answered yet."}
            {withdrawn > 0 && ` Left out as archived, removed or now in dev or test: ${withdrawn}.`}
          </p>
        </div>
        <button type="button" disabled={action.busy} onClick={toggle}>
          {isOpen ? "Close the pilot" : "Open it again"}
        </button>
      </section>
      <Notice kind="error">{action.error || load.error}</Notice>
      {sealed > 0 && (
        <Notice>
          The answers to {count(sealed, "sentence")} are sealed, since you may still be given{" "}
          {sealed === 1 ? "it" : "them"} to label, here or in the queues.{" "}
          {isOpen && waiting && <a href={`/p/${project.slug}/pilot`}>Take part first</a>}{" "}
          <Ask
            label="Reveal"
            title="Reveal this pilot's answers"
            class="small"
            act={() => api.post(`${url}/reveal`).then(load.reload)}
          >
            <p>
              You will no longer be given its sentences to label, here or in the queues. The answers
              that you have given stay.
            </p>
          </Ask>
        </Notice>
      )}
      {pairs.length > 0 && (
        <Table
          title="Agreement of each pair"
          about="Pairwise F1 with its 95% interval. Those who agree least come first."
          head={["Pair", "Same answer", "Triggers", "Arguments", "Whole events"]}
          rows={pairs.map((pair) => [
            `${pair.first} and ${pair.second}`,
            `${pair.same} of ${pair.sentences}`,
            ...[pair.triggers, pair.arguments, pair.events].map((f1, n) => (
              <Range key={n} of={f1} />
            )),
          ])}
        />
      )}
      {cases.length > 0 && <h2>Sentences, the most disputed first</h2>}
      {cases.map((item) => (
        <Case
          key={item.id}
          {...{ project, item }}
          onEdit={() => setEditing(item.id)}
          onChoose={(events) => setChoice({ id: item.id, events, version })}
        />
      ))}
      {dialog}
    </>
  );
}

function verdict({ disagreement, readings }: PilotCaseJson): [words: string, tone: string] {
  if (disagreement === null) return [readings.length ? "One answer" : "No answers", ""];
  if (readings.length === 1) return ["All agree", ""];
  return [`${percent(disagreement)} disagreement`, "warn"];
}

function Case(props: {
  project: Project;
  item: PilotCaseJson;
  onChoose: (events: SceneEvent[]) => void;
  onEdit: () => void;
}) {
  const { project, item, onChoose } = props;
  const { text, settled, label } = item;
  const [words, tone] = verdict(item);
  const line = (who: string, events: SceneEvent[]) => (
    <li key={who}>
      <span class="muted small">{who}</span>
      <EventList {...{ project, text, events }} />
      <button type="button" class="small" onClick={() => onChoose(events)}>
        Choose
      </button>
    </li>
  );
  return (
    <section class="card stack pilot-case" aria-label={text}>
      <a class="browse-text" href={`/p/${project.slug}/sentences/${item.sentence}`} dir="auto">
        {text}
      </a>
      <ul class="pilot-readings">
        {item.readings.map(({ people, events }) => line(people.join(", "), events))}
        {label && line("Accepted label", label)}
        {settled && !label && line("Settled, with no accepted label", settled)}
      </ul>
      {item.note && <p dir="auto">{item.note}</p>}
      <div class="row">
        <span class={`badge ${tone}`}>{words}</span>
        {settled && <span class="badge ok">Settled</span>}
        {item.precedent && <span class="badge info">Precedent</span>}
        {item.practice && <span class="badge info">Practice</span>}
        <span class="grow" />
        <button type="button" class="small quiet" onClick={props.onEdit}>
          Label it another way
        </button>
      </div>
    </section>
  );
}
