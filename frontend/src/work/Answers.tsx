import { useLayoutEffect, useState } from "preact/hooks";
import { MakePrecedent, maySetPrecedents } from "../guidance/Case";
import { apiOf } from "../shared/api";
import type { OverruledJson } from "../shared/api-types";
import { ago } from "../shared/format";
import { useAction, useLoad } from "../shared/hooks";
import { EventList, Marked } from "../shared/Marked";
import { useQuery } from "../shared/router";
import type { PageProps, SceneEvent } from "../shared/types";
import { Empty, Loaded, Notice, PageHeader } from "../shared/ui";
import { Correction, CorrectionBadge } from "./Correction";
import { QUEUES } from "./queues";
import { hasUnsavedChanges, type Item } from "./store/records";
import { VERDICTS, type Verdict } from "./types";
import { Refused, SaveState } from "./Unsent";
import { loadAnswers, useWorkbench } from "./useWorkbench";

const NOTE_BY: Record<string, string> = { audited: "Auditor", corrected: "Admin" };

export default function Answers(page: PageProps) {
  const [{ show }] = useQuery();
  const session = useWorkbench(page);
  const [editingId, setEditing] = useState("");
  const editing = session.bench.item(editingId);
  const here = `/p/${page.project.slug}/answers`;
  const isOverruled = show === "overruled";
  if (editing) {
    return (
      <>
        <PageHeader title="Correct your answer">
          <CorrectionBadge item={editing} />
        </PageHeader>
        <Refused page={page} onEdit={setEditing} />
        <Correction session={session} item={editing} onClose={() => setEditing("")} />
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

function Recent({ page, onEdit }: { page: PageProps; onEdit: (id: string) => void }) {
  const session = useWorkbench(page);
  const { bench } = session;
  const { project } = bench;
  const [stored, setStored] = useState<string[]>();
  const [made, setMade] = useState<string[]>([]);
  const loading = useAction();
  const isSending = bench.waiting().length > 0;
  useLayoutEffect(() => {
    if (!isSending || !stored) loading.run(() => loadAnswers(session).then(setStored));
  }, [isSending]);

  function control(row: Item) {
    if (!row.isEditable) return <span class="muted small">Final</span>;
    if (row.assignment.queue !== "filter") {
      return (
        <button type="button" onClick={() => onEdit(row.id)}>
          {row.status === "skipped" ? "Undo skip" : "Correct"}
        </button>
      );
    }
    return (
      <select
        aria-label="Verdict"
        value={row.marks.verdict}
        onChange={(event) =>
          bench.submit(row, { ...row.marks, verdict: event.currentTarget.value as Verdict })
        }
      >
        {Object.entries(VERDICTS).map(([verdict, name]) => (
          <option key={verdict} value={verdict}>
            {name}
          </option>
        ))}
      </select>
    );
  }

  function precedent({ id, assignment, status, isWaiting, marks }: Item) {
    const isDecision = assignment.queue === "adjudicate" || assignment.queue === "audit";
    if (!isDecision || status !== "answered" || isWaiting || !maySetPrecedents(project)) return;
    if (made.includes(id)) return <span class="badge ok">Precedent</span>;
    return (
      <MakePrecedent
        project={project}
        sentence={assignment.sentence.id}
        revision="new"
        initial={marks.note}
        onDone={() => setMade([...made, id])}
      />
    );
  }

  function line(row: Item) {
    const { queue, sentence } = row.assignment;
    const { state, verdict } = row.marks;
    const answer = verdict ? VERDICTS[verdict] : !state.events.length && "No event";
    const outcome = row.status === "skipped" ? "Skipped" : answer;
    return (
      <li key={row.id}>
        <div class="grow">
          <p class="work-text">
            <Marked project={project} text={sentence.text} events={state.events} />
          </p>
          <p class="muted small">
            {[QUEUES[queue].title, outcome, sentence.film].filter(Boolean).join(" · ")}
          </p>
        </div>
        {row.isWaiting && <span class="badge warn">Not sent yet</span>}
        {hasUnsavedChanges(row) && <span class="badge warn">Unsaved changes</span>}
        {precedent(row)}
        {control(row)}
      </li>
    );
  }

  if (!stored && !loading.error) return <p class="loading">Loading…</p>;
  const rows = bench.history(stored ?? []);
  return (
    <>
      <Notice kind="error">{loading.error}</Notice>
      {rows.length > 0 && (
        <ol class="card flush work-hits" aria-label="Recent answers">
          {rows.map(line)}
        </ol>
      )}
      {stored && !rows.length && (
        <Empty title="You have not answered anything yet">
          <a class="button primary" href={`/p/${project.slug}/work`}>
            Find work
          </a>
        </Empty>
      )}
    </>
  );
}

function Overruled({ project }: PageProps) {
  const overruled = useLoad<OverruledJson[]>(`${apiOf(project)}/overruled`);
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
                  <strong>{NOTE_BY[row.source] ?? "Adjudicator"}'s note:</strong>{" "}
                  <bdi>{row.note}</bdi>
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
