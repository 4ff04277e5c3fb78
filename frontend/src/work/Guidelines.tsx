import "./work.css";
import { useState } from "preact/hooks";
import { Prose } from "../editor/Prose";
import { api } from "../shared/api";
import { useAction } from "../shared/hooks";
import type { PageProps } from "../shared/types";
import { Empty, Notice, PageHeader } from "../shared/ui";
import { Shelf } from "./storage";

export default function Guidelines(page: PageProps) {
  const { project } = page;
  const isAdmin = project.role === "admin";
  const unsaved = new Shelf<string>(page, "guidelines");
  const [source, setSource] = useState(() => (isAdmin ? unsaved.get("") : undefined));
  const saving = useAction();

  function edit(text: string | undefined) {
    if (text === undefined) unsaved.remove("");
    else unsaved.set("", text);
    setSource(text);
  }
  async function save() {
    await api.patch(`/api/projects/${project.slug}`, { guidelines: source });
    await page.reloadProject();
    edit(undefined);
  }

  const markdown = source ?? project.guidelines;
  const preview = (
    <article class="card work-guidelines">
      <Prose markdown={markdown} />
    </article>
  );
  if (source === undefined) {
    return (
      <>
        <PageHeader
          title="Guidelines"
          about={
            <>
              In the editor, <kbd>?</kbd> shows the part about the chosen type.
            </>
          }
        >
          {isAdmin && (
            <button type="button" onClick={() => setSource(project.guidelines)}>
              Edit
            </button>
          )}
        </PageHeader>
        {markdown.trim() ? (
          preview
        ) : (
          <Empty title="This project has no guidelines yet">
            <p>
              {isAdmin ? "Choose Edit, and say" : "Ask an admin to say"} what counts as each type of
              event.
            </p>
          </Empty>
        )}
      </>
    );
  }
  return (
    <>
      <PageHeader
        title="Edit the guidelines"
        about="Write Markdown. For each type, the editor shows the table row that begins with its name, the section that it heads and every item that names it."
      >
        <button type="button" onClick={() => edit(undefined)}>
          Discard changes
        </button>
        <button
          type="button"
          class="primary"
          disabled={saving.busy}
          onClick={() => saving.run(save)}
        >
          Save
        </button>
      </PageHeader>
      <Notice kind="error">{saving.error}</Notice>
      <div class="grid work-writing">
        <textarea
          aria-label="Guidelines in Markdown"
          value={source}
          onInput={(event) => edit(event.currentTarget.value)}
        />
        {preview}
      </div>
    </>
  );
}
