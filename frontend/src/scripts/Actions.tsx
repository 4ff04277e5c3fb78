import { useState } from "preact/hooks";
import { api } from "../shared/api";
import { count } from "../shared/format";
import { FormDialog } from "../shared/forms";
import { useAction } from "../shared/hooks";
import { Dialog, Notice } from "../shared/ui";
import { type Film, type Script, SPLITS } from "./types";
import { useRevision } from "./useRevision";

interface Props {
  base: string;
  small?: boolean;
  onChange: () => void;
}

export function EditFilm({ base, film, small, onChange }: Props & { film: Film }) {
  const [open, setOpen] = useState(false);
  return (
    <>
      <button
        type="button"
        class={small ? "small quiet" : ""}
        aria-label={`Edit ${film.title}`}
        onClick={() => setOpen(true)}
      >
        Edit
      </button>
      {open && <FilmDialog {...{ base, film, onChange }} onClose={() => setOpen(false)} />}
    </>
  );
}

function FilmDialog({
  base,
  film,
  onChange,
  onClose,
}: Props & { film: Film; onClose: () => void }) {
  const [split, setSplit] = useState<string>(film.split);
  const write = useRevision(film.revision);
  const url = `${base}/scripts/films/${film.id}`;
  const save = (fields: object) =>
    write((revision) => api.patch(url, { ...fields, revision })).then(onChange);
  return (
    <FormDialog title="Edit the film" confirm="Save" act={save} onClose={onClose}>
      <label>
        Title
        <input name="title" required maxLength={300} defaultValue={film.title} />
      </label>
      <label>
        Genre
        <input name="genre" maxLength={100} defaultValue={film.genre} />
      </label>
      <label>
        Split
        <select
          name="split"
          value={split}
          onChange={(event) => setSplit(event.currentTarget.value)}
        >
          {SPLITS.map((name) => (
            <option>{name}</option>
          ))}
        </select>
      </label>
      <p class="muted small">A film keeps its split once it has labels.</p>
    </FormDialog>
  );
}

export function RemoveScript(props: Props & { script: Script; onDelete: () => void }) {
  const { base, script, small, onChange, onDelete } = props;
  const [open, setOpen] = useState(false);
  const acting = useAction();
  const url = `${base}/scripts/${script.id}`;
  const act = (request: () => Promise<unknown>, after: () => void) => async () => {
    if (!(await acting.run(request))) return;
    setOpen(false);
    after();
  };
  const verb = script.archived ? "Restore" : "Remove";
  return (
    <>
      <button
        type="button"
        class={small ? "small quiet" : ""}
        aria-label={`${verb} ${script.name}`}
        onClick={() => setOpen(true)}
      >
        {verb}
      </button>
      {open && (
        <Dialog title={`${verb} ${script.name}`} onClose={() => setOpen(false)}>
          <div class="stack">
            <p>
              An archived script keeps its {count(script.sentences, "sentence")} and their labels,
              but is left out of the queues, training and exports. Work on a sentence that another
              draft of the film also has moves to that draft. Deleting is for good, and is possible
              until someone has answered on it or flagged it.
            </p>
            <Notice kind="error">{acting.error}</Notice>
            <div class="row end">
              <button
                type="button"
                class="danger"
                disabled={acting.busy}
                onClick={act(() => api.delete(url), onDelete)}
              >
                Delete
              </button>
              <button
                type="button"
                class="primary"
                disabled={acting.busy}
                onClick={act(() => api.patch(url, { archived: !script.archived }), onChange)}
              >
                {script.archived ? "Restore" : "Archive"}
              </button>
            </div>
          </div>
        </Dialog>
      )}
    </>
  );
}
