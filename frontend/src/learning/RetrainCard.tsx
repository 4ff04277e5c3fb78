import "./learning.css";
import { useEffect, useRef } from "preact/hooks";
import { api, apiOf } from "../shared/api";
import type { Learning, ModelJson, RetrainEstimate } from "../shared/api-types";
import { ago, count, number } from "../shared/format";
import { type Load, useAction, useLoad } from "../shared/hooks";
import { isUnderWay, JobProgress } from "../shared/JobProgress";
import { Store } from "../shared/store";
import type { Project } from "../shared/types";
import { Loaded, Notice } from "../shared/ui";
import { FourScores } from "./FourScores";
import { points } from "./measures";
import { Starter } from "./Starter";
import { sourceName } from "./sourceNames";

/** Counts the changes of model that a card has noticed, so that charts on its page follow. */
export const modelChanges = new Store(0);

const NO_TEST_SET = {
  none: "This project has no test set, so no model gets a test score. Add a film and choose Test as its split.",
  unlabelled: "The test films have no accepted labels yet, so no model gets a test score.",
};

export function useLearning(project: Project): Load<Learning> {
  const load = useLoad<Learning>(`${apiOf(project)}/learning`, 5000);
  const { latest, live_version, starter, outranked_by } = load.data ?? {};
  const now = load.data && [latest?.version, live_version, starter?.stage, outranked_by].join();
  const before = useRef<string | undefined>(undefined);
  useEffect(() => {
    if (before.current && before.current !== now) modelChanges.set(modelChanges.value + 1);
    before.current = now;
  }, [now]);
  return load;
}

/** The Retrain button, the jobs under way, and the live model's scores, for the dashboard. */
export function RetrainCard({ project }: { project: Project }) {
  return <Retraining project={project} load={useLearning(project)} brief />;
}

export function Retraining(props: { project: Project; load: Load<Learning>; brief?: boolean }) {
  const { project, load } = props;
  const state = load.data;
  const action = useAction();
  const post = (path: string, body?: unknown) =>
    action.run(() => api.post(`${apiOf(project)}/${path}`, body).then(load.reload));
  const choose = (model: string) =>
    action.run(() =>
      api
        .patch(`${apiOf(project)}/learning`, { model, revision: state?.revision })
        .then(load.reload),
    );
  const chosen = state?.models.find((model) => model.name === state.choices.model);
  const idle = state && !action.busy && !state.cannot_retrain && !isUnderWay(state.retrain);
  return (
    <section class="card stack" aria-label="Model">
      <div class="row">
        <h2 class="grow">Model</h2>
        {props.brief && (state?.latest || state?.starter?.stage) && (
          <a href={`/p/${project.slug}/models`}>All models</a>
        )}
      </div>
      <div class="row">
        {state && (
          <select
            aria-label="Model to train"
            value={state.choices.model}
            disabled={action.busy || isUnderWay(state.retrain)}
            onChange={(event) => choose(event.currentTarget.value)}
          >
            {state.models.map(({ name, title }) => (
              <option key={name} value={name}>
                {title}
              </option>
            ))}
          </select>
        )}
        {state?.live_version && (
          <button
            type="button"
            disabled={!idle}
            title="Start from the live model, and learn what is new"
            onClick={() => post("retrain", { quick: true })}
          >
            Quick update
          </button>
        )}
        <button type="button" class="primary" disabled={!idle} onClick={() => post("retrain")}>
          Retrain
        </button>
        {state?.estimate && !isUnderWay(state.retrain) && <Takes {...state.estimate} />}
      </div>
      <Notice kind="error">{action.error}</Notice>
      <Loaded of={load}>
        {({ retrain, preannotation, live, latest, ...rest }) => (
          <>
            {retrain && retrain.state !== "done" && (
              <JobProgress id={retrain.id} title="New model" onEnd={load.reload} />
            )}
            {preannotation && (
              <JobProgress id={preannotation.id} title="Pre-annotation" onEnd={load.reload} />
            )}
            {preannotation && !isUnderWay(preannotation) && (
              <p>
                Some sentences have no suggestion yet.{" "}
                <button type="button" class="link" onClick={() => post("preannotate")}>
                  Resume pre-annotation
                </button>
              </p>
            )}
            {state && <Starter state={state} onRetry={() => post("starter")} onEnd={load.reload} />}
            {live && <Live model={live} brief={props.brief} />}
            {live && rest.outranked_by && (
              <Notice kind="warn">
                {sourceName(rest.outranked_by)} scored higher than version {live.version}
                {live.held_out_scenes ? " on the held-out sentences" : ""}, so annotators get that
                source first.{" "}
                <button
                  type="button"
                  class="link"
                  onClick={() => post(`models/${live.version}/live`)}
                >
                  Use version {live.version} anyway
                </button>
              </Notice>
            )}
            {live && latest && !latest.live && <NotLive model={latest} live={live.version} />}
            {chosen?.about && !rest.choices.encoder && <p class="muted">{chosen.about}</p>}
            {!props.brief && rest.test_set !== "labelled" && (
              <p class="muted">{NO_TEST_SET[rest.test_set]}</p>
            )}
            {!isUnderWay(retrain) && <p class="muted">{rest.cannot_retrain || advice(state)}</p>}
          </>
        )}
      </Loaded>
    </section>
  );
}

