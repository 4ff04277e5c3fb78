import { useLayoutEffect, useState } from "preact/hooks";
import { ago } from "../shared/format";
import { useLoad } from "../shared/hooks";
import { EventList, Marked } from "../shared/Marked";
import { useQuery } from "../shared/router";
import type { PageProps, SceneEvent } from "../shared/types";
import { Empty, Loaded, PageHeader } from "../shared/ui";
import { Correction } from "./Correction";
import { outboxOf } from "./outbox";
import { QUEUES } from "./queues";
import { type Assignment, VERDICTS, type Verdict } from "./types";
import { Refused, SaveState } from "./Unsent";

interface OverruledAnswer {
  id: number;
  text: string;
  mine: SceneEvent[];
  accepted: SceneEvent[];
  note: string;
  at: string;
}

export default function Answers(page: PageProps) {
  const [{ show }] = useQuery();
  const [editing, setEditing] = useState<Assignment>();
  const here = `/p/${page.project.slug}/answers`;
  const isOverruled = show === "overruled";
  if (editing) {
    return (
      <>
        <PageHeader title="Correct your answer" />
        <Correction page={page} assignment={editing} onClose={() => setEditing(undefined)} />
      </>
    );
  }
  return (
    <>
      <PageHeader
        title="My answers"
        about="Your latest 50. An annotation can be corrected until the second one is in."
      >
        <SaveState page={page} />
      </PageHeader>
      <Refused page={page} onEdit={setEditing} />
      <nav class="tabs" aria-label="Answers">
        <a href={here} aria-current={isOverruled ? undefined : "page"}>
          Recent
        </a>
        <a href={`${here}?show=overruled`} aria-current={isOverruled ? "page" : undefined}>
          Overruled
        </a>
      </nav>
      {isOverruled ? <Overruled {...page} /> : <Recent page={page} onEdit={setEditing} />}
    </>
  );
}

function Recent({ page, onEdit }: { page: PageProps; onEdit: (answer: Assignment) => void }) {
  const { project } = page;
  const outbox = outboxOf(page);
  const answers = useLoad<Assignment[]>(`/api/projects/${project.slug}/answers`);
  useLayoutEffect(
    () => outbox.entries.subscribe(() => outbox.waiting.length || answers.reload()),
    [],
  );

  function change(row: Assignment) {
    if (!row.correctable) return <span class="muted small">Final</span>;
    if (row.queue !== "filter") {
      return (
        <button type="button" onClick={() => onEdit(row)}>
          Correct
        </button>
      );
    }
    return (
      <select
        aria-label="Verdict"
        onChange={(event) =>
          outbox.add("submit", row, { verdict: event.currentTarget.value as Verdict })
        }
      >
        {Object.entries(VERDICTS).map(([verdict, name]) => (
          <option key={verdict} value={verdict} selected={verdict === row.answer?.verdict}>
            {name}
          </option>
        ))}
      </select>
    );
  }

  return (
    <Loaded of={answers}>
      {(rows) =>
        rows.length ? (
          <ol class="card flush work-hits" aria-label="Recent answers">
            {rows.map((row) => {
              const { events = [], verdict } = row.answer ?? {};
              const outcome = verdict ? VERDICTS[verdict] : !events.length && "No event";
              return (
                <li key={row.id}>
                  <div class="grow">
                    <p class="work-text">
                      <Marked project={project} text={row.sentence.text} events={events} />
                    </p>
                    <p class="muted small">
                      {[QUEUES[row.queue].title, outcome, row.sentence.film]
                        .filter(Boolean)
                        .join(" · ")}
                    </p>
                  </div>
                  {change(row)}
                </li>
              );
            })}
          </ol>
        ) : (
          <Empty title="You have not answered anything yet">
            <a class="button primary" href={`/p/${project.slug}/work`}>
              Find work
            </a>
          </Empty>
        )
      }
    </Loaded>
  );
}

function Overruled({ project }: PageProps) {
  const overruled = useLoad<OverruledAnswer[]>(`/api/projects/${project.slug}/overruled`);
  const side = (title: string, text: string, events: SceneEvent[]) => (
    <div class="stack tight">
      <h2 class="muted small">{title}</h2>
      <p class="work-text">
        <Marked project={project} text={text} events={events} labels={false} />
      </p>
      <EventList project={project} text={text} events={events} />
    </div>
  );
  return (
    <Loaded of={overruled}>
      {(rows) =>
        rows.length ? (
          rows.map((row) => (
            <article key={row.id} class="card stack">
              <div class="grid">
                {side("Your answer", row.text, row.mine)}
                {side(`Accepted ${ago(row.at)}`, row.text, row.accepted)}
              </div>
              {row.note && (
                <p class="notice">
                  <strong>Adjudicator's note:</strong> <bdi>{row.note}</bdi>
                </p>
              )}
            </article>
          ))
        ) : (
          <Empty title="None of your answers was overruled">
            <p>Where a third person decides otherwise, you will see their label and note here.</p>
          </Empty>
        )
      }
    </Loaded>
  );
}
