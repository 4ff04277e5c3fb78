import { useEffect, useRef, useState } from "preact/hooks";
import { api, apiOf } from "../shared/api";
import { ago, count, number, percent } from "../shared/format";
import { useAction, useLoad } from "../shared/hooks";
import { JobProgress } from "../shared/JobProgress";
import type { Job, PageProps } from "../shared/types";
import { Loaded, Notice, PageHeader } from "../shared/ui";
import { Proposals } from "./Proposals";
import { TemplateEditor } from "./TemplateEditor";
import { interval, TypeCard } from "./TypeCard";
import type { Draft, Overview, Report } from "./types";
import "./screening.css";

export default function Templates({ project }: PageProps) {
  const base = `${apiOf(project)}/templates`;
  const overview = useLoad<Overview>(base);
  const [draft, setDraft] = useState<Draft | null>(null);
  const [stopped, setStopped] = useState<Job | null>(null);
  const picker = useRef<HTMLInputElement>(null);
  const action = useAction();
  const types = Object.keys(project.schema.event_types);
  const screenAgain = () => action.run(() => api.post(`${base}/screen`).then(overview.reload));

  // Once a visit, so that steady labelling does not keep the worker counting.
  useEffect(() => {
    if (overview.data?.stale && !overview.data.job) screenAgain();
  }, [!overview.data]);

  function upload(input: HTMLInputElement) {
    const body = new FormData();
    body.append("file", input.files?.[0] ?? "");
    input.value = "";
    action.run(() => api.post(`${base}/file`, body).then(overview.reload));
  }

  function ended(job: Job) {
    setStopped(job.state === "done" ? null : job);
    overview.reload();
  }

  return (
    <>
      <PageHeader
        title="Templates"
        about="Word patterns that choose sentences. Edits never touch work begun or done."
      >
        <a class="button" href={`${base}/file`} download>
          Download
        </a>
        <button type="button" onClick={() => picker.current?.click()}>
          Add from a file
        </button>
        <input ref={picker} type="file" hidden onChange={(event) => upload(event.currentTarget)} />
        <button
          type="button"
          class="primary"
          onClick={() => setDraft({ type: types[0] ?? "", pattern: "" })}
        >
          New template
        </button>
      </PageHeader>
      <Notice kind="error">{action.error}</Notice>
      <Loaded of={overview}>
        {({ templates, report, job, stale }) => (
          <>
            <section class="card stack" aria-label="All templates">
              <Notice>
                {!templates.length &&
                  "There are no templates, so every sentence is queued for annotation. Once you add one, only its hits and a random sample stay queued."}
              </Notice>
              <Totals report={report} />
              <div class="template-status">
                {job ? (
                  <JobProgress id={job} title="Screening" onEnd={ended} />
                ) : (
                  <p class="muted">
                    {stopped && `Screening stopped early. ${stopped.error} `}
                    {report && `Counted ${ago(report.at)}. `}
                    {(stale || stopped) && (
                      <button type="button" class="link" onClick={screenAgain}>
                        Screen and count again
                      </button>
                    )}
                  </p>
                )}
              </div>
              <Legend />
            </section>
            <Proposals
              project={project}
              waiting={report?.proposals ?? 0}
              templates={templates}
              onEdit={setDraft}
            />
            {types.map((type) => (
              <TypeCard
                key={type}
                project={project}
                type={type}
                templates={templates.filter((template) => template.type === type)}
                recall={report?.types[type]}
                onEdit={setDraft}
              />
            ))}
          </>
        )}
      </Loaded>
      {draft && (
        <TemplateEditor
          project={project}
          draft={draft}
          onClose={() => setDraft(null)}
          onSaved={overview.reload}
        />
      )}
    </>
  );
}

function Totals({ report }: { report: Report | null }) {
  const recall = report?.recall;
  return (
    <div class="grid template-totals">
      <p class="stat">
        <strong>{report?.sentences ? percent(report.matched / report.sentences) : "–"}</strong>
        {report?.sentences
          ? `of ${count(report.sentences, "sentence")} match a template`
          : report
            ? "Upload a script to see what the templates match"
            : "Not counted yet"}
      </p>
      <p class="stat">
        <strong>{percent(recall?.estimate)}</strong>
        {recall?.estimate != null
          ? `estimated recall (95% interval: ${interval(recall)})`
          : "Recall needs accepted labels from both hits and the random sample"}
      </p>
      <p class="stat">
        <strong>{number(report?.sample ?? 0)}</strong>
        unmatched sentences labelled in the random sample
      </p>
    </div>
  );
}

const FIGURES = [
  ["Only here", "Hits that no other template matches. Deleting the template loses these."],
  ["Kept", "Hits that the filter kept, of those that it judged."],
  ["Right type", "Accepted hits whose label has an event of the template's type."],
  ["Precision", "The share of hits that pass the filter and then prove to have that type."],
  ["Recall", "The share of sentences with that type that any template brings in."],
];

function Legend() {
  return (
    <details>
      <summary>What the figures mean</summary>
      <dl class="template-legend">
        {FIGURES.flatMap(([name, meaning]) => [
          <dt key={name}>{name}</dt>,
          <dd key={meaning} class="muted">
            {meaning}
          </dd>,
        ])}
      </dl>
    </details>
  );
}