function Takes({ seconds, unlabelled }: RetrainEstimate) {
  const minutes = Math.round(seconds / 60);
  const more = `It also learns from ${count(unlabelled, "unlabelled sentence")} of training films.`;
  return (
    <span class="muted" title={unlabelled ? more : undefined}>
      {minutes ? `About ${count(minutes, "minute")}` : "Under a minute"}
    </span>
  );
}

function advice(state: Learning | undefined): string {
  if (!state?.latest) {
    if (state?.estimate?.from_starter) return "Retrain to teach the starter your own labels.";
    return "Train a first model. It will suggest events, and put the sentences that it can learn most from first.";
  }
  const left = state.labels_until_update;
  const automatic = left ? ` The model updates itself after ${number(left)} more.` : "";
  return `${count(state.new_labels, "label")} accepted or corrected since the last retrain.${automatic}`;
}

function Live({ model, brief }: { model: ModelJson; brief?: boolean }) {
  return (
    <>
      <p>
        <strong>Version {model.version}</strong> <span class="badge ok">Live</span>{" "}
        <span class="muted">
          {model.title},{" "}
          {model.imported_from
            ? `imported ${ago(model.created_at)} from ${model.imported_from}`
            : `trained ${ago(model.created_at)} on ${count(model.labels, "label")}`}
          , and scored on{" "}
          {count(model.dev_sentences, model.held_out_scenes ? "held-out sentence" : "dev sentence")}
          .
        </span>
      </p>
      {model.dev_sentences > 0 && <FourScores scores={model.scores} />}
      {brief && model.notes.length ? (
        <details>
          <summary>{count(model.notes.length, "note")} on these scores</summary>
          <Notes model={model} />
        </details>
      ) : (
        <Notes model={model} />
      )}
    </>
  );
}

/** A newer model that lost to the live one, or was rolled back. */
function NotLive({ model, live }: { model: ModelJson; live: number }) {
  const { contest } = model;
  return (
    <Notice kind="warn">
      Version {model.version} is newer but is not live, so the scores above are those of version{" "}
      {live}.
      {contest &&
        contest.own < contest.theirs &&
        ` Version ${model.version} scored ${points(contest.own)} where version ${contest.version} scored ${points(contest.theirs)} on the same ${count(contest.sentences, "sentence")} (the mean of trigger and argument classification F1).`}
    </Notice>
  );
}

export function Notes({ model }: { model: ModelJson }) {
  return model.notes.length ? (
    <ul class="learn-notes muted small">
      {model.notes.map((note) => (
        <li key={note}>{note}</li>
      ))}
    </ul>
  ) : null;
}
