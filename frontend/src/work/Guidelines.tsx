import "./work.css";
import { useState } from "preact/hooks";
import { Prose } from "../editor/Prose";
import { api, apiOf, isStale } from "../shared/api";
import { count } from "../shared/format";
import { useAction } from "../shared/hooks";
import type { PageProps } from "../shared/types";
import { Empty, Notice, PageHeader } from "../shared/ui";
import { LocalStore } from "./storage";

/** Unsaved text, and the revision of the guidelines that it started from. */
interface Draft {
  text: string;
  revision: string;
}

export default function Guidelines(page: PageProps) {
  const { project } = page;
  const isAdmin = project.role === "admin";
  const unsaved = new LocalStore<string>(page, "guidelines");
  const [draft, setDraft] = useState<Draft | undefined>(() => {
    const text = isAdmin ? unsaved.get("") : undefined;
    return text === undefined ? text : { text, revision: unsaved.get("revision") ?? "unknown" };
  });
  const source = draft?.text;
  const [summary, setSummary] = useState("");
  const saving = useAction();
  const overtaken =
    draft?.revision !== project.guidelines_revision && source !== project.guidelines;

  function edit(text: string, revision: string) {
    unsaved.set("", text);
    unsaved.set("revision", revision);
    setDraft({ text, revision });
  }
  function close() {
    if (unsaved.get("") === source) unsaved.remove(""); // otherwise it is another tab's
    setDraft(undefined);
    setSummary("");
  }
  async function save(guidelines_revision: string) {
    try {
      await api.patch(apiOf(project), {
        guidelines: source,
        guidelines_summary: summary,
        guidelines_revision,
      });
    } catch (error) {
      if (!isStale(error)) throw error;
      return page.reloadProject();
    }
    await page.reloadProject();
    close();
  }

  const markdown = source ?? project.guidelines;
  const preview = (
    <article class="card work-guidelines">
      <Prose markdown={markdown} />
    </article>
  );
  if (!draft) {
    return (
      <>
        <PageHeader
          title="Guidelines"
          about={
            <>
              Version {project.guidelines_version}. In the editor, <kbd>?</kbd> shows the part about
              the chosen type.
            </>
          }
        >
          {isAdmin && (
            <button
              type="button"
              onClick={() =>
                setDraft({ text: project.guidelines, revision: project.guidelines_revision })
              }
            >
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
        <button type="button" onClick={close}>
          Discard changes
        </button>
        <button
          type="button"
          class="primary"
          disabled={saving.busy || overtaken}
          onClick={() => saving.run(() => save(draft.revision))}
        >
          Save
        </button>
      </PageHeader>
      <Notice kind="error">{saving.error}</Notice>
      {overtaken && !saving.busy && (
        <Notice kind="warn">
          <div class="row">
            <span class="grow">
              Someone saved the guidelines after you began, so yours are not saved. Your text is on
              the left and theirs is on the right. Copy what you want to keep into yours.
            </span>
            <button
              type="button"
              onClick={() => saving.run(() => save(project.guidelines_revision))}
            >
              Replace theirs with mine
            </button>
          </div>
          <MissingLines theirs={project.guidelines} mine={draft.text} />
        </Notice>
      )}
      <label>
        What changed, and why. Annotators see it, with the changes, before their next sentence
        <input
          maxLength={300}
          dir="auto"
          placeholder="Optional"
          value={summary}
          onInput={(event) => setSummary(event.currentTarget.value)}
        />
      </label>
      <div class="grid work-writing">
        <textarea
          aria-label="Guidelines in Markdown"
          value={source}
          onInput={(event) => edit(event.currentTarget.value, draft.revision)}
          readOnly={saving.busy}
        />
        {overtaken ? (
          <textarea readOnly aria-label="The newer guidelines" value={project.guidelines} />
        ) : (
          preview
        )}
      </div>
    </>
  );
}

function MissingLines({ theirs, mine }: { theirs: string; mine: string }) {
  const own = new Set(mine.split("\n"));
  const missing = theirs.split("\n").filter((line) => line.trim() && !own.has(line));
  return missing.length ? (
    <details open={missing.length <= 5}>
      <summary>Theirs has {count(missing.length, "line")} that yours lacks</summary>
      {missing.map((line, index) => (
        <div key={index} dir="auto">
          {line}
        </div>
      ))}
    </details>
  ) : null;
}
