import { useState } from "preact/hooks";
import { api } from "../shared/api";
import { dateTime } from "../shared/format";
import { useAction, useLoad } from "../shared/hooks";
import { EventList, Marked } from "../shared/Marked";
import type { PageProps, SceneEvent } from "../shared/types";
import { Loaded, Notice, PageHeader } from "../shared/ui";
import { Reveal, SendBack, SetAside } from "./actions";
import { Ask, apiOf, type Row, StageBadge } from "./parts";

const DEEDS = {
  filter: "filtered it",
  annotate: "annotated it",
  adjudicate: "adjudicated it",
  audit: "audited it",
  flag: "flagged it",
  reopening: "sent it back",
  label: "",
};

interface Entry {
  kind: keyof typeof DEEDS;
  at: string | null;
  person: string | null;
  note: string;
  tags: string[];
  events?: SceneEvent[];
  suggestion?: SceneEvent[];
  seconds?: number;
  reason?: string;
  flag?: number;
}

interface Story extends Row {
  heading: string;
  before: string[];
  after: string[];
  split: string;
  round: number;
  original: number | null;
  sealed: boolean;
  label: SceneEvent[] | null;
  suggestion: SceneEvent[] | null;
  audit_reason: string;
  practice_note: string | null;
  skipped_by: string[];
  entries: Entry[];
}

export default function History({ project, id }: PageProps) {
  const base = apiOf(project);
  const load = useLoad<Story>(`${base}/sentences/${id}`);
  const [outcome, setOutcome] = useState("");
  const action = useAction();
  const story = load.data;
  if (!story) return <Loaded of={load}>{() => null}</Loaded>;
  const { text, stage, label } = story;
  const onDone = (said = "") => load.reload().then(() => setOutcome(said));
  const target = { project, sentences: [story.id], onDone };
  const suggested = (!label && story.suggestion) || [];

  const entryView = (entry: Entry, index: number) => (
    <li key={index}>
      <div class="stack tight grow">
        <div class="row">
          {entry.kind === "label" ? (
            <strong>The label was accepted</strong>
          ) : (
            <span>
              <strong>{entry.person ?? "Someone"}</strong> {DEEDS[entry.kind]}
              {entry.seconds != null && ` in ${entry.seconds.toFixed(1)} s`}
            </span>
          )}
          {entry.tags.map((tag) => (
            <span key={tag} class={tag === "overruled" ? "badge warn" : "badge"}>
              {tag}
            </span>
          ))}
        </div>
        {entry.events && <EventList project={project} text={text} events={entry.events} />}
        {entry.reason && <p class="muted small">Why it was offered: {entry.reason}</p>}
        {entry.note && <blockquote dir="auto">{entry.note}</blockquote>}
        {entry.suggestion && (
          <details class="small">
            <summary>The suggestion that they changed</summary>
            <EventList project={project} text={text} suggested={entry.suggestion} />
          </details>
        )}
      </div>
      {entry.flag && (
        <button
          type="button"
          class="small"
          onClick={() =>
            action.run(() => api.post(`${base}/flags/${entry.flag}/resolve`).then(load.reload))
          }
        >
          Resolve
        </button>
      )}
      <span class="muted small">{entry.at ? dateTime(entry.at) : "Unnamed until decided"}</span>
    </li>
  );

  return (
    <>
      <PageHeader
        title="Sentence"
        about={
          <>
            From{" "}
            <a href={`/p/${project.slug}/films/${story.film_id}?sentence=${story.id}`} dir="auto">
              {story.film}
            </a>
            {story.scene ? `, scene ${story.scene}` : ""}
          </>
        }
      >
        {stage === "accepted" && (
          <Ask
            label={story.practice_note === null ? "Use for practice" : "Edit practice note"}
            title="Use for practice"
            confirm="Save"
            act={({ note }) =>
              api
                .post(`${base}/practice/sentences`, { sentences: [story.id], note })
                .then(() => onDone("This is a practice sentence."))
            }
          >
            <label>
              Why this is the right answer (shown after each try)
              <textarea name="note" maxLength={2000} defaultValue={story.practice_note ?? ""} />
            </label>
          </Ask>
        )}
        {["filter", "annotate", "adjudicate", "audit"].includes(stage) && <SetAside {...target} />}
        {stage !== "duplicate" && <SendBack {...target} />}
      </PageHeader>
      <Notice kind="ok">{outcome}</Notice>
      <Notice kind="error">{action.error || load.error}</Notice>
      <section class="card stack">
        <div class="row">
          <bdi class="muted small grow">{story.heading}</bdi>
          {story.practice_note !== null && <span class="badge">practice</span>}
          {story.round > 1 && <span class="badge">round {story.round}</span>}
          <span class="badge">{story.split}</span>
          <StageBadge stage={stage} />
        </div>
        <p class="muted" dir="auto" hidden={!story.before.length}>
          {story.before.join(" ")}
        </p>
        <p class="browse-large" dir="auto">
          <Marked project={project} text={text} events={label ?? []} suggested={suggested} />
        </p>
        <p class="muted" dir="auto" hidden={!story.after.length}>
          {story.after.join(" ")}
        </p>
      </section>
      {story.original && (
        <Notice>
          Identical text is labelled once.{" "}
          <a href={`/p/${project.slug}/sentences/${story.original}`}>Open where it is labelled</a>
        </Notice>
      )}
      <Notice>{story.audit_reason && `It waits for an audit. ${story.audit_reason}`}</Notice>
      <Notice>{story.skipped_by.length > 0 && `Skipped by ${story.skipped_by.join(", ")}.`}</Notice>
      {story.sealed && (
        <Notice>
          What others said is sealed, because you may still be given this sentence to annotate
          blind. <Reveal project={project} id={story.id} onDone={load.reload} />
        </Notice>
      )}
      {story.entries.length > 0 ? (
        <section class="card flush">
          <h2 class="browse-bar">History</h2>
          <ol class="browse-list">{story.entries.map(entryView)}</ol>
        </section>
      ) : (
        !story.sealed && <p class="muted">Nobody has answered this sentence.</p>
      )}
    </>
  );
}
