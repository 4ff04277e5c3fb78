import { useState } from "preact/hooks";
import { Editor, useEditor } from "../editor/Editor";
import { withEvents } from "../editor/state";
import { translateState } from "../editor/translate";
import { apiOf } from "../shared/api";
import type { EditableLabelJson } from "../shared/api-types";
import { useLoad } from "../shared/hooks";
import { navigate } from "../shared/router";
import type { PageProps, Project, SceneEvent } from "../shared/types";
import { Loaded, PageHeader } from "../shared/ui";
import { PreviewDialog } from "./PreviewDialog";

/** One accepted label in the editor. `id` is its sentence's. */
export default function EditLabel({ project, id }: PageProps) {
  const load = useLoad<EditableLabelJson>(`${apiOf(project)}/sentences/${id}/label`);
  return (
    <>
      <PageHeader title="Edit the label" />
      <Loaded of={load}>
        {(label) => (
          <Form
            key={label.revision}
            {...{ project, label }}
            id={Number(id)}
            onStale={load.reload}
          />
        )}
      </Loaded>
    </>
  );
}

function Form(props: {
  project: Project;
  id: number;
  label: EditableLabelJson;
  onStale: () => unknown;
}) {
  const { project, id, label, onStale } = props;
  const [marks, setMarks] = useState({
    state: withEvents({}, label.events),
    version: label.schema_version,
  });
  const [events, setEvents] = useState<SceneEvent[]>();
  const version = Math.max(marks.version, project.schema_version);
  const editor = useEditor(
    { project, text: label.text, words: label.words },
    translateState(marks.state, marks.version, project),
    (state) => setMarks({ state, version }),
  );
  const history = `/p/${project.slug}/sentences/${id}`;
  return (
    <>
      <Editor
        editor={editor}
        onSubmit={setEvents}
        submitLabel="Preview"
        actions={
          <a class="button quiet" href={history}>
            Leave as it is
          </a>
        }
      />
      {events && (
        <PreviewDialog
          {...{ project, onStale }}
          title="Replace the accepted label"
          request={{
            action: "edit",
            sentence: id,
            events,
            schema_version: version,
            label_revision: label.revision,
          }}
          onDone={() => navigate(history, { replace: true })}
          onClose={() => setEvents(undefined)}
        />
      )}
    </>
  );
}
