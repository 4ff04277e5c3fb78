import { useState } from "preact/hooks";
import { api, apiOf, isStale } from "../shared/api";
import { Ask } from "../shared/forms";
import { useAction } from "../shared/hooks";
import { navigate } from "../shared/router";
import type { PageProps, Project } from "../shared/types";
import { Notice, PageHeader } from "../shared/ui";
import { LANGUAGES, LanguageField } from "./LanguageField";
import "./projects.css";

const scaled = (value: unknown, scale: number) => Number((Number(value) * scale).toFixed(4));

export default function Settings({ me, project, reloadProject, reloadMe }: PageProps) {
  const url = apiOf(project);
  const [changes, setChanges] = useState<Partial<Project>>({});
  const [saved, setSaved] = useState(false);
  // The settings as this page showed them, once a save has been refused as stale.
  const [overtaken, setOvertaken] = useState<Project | null>(null);
  const action = useAction();
  const shown = { ...project, ...changes };

  function set(name: keyof Project, value: unknown) {
    setSaved(false);
    setChanges({ ...changes, [name]: value });
  }
  async function save() {
    try {
      await api.patch(url, { ...changes, settings_revision: project.settings_revision });
    } catch (error) {
      if (!isStale(error)) throw error;
      setOvertaken(project);
      return reloadProject();
    }
    await Promise.all([reloadProject(), reloadMe()]);
    setChanges({});
    setOvertaken(null);
    setSaved(true);
  }
  async function archive() {
    await api.delete(url);
    navigate("/");
    await reloadMe();
  }

  function theirs(name: keyof Project, inWords: (value: unknown) => string = String) {
    if (!overtaken || overtaken[name] === project[name]) return null;
    return (
      <span class="projects-theirs small">Someone else set this to {inWords(project[name])}.</span>
    );
  }
  const tick = (
    name: keyof Project,
    title: string,
    about: string,
    values = [false, true] as unknown[],
  ) => (
    <label class="projects-setting">
      {title}
      <span class="muted small">{about}</span>
      {theirs(name, (value) => (value === values[1] ? "on" : "off"))}
      <input
        type="checkbox"
        checked={shown[name] === values[1]}
        onChange={(event) => set(name, values[Number(event.currentTarget.checked)])}
      />
    </label>
  );
  const amount = (name: keyof Project, title: string, about: string, scale = 100) => (
    <label class="projects-setting">
      {title}
      <span class="muted small">{about}</span>
      {theirs(name, (value) => `${scaled(value, scale)}`)}
      <input
        key={project[name]}
        type="number"
        required
        min={scale === 1 ? 1 : 0}
        max={scale === 1 ? 10080 : 100}
        step={scale === 1 ? 1 : "any"}
        defaultValue={scaled(shown[name], scale)}
        onInput={(event) => set(name, event.currentTarget.valueAsNumber / scale)}
      />
    </label>
  );

  return (
    <>
      <PageHeader title="Settings" />
      <form
        class="card stack projects-form"
        onSubmit={(event) => {
          event.preventDefault();
          action.run(save);
        }}
      >
        <label>
          Name
          <input required value={shown.name} onInput={(e) => set("name", e.currentTarget.value)} />
          {theirs("name")}
        </label>
        <LanguageField value={shown.language} onChange={(code) => set("language", code)} />
        {theirs("language", (code) => LANGUAGES[code as string] ?? "")}
        {changes.language && changes.language !== project.language && (
          <p class="muted small">
            The built-in templates change to this language, and yours stay. The next retrain uses
            its encoder and parser.
          </p>
        )}
        <h2>What gets labelled</h2>
        {tick(
          "filter_hits",
          "Filter the templates' hits by hand",
          "Off: every hit goes straight to annotation.",
        )}
        {tick(
          "include_dialogue",
          "Label dialogue too",
          "Also in the scripts that are here already.",
        )}
        {amount(
          "sample_share",
          "Sample of unmatched sentences (%)",
          "Measures what the templates miss, and shows the model ordinary sentences.",
        )}
        <h2>Who labels it</h2>
        {tick(
          "annotations_per_sentence",
          "Two blind annotations per sentence",
          "Turn this off to work alone. Releases then say so.",
          [1, 2],
        )}
        {tick(
          "reserve_adjudication",
          "Only adjudicators and admins settle differences",
          "Off: any member who did not label the sentence may.",
        )}
        {tick(
          "both_see_suggestions",
          "Show suggestions to both annotators",
          "Faster, but a mistake that both accept is never looked at again.",
        )}
        {amount(
          "audit_share",
          "Audit of agreed sentences (%)",
          "A third look at a random few estimates the errors left in the dataset.",
        )}
        {amount(
          "lease_minutes",
          "Lease (minutes)",
          "A sentence left open for this long goes back to the queue.",
          1,
        )}
        <h2>Links to characters</h2>
        {tick(
          "link_queue",
          "Confirm links in the Link queue",
          "One person confirms, scene by scene, which character each accepted argument means.",
        )}
        {amount(
          "link_sample_share",
          "Scenes linked twice (%)",
          "A second person links a random few without proposals, for an agreement figure.",
        )}
        <Notice kind="error">{action.error}</Notice>
        <Notice kind="warn">
          {overtaken &&
            "Someone changed the settings after you opened this page, so yours are not saved. Their changes are marked above. Check them, and save again."}
        </Notice>
        <div class="row">
          <button
            type="submit"
            class="primary"
            disabled={action.busy || !Object.keys(changes).length}
          >
            {overtaken ? "Save again" : "Save"}
          </button>
          <span class="muted" role="status">
            {saved && "Saved."}
          </span>
        </div>
      </form>
      <section class="card stack projects-form">
        <h2>Archive the project</h2>
        <p class="muted">
          It leaves everyone's list, and nothing is deleted. On the server,{" "}
          <code>
            {me.command} project restore {project.slug}
          </code>{" "}
          brings it back.
        </p>
        <div class="row">
          <Ask label="Archive" title={`Archive ${project.name}?`} class="danger" act={archive}>
            <p>Nobody can open it until it is restored on the server.</p>
          </Ask>
        </div>
      </section>
    </>
  );
}
