import { useState } from "preact/hooks";
import { MakePrecedent } from "../guidance/Case";
import { ReplyToFlag } from "../guidance/ReplyToFlag";
import { api, apiOf } from "../shared/api";
import type { HistoryEntryJson, HistoryJson } from "../shared/api-types";
import { dateTime } from "../shared/format";
import { Ask } from "../shared/forms";
import { useAction, useLoad } from "../shared/hooks";
import { EventList, Marked } from "../shared/Marked";
import type { PageProps } from "../shared/types";
import { Loaded, Notice, PageHeader } from "../shared/ui";
import { editPath } from "../words/parts";
import { Reveal, SendBack, SetAside } from "./actions";
import { StageBadge } from "./parts";

const ACTIONS = {
  filter: "filtered it",
  annotate: "annotated it",
  adjudicate: "adjudicated it",
  audit: "audited it",
  pilot: "answered it in a pilot",
  flag: "flagged it",
  reply: "replied to a flag",
  reopening: "sent it back",
  label: "changed the label",
};

export default function History({ project, id }: PageProps) {
  const base = apiOf(project);
  const load = useLoad<HistoryJson>(`${base}/sentences/${id}`);
  const [outcome, setOutcome] = useState("");
  const action = useAction();
  const sentence = load.data;
  if (!sentence) return <Loaded of={load}>{() => null}</Loaded>;
  const { text, stage, label } = sentence;
  const onDone = (said = "") => load.reload().then(() => setOutcome(said));
  const target = { project, sentences: [sentence.id], onDone };
  const suggested = (!label && sentence.suggestion) || [];

  const entryView = (entry: HistoryEntryJson, index: number) => (
    <li key={index}>
      <div class="stack tight grow">
        <div class="row">
          {entry.kind === "label" && !entry.person ? (
            <strong>The label was accepted</strong>
          ) : (
            <span>
              <strong>{entry.person ?? "Someone"}</strong> {ACTIONS[entry.kind]}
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
        {project.guidelines_version > 1 && entry.guidelines_version !== undefined && (
          <p class="muted small">
            Guidelines: {entry.guidelines_version ? "version" : "before version"}{" "}
            {entry.guidelines_version || 1}
          </p>
        )}
        {Boolean(entry.precedents?.length) && (
          <p class="row muted small">
            Precedents on show:
            {entry.precedents?.map((id) => (
              <a key={id} href={`/p/${project.slug}/sentences/${id}`}>
                sentence {id}
              </a>
            ))}
          </p>
        )}
        {entry.note && <blockquote dir="auto">{entry.note}</blockquote>}
        {entry.suggestion && (
          <details class="small">
            <summary>The suggestion that they changed</summary>
            <EventList project={project} text={text} suggested={entry.suggestion} />
          </details>
        )}
      </div>
      {entry.flag && (
        <ReplyToFlag
          project={project}
          flag={entry.flag}
          comment={entry.note}
          class="small"
          onDone={load.reload}
        />
      )}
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
            <a
              href={`/p/${project.slug}/films/${sentence.film_id}?sentence=${sentence.id}`}
              dir="auto"
            >
              {sentence.film}
            </a>
            {sentence.scene ? `, scene ${sentence.scene}` : ""}
          </>
        }
      >
        {stage === "accepted" && (
          <a class="button" href={editPath(project, sentence.id)}>
            Edit the label
          </a>
        )}
        {stage === "accepted" && sentence.split === "train" && (
          <MakePrecedent
            project={project}
            sentence={sentence.id}
            note={sentence.precedent_note}
            revision={sentence.precedent_revision}
            initial={sentence.entries.findLast(({ kind }) => kind === "reply")?.note}
            onDone={() => onDone("This is a precedent.")}
            onRefused={load.reload}
          />
        )}
        {stage === "accepted" && (
          <Ask
            label={sentence.practice_note === null ? "Use for practice" : "Edit practice note"}
            title="Use for practice"
            confirm="Save"
            act={({ note }) =>
              api
                .post(`${base}/practice/sentences`, {
                  sentences: [sentence.id],
                  note,
                  revision: sentence.practice_revision,
                })
                .then(() => onDone("This is a practice sentence."))
                .finally(load.reload)
            }
          >
            <label>
              Why this is the right answer (shown after each try)
              <textarea name="note" maxLength={2000} defaultValue={sentence.practice_note ?? ""} />
            </label>
            {sentence.practice_note && (
              <p class="muted small" dir="auto">
                Saved note: {sentence.practice_note}
              </p>
            )}
          </Ask>
        )}
        {["filter", "annotate", "adjudicate", "audit"].includes(stage) && <SetAside {...target} />}
        {stage !== "duplicate" && (
          <SendBack {...target} label={stage === "unmatched" ? "Send to annotation" : undefined} />
        )}
      </PageHeader>
      <Notice kind="ok">{outcome}</Notice>
      <Notice kind="error">{action.error || load.error}</Notice>
      <section class="card stack">
        <div class="row">
          <bdi class="muted small grow">{sentence.heading}</bdi>
          {sentence.practice_note !== null && <span class="badge">practice</span>}
          {sentence.precedent_note !== null && <span class="badge">precedent</span>}
          {sentence.round > 1 && <span class="badge">round {sentence.round}</span>}
          <span class="badge">{sentence.split}</span>
          <StageBadge stage={stage} />
        </div>
        <p class="muted" dir="auto" hidden={!sentence.before.length}>
          {sentence.before.join(" ")}
        </p>
        <p class="browse-large" dir="auto">
          <Marked project={project} text={text} events={label ?? []} suggested={suggested} />
        </p>
        <p class="muted" dir="auto" hidden={!sentence.after.length}>
          {sentence.after.join(" ")}
        </p>
      </section>
      {sentence.original && (
        <Notice>
          Identical text is labelled once.{" "}
          <a href={`/p/${project.slug}/sentences/${sentence.original}`}>
            Open where it is labelled
          </a>
        </Notice>
      )}
      <Notice>{sentence.audit_reason && `It waits for an audit. ${sentence.audit_reason}`}</Notice>
      <Notice>
        {sentence.skipped_by.length > 0 && `Skipped by ${sentence.skipped_by.join(", ")}.`}
      </Notice>
      {sentence.sealed && (
        <Notice>
          What others said is sealed, because you may still be given this sentence to annotate
          blind. <Reveal project={project} id={sentence.id} onDone={load.reload} />
        </Notice>
      )}
      {sentence.entries.length > 0 ? (
        <section class="card flush">
          <h2 class="browse-bar">History</h2>
          <ol class="browse-list">{sentence.entries.map(entryView)}</ol>
        </section>
      ) : (
        !sentence.sealed && <p class="muted">Nobody has answered this sentence.</p>
      )}
    </>
  );
}
