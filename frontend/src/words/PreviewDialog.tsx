import "./words.css";
import type { ComponentChildren } from "preact";
import { useEffect, useState } from "preact/hooks";
import { api, apiOf, isStale, reasonOf } from "../shared/api";
import type { CorrectionJson, CorrectionPreviewJson, PlannedChangeJson } from "../shared/api-types";
import { count, number } from "../shared/format";
import { useAction } from "../shared/hooks";
import { EventList } from "../shared/Marked";
import type { Project, SceneEvent } from "../shared/types";
import { Dialog, Notice, Pager } from "../shared/ui";

interface Props {
  project: Project;
  title: string;
  /** What to preview and apply. Null until the person has chosen enough. */
  request: { action: string; [field: string]: unknown } | null;
  /** What the reason starts as. */
  reason?: string;
  fields?: (preview: CorrectionPreviewJson | undefined) => ComponentChildren;
  onDone: (correction: CorrectionJson) => unknown;
  /** Reads the labels again, after the server has refused those on show as out of date. */
  onStale?: () => unknown;
  onClose: () => void;
}

interface Shown {
  asked: string;
  preview?: CorrectionPreviewJson;
  failure?: unknown;
}

/** Shows what a correction would do, asks for its reason, and applies exactly what it showed. */
export function PreviewDialog({ project, title, request, ...props }: Props) {
  const url = `${apiOf(project)}/corrections`;
  const asked = JSON.stringify(request);
  const [turned, setTurned] = useState({ asked, page: 1 });
  const page = turned.asked === asked ? turned.page : 1;
  const [shown, setShown] = useState<Shown>();
  const [refusals, setRefusals] = useState(0);
  const action = useAction();

  useEffect(() => {
    let wanted = true;
    const show = (outcome: Partial<Shown>) => wanted && setShown({ asked, ...outcome });
    if (!request) show({});
    else {
      api.post<CorrectionPreviewJson>(`${url}/preview`, { ...request, page }).then(
        (preview) => show({ preview }),
        (failure) => show({ failure }),
      );
    }
    return () => {
      wanted = false;
    };
  }, [asked, page, refusals]);

  const { preview, failure } = shown ?? {};
  const ready = shown?.asked === asked && Boolean(preview?.labels);

  function submit(event: SubmitEvent) {
    event.preventDefault();
    const reason = new FormData(event.target as HTMLFormElement).get("reason");
    const body = { ...request, reason, revision: preview?.revision };
    action.run(() =>
      api.post<CorrectionJson>(url, body).then(props.onDone, (error) => {
        if (isStale(error)) setRefusals(refusals + 1);
        throw error;
      }),
    );
  }

  const verb = ["audit", "recheck"].includes(request?.action ?? "") ? "Send" : "Change";
  return (
    <Dialog title={title} onClose={props.onClose} wide>
      <form class="stack" onSubmit={submit}>
        {props.fields && <div class="row end">{props.fields(preview)}</div>}
        {/* biome-ignore lint/a11y/noNoninteractiveTabindex: it scrolls, so keys must reach it */}
        <ul class="words-changes" aria-label="Preview" tabIndex={0}>
          {preview?.changes.map((change) => (
            <Change key={change.id} project={project} change={change} />
          ))}
          {!preview?.labels && !failure && (
            <li>
              <span class="muted">
                {preview
                  ? "No label would change."
                  : request
                    ? "Loading…"
                    : "Choose above to see a preview."}
              </span>
            </li>
          )}
        </ul>
        <Pager page={page} pages={preview?.pages} onPage={(to) => setTurned({ asked, page: to })} />
        <div class="muted small" role="status">
          {Boolean(preview?.held_out) && (
            <p>In dev or test: {number(preview?.held_out ?? 0)}. Their scores may change.</p>
          )}
          {preview?.left_alone.map(({ why, sentences }) => (
            <p key={why}>
              {count(sentences, "sentence")} left alone. {why}.
            </p>
          ))}
        </div>
        <label>
          Reason, which annotators and auditors see
          <input
            name="reason"
            maxLength={300}
            required
            defaultValue={props.reason}
            autoComplete="off"
            dir="auto"
          />
        </label>
        <Notice kind="error">
          {failure ? (
            <>
              {reasonOf(failure)}{" "}
              {isStale(failure) && props.onStale && (
                <button type="button" class="link" onClick={props.onStale}>
                  Show the labels as they are now
                </button>
              )}
            </>
          ) : (
            action.error
          )}
        </Notice>
        <div class="row">
          <button type="submit" class="primary" disabled={!ready || action.busy}>
            {verb} {count(preview?.labels ?? 0, "label")}
          </button>
          <button type="button" onClick={props.onClose}>
            Cancel
          </button>
          <span class="muted small">You can undo it afterwards.</span>
        </div>
      </form>
    </Dialog>
  );
}

/** Only the events that differ are listed. */
function Change({ project, change }: { project: Project; change: PlannedChangeJson }) {
  const { text, before, after } = change;
  const side = (name: string, events: SceneEvent[], others: SceneEvent[]) => {
    const same = new Set(others.map((event) => JSON.stringify(event)));
    const own = events.filter((event) => !same.has(JSON.stringify(event)));
    return (
      <>
        <span class="muted small">{name}</span>
        <EventList project={project} text={text} events={own} />
      </>
    );
  };
  return (
    <li>
      <p dir="auto">
        {text} {change.split !== "train" && <span class="badge">{change.split}</span>}
      </p>
      {side("Now", before, after ?? [])}
      {after && side("After", after, before)}
    </li>
  );
}
