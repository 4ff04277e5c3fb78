import { useLayoutEffect, useState } from "preact/hooks";
import { api } from "../shared/api";
import { count } from "../shared/format";
import { useAction } from "../shared/hooks";
import type { Job } from "../shared/types";
import { Notice } from "../shared/ui";
import { droppedFiles } from "./dropped";
import { SPLITS } from "./types";

const NAMES_SHOWN = 6;

export function Upload({ base, onStart }: { base: string; onStart: () => void }) {
  const [files, setFiles] = useState<File[]>([]);
  const [over, setOver] = useState(false);
  const sending = useAction();
  const add = (more: File[]) => setFiles((old) => [...old, ...more]);

  // The whole window takes a drop: one that missed the box would open the file in the browser.
  useLayoutEffect(() => {
    const listening = new AbortController();
    const on = (type: "dragover" | "dragleave" | "drop") =>
      addEventListener(
        type,
        (event) => {
          const transfer = event.dataTransfer;
          if (!transfer?.types.includes("Files")) return;
          event.preventDefault();
          setOver(type === "dragover");
          if (type === "drop") sending.run(() => droppedFiles(transfer).then(add));
        },
        { signal: listening.signal },
      );
    for (const type of ["dragover", "dragleave", "drop"] as const) on(type);
    return () => listening.abort();
  }, []);

  async function send(form: HTMLFormElement) {
    const body = new FormData(form);
    for (const file of files) body.append("files", file);
    await api.post<Job>(`${base}/imports`, body);
    setFiles([]);
    onStart();
  }

  const unnamed = files.length - NAMES_SHOWN;
  return (
    <form
      class="card stack"
      aria-label="Upload"
      onSubmit={(event) => {
        event.preventDefault();
        const form = event.currentTarget;
        sending.run(() => send(form));
      }}
    >
      <label class={`scripts-drop ${over ? "over" : ""}`}>
        <strong>Drop scripts, a folder or a zip here, or choose files</strong>
        <span class="muted">
          Text, Markdown, Fountain, Final Draft, PDF, HTML, Word, RTF or OpenDocument. Sentences in
          CSV, Excel or JSON Lines. A sheet with the columns file, title and genre names the films.
        </span>
        <input
          type="file"
          multiple
          class="sr-only"
          onChange={({ currentTarget: input }) => {
            add([...(input.files ?? [])]);
            input.value = "";
          }}
        />
      </label>
      {files.length > 0 && (
        <>
          <p class="scripts-chosen">
            {files.slice(0, NAMES_SHOWN).map((file) => (
              <span class="badge">{file.name}</span>
            ))}
            {unnamed > 0 && <span class="muted">and {unnamed} more</span>}
          </p>
          <div class="row scripts-fields">
            {files.length === 1 && !/\.zip$/i.test(files[0]?.name ?? "") && (
              <label class="grow">
                Title
                <input name="title" maxLength={300} placeholder="From the file's name" />
              </label>
            )}
            <label>
              Genre
              <input name="genre" maxLength={100} />
            </label>
            <label>
              Split
              <select name="split">
                <option value="">Fill 80/10/10</option>
                {SPLITS.map((split) => (
                  <option>{split}</option>
                ))}
              </select>
            </label>
          </div>
          <div class="row spread">
            <label>
              <input type="checkbox" name="skip_screening" value="true" />
              Skip the templates: annotate every sentence
            </label>
            <div class="row">
              <button type="button" disabled={sending.busy} onClick={() => setFiles([])}>
                Clear
              </button>
              <button type="submit" class="primary" disabled={sending.busy}>
                {sending.busy ? "Uploading…" : `Import ${count(files.length, "file")}`}
              </button>
            </div>
          </div>
        </>
      )}
      <Notice kind="error">{sending.error}</Notice>
    </form>
  );
}
