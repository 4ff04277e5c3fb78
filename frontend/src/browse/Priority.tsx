import { api, apiOf } from "../shared/api";
import type { PrioritiesJson, PriorityJson } from "../shared/api-types";
import { number } from "../shared/format";
import { Ask } from "../shared/forms";
import { type Load, useLoad } from "../shared/hooks";
import type { Project } from "../shared/types";
import { Empty, Loaded } from "../shared/ui";

interface Props {
  project: Project;
  film: { id: number; title: string; split: string };
  priorities: Load<PrioritiesJson>;
}

const ORDERS: [PriorityJson["order"], name: string, about: string][] = [
  ["first", "First", "Its sentences come before those of other films."],
  ["usual", "As usual", "It takes its turn with the others."],
  ["paused", "Paused", "Nothing more of it is handed out. People may finish what they hold."],
];

export const usePriorities = (project: Project) =>
  useLoad<PrioritiesJson>(`${apiOf(project)}/priorities`);

function inWords(priority: PriorityJson | undefined, all: PrioritiesJson): string {
  if (!priority) return "As usual";
  const firsts = all.films.filter((each) => each.order === "first");
  const place = firsts.length > 1 ? ` (${firsts.indexOf(priority) + 1} of ${firsts.length})` : "";
  const order = { first: `First${place}`, paused: "Paused", usual: "" }[priority.order];
  const names = all.people.filter(({ id }) => priority.people.includes(id)).map(({ name }) => name);
  const only = priority.people.length ? `Only ${names.join(", ") || "people who have left"}` : "";
  return [order, only].filter(Boolean).join(" · ");
}

/** A film's priority in words, as a button that changes it. */
export function Priority(props: Props) {
  const { film, priorities } = props;
  const all = priorities.data;
  if (!all) return null;
  const now = all.films.find((each) => each.film === film.id);
  const revision = now?.revision ?? all.usual_revision;

  function save({ order }: Record<string, string>, form: FormData) {
    const url = `${apiOf(props.project)}/films/${film.id}/priority`;
    const body = { order, people: form.getAll("people"), revision };
    return api.put(url, body).finally(priorities.reload);
  }

  return (
    <Ask
      label={inWords(now, all)}
      title={`Priority of ${film.title}`}
      confirm="Save"
      class={now ? "small" : "small muted"}
      act={save}
    >
      <div key={revision} class="stack">
        <fieldset class="stack">
          <legend>In the queues</legend>
          {ORDERS.map(([order, name, about]) => (
            <label key={order}>
              <input
                type="radio"
                name="order"
                value={order}
                defaultChecked={order === (now?.order ?? "usual")}
              />
              <span>
                {name}
                <br />
                <small class="muted">{about}</small>
              </span>
            </label>
          ))}
        </fieldset>
        <fieldset class="row">
          <legend>Only for these people</legend>
          {all.people.map(({ id, name }) => (
            <label key={id}>
              <input
                type="checkbox"
                name="people"
                value={id}
                defaultChecked={now?.people.includes(id)}
              />
              {name}
            </label>
          ))}
        </fieldset>
        <p class="muted small">
          With nobody ticked, it is for everyone. Adjudicators and admins can always settle its
          differences. Dev and test keep their fifth of the queue
          {film.split !== "train" && `, and this ${film.split} film moves only within that`}.
        </p>
      </div>
    </Ask>
  );
}

/** The films whose waiting sentences some people, or all, are not offered. */
export const heldBack = (all: PrioritiesJson) =>
  all.films.filter((film) => film.waiting && (film.order === "paused" || film.people.length));

export function HeldBack({ project, priorities }: Omit<Props, "film">) {
  return (
    <Loaded of={priorities}>
      {(all) =>
        heldBack(all).length ? (
          <ul class="card flush browse-list">
            {heldBack(all).map(({ film: id, title, split, waiting, short_of_people: short }) => (
              <li key={id}>
                <div class="grow">
                  <a href={`/p/${project.slug}/films/${id}`} dir="auto">
                    {title}
                  </a>
                  <div class="muted small">
                    {split}, {number(waiting)} waiting
                  </div>
                </div>
                {short && <span class="badge warn">Too few people to finish it</span>}
                <Priority {...{ project, priorities }} film={{ id, title, split }} />
              </li>
            ))}
          </ul>
        ) : (
          <Empty title="No film is held back">
            <p>
              A film comes here while it is paused or reserved for some people. Choose that under{" "}
              <a href={`/p/${project.slug}/films`}>Films</a>.
            </p>
          </Empty>
        )
      }
    </Loaded>
  );
}
