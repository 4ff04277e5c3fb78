import { useRef, useState } from "preact/hooks";
import { api, apiOf } from "../shared/api";
import type { PredictedRow } from "../shared/api-types";
import { useAction } from "../shared/hooks";
import { EventList, Marked } from "../shared/Marked";
import type { Project } from "../shared/types";
import { Notice } from "../shared/ui";

/** Shows what the live model finds in a sentence that the admin types. */
export function TrySentence({ project }: { project: Project }) {
  const [text, setText] = useState("");
  const [row, setRow] = useState<PredictedRow>();
  const action = useAction();
  const warmed = useRef(false);
  const ask = (texts: string[]) => api.post<PredictedRow[]>(`${apiOf(project)}/predict`, { texts });
  // The model loads while the sentence is typed. Any trouble shows when it is sent.
  const warm = () => {
    if (!warmed.current) ask([]).catch(() => {});
    warmed.current = true;
  };
  const submit = (event: Event) => {
    event.preventDefault();
    if (!action.busy) action.run(() => ask([text]).then((rows) => setRow(rows[0])));
  };
  return (
    <form class="card stack" aria-label="Try a sentence" onSubmit={submit}>
      <h2>Try a sentence</h2>
      <div class="row">
        <input
          class="grow"
          type="text"
          required
          dir="auto"
          aria-label="Sentence"
          value={text}
          onFocus={warm}
          onInput={(event) => setText(event.currentTarget.value)}
        />
        <button type="submit" aria-busy={action.busy}>
          Find events <kbd>Enter</kbd>
        </button>
      </div>
      <Notice kind="error">{action.error}</Notice>
      <div class="stack" aria-live="polite">
        {row && !action.error && (
          <>
            <p>
              <Marked project={project} text={row.text} suggested={row.events} labels={false} />
            </p>
            <EventList project={project} text={row.text} suggested={row.events} />
          </>
        )}
        <p class="muted small">
          {action.busy && !row
            ? "Loading the model. Later answers come at once."
            : `${row ? `From ${row.model === "starter" ? "the starter" : `version ${row.model}`}. ` : ""}If a sentence is in the project, trying it counts as seeing its suggestion.`}
        </p>
      </div>
    </form>
  );
}
