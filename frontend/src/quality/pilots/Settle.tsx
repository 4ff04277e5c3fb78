import { useState } from "preact/hooks";
import { Editor, useEditor } from "../../editor/Editor";
import { bare } from "../../editor/spans";
import { withEvents } from "../../editor/state";
import { translateState } from "../../editor/translate";
import { api } from "../../shared/api";
import type { PilotCaseJson, PilotSettledJson } from "../../shared/api-types";
import { useAction } from "../../shared/hooks";
import { EventList, Marked } from "../../shared/Marked";
import type { Project, SceneEvent } from "../../shared/types";
import { Dialog, Notice } from "../../shared/ui";

/** The events that the admin is about to settle a sentence with, in the names of `version`. */
export interface Choice {
  id: number;
  events: SceneEvent[];
  version: number;
}

export function Settle(props: {
  project: Project;
  url: string;
  item: PilotCaseJson;
  choice: Choice;
  reload: () => Promise<void>;
  onDone: () => void;
  onClose: () => void;
}) {
  const { project, item, choice } = props;
  const shown = { project, text: item.text, events: choice.events };
  const action = useAction();
  const [obstacle, setObstacle] = useState("");
  const [isPrecedent, setPrecedent] = useState(item.precedent || item.readings.length > 1);

  function submit(event: SubmitEvent) {
    event.preventDefault();
    const fields = new FormData(event.target as HTMLFormElement);
    const decision = {
      events: bare(choice.events),
      schema_version: choice.version,
      revision: item.revision,
      note: fields.get("note"),
      precedent: isPrecedent,
      practice: item.practice || fields.has("practice"),
    };
    action.run(async () => {
      const url = `${props.url}/sentences/${item.id}`;
      const reply = await api.put<PilotSettledJson>(url, decision).finally(props.reload);
      reply.obstacle ? setObstacle(reply.obstacle) : props.onDone();
    });
  }

  if (obstacle) {
    return (
      <Dialog title="Settled, but not accepted" onClose={props.onDone}>
        <p>{obstacle}, so your decision is kept with the pilot and is not its accepted label.</p>
      </Dialog>
    );
  }
  return (
    <Dialog title="Settle this sentence" onClose={props.onClose}>
      <form class="stack" onSubmit={submit}>
        <p class="browse-text">
          <Marked {...shown} />
        </p>
        <EventList {...shown} />
        <p class="muted small">
          {item.label
            ? "If this differs from its accepted label, it replaces that, as a correction that you can undo."
            : "This becomes its accepted label."}
        </p>
        <label>
          Why, for the people who will read it
          <textarea
            name="note"
            dir="auto"
            rows={3}
            maxLength={2000}
            required={isPrecedent}
            defaultValue={item.note}
          />
        </label>
        <label>
          <input
            type="checkbox"
            checked={isPrecedent}
            disabled={item.precedent}
            onChange={(event) => setPrecedent(event.currentTarget.checked)}
          />
          Make it a precedent
        </label>
        <label>
          <input
            type="checkbox"
            name="practice"
            defaultChecked={item.practice}
            disabled={item.practice}
          />
          Use it for practice
        </label>
        <Notice kind="error">{action.error}</Notice>
        <div class="row">
          <button type="submit" class="primary" disabled={action.busy}>
            Settle
          </button>
          <button type="button" onClick={props.onClose}>
            Cancel
          </button>
        </div>
      </form>
    </Dialog>
  );
}

/** The editor, for when nobody's answer is right. It starts from the commonest. */
export function OwnReading(props: {
  project: Project;
  item: PilotCaseJson;
  version: number;
  onChoose: (choice: Choice) => void;
  onLeave: () => void;
}) {
  const { project, item } = props;
  const [marks, setMarks] = useState({
    state: withEvents({}, bare(item.label ?? item.settled ?? item.readings[0]?.events ?? [])),
    version: props.version,
  });
  const version = Math.max(marks.version, project.schema_version);
  const editor = useEditor(
    { project, text: item.text, words: item.words },
    translateState(marks.state, marks.version, project),
    (state) => setMarks({ state, version }),
  );
  return (
    <Editor
      editor={editor}
      onSubmit={(events) => props.onChoose({ id: item.id, events, version })}
      submitLabel="Settle"
      actions={
        <button type="button" class="quiet" onClick={props.onLeave}>
          Back to the pilot
        </button>
      }
    />
  );
}
