import { useState } from "preact/hooks";
import { api } from "../shared/api";
import { useAction } from "../shared/hooks";
import { navigate } from "../shared/router";
import type { HomeProps } from "../shared/types";
import { Empty, Notice, PageHeader } from "../shared/ui";
import { LanguageField } from "./LanguageField";
import "./projects.css";

export default function Projects({ me, reloadMe }: HomeProps) {
  const [making, setMaking] = useState(me.can_create_projects && !me.projects.length);
  return (
    <>
      <PageHeader title="Projects">
        {me.can_create_projects && !making && (
          <button type="button" class="primary" onClick={() => setMaking(true)}>
            New project
          </button>
        )}
      </PageHeader>
      {making && <NewProject reloadMe={reloadMe} />}
      {!me.projects.length && !making && (
        <Empty title={`You are in no project${me.former_projects.length ? "" : " yet"}`}>
          <p>Ask a project's admin for an invitation link.</p>
        </Empty>
      )}
      <div class="projects-list">
        {me.projects.map((project) => (
          <a key={project.slug} class="card" href={`/p/${project.slug}`}>
            <strong dir="auto">{project.name}</strong>
            <span class="badge">{project.role}</span>
          </a>
        ))}
      </div>
      {me.former_projects.map((reason) => (
        <p key={reason} class="muted" dir="auto">
          {reason}
        </p>
      ))}
    </>
  );
}

const slugOf = (name: string) =>
  name
    .normalize("NFKD")
    .replace(/\p{M}/gu, "")
    .toLowerCase()
    .replace(/[^a-z0-9]+/g, "-")
    .replace(/^-|-$/g, "")
    .slice(0, 50);

function NewProject({ reloadMe }: Pick<HomeProps, "reloadMe">) {
  const [name, setName] = useState("");
  const [typedSlug, setSlug] = useState<string | null>(null);
  const [file, setFile] = useState<File | undefined>(undefined);
  const [chosenLanguage, setLanguage] = useState<string | null>(null);
  const action = useAction();
  // A name in Chinese has no letters for a slug, and says what the project's language will be.
  const slug = typedSlug ?? (slugOf(name) || (name && "project"));
  const language = chosenLanguage ?? (/\p{sc=Han}/u.test(name) ? "zh" : file ? "" : "en");

  async function create() {
    const form = new FormData();
    form.set("name", name);
    form.set("slug", slug);
    if (language) form.set("language", language);
    if (file) form.set("schema_file", file);
    await api.post("/api/projects", form);
    await reloadMe();
    navigate(`/p/${slug}`);
  }
  return (
    <form
      class="card stack projects-form"
      onSubmit={(event) => {
        event.preventDefault();
        action.run(create);
      }}
    >
      <h2>New project</h2>
      <p class="muted">
        {file
          ? `It starts with the event types and roles in ${file.name}. You can change them, and write guidelines and templates, later.`
          : "It starts with the 12 event types and 18 roles of movie scenes, with their guidelines and templates. You can change all of them later."}
      </p>
      <label>
        Name
        <input required value={name} onInput={(event) => setName(event.currentTarget.value)} />
      </label>
      <label>
        Slug, for links and commands
        <input required value={slug} onInput={(event) => setSlug(event.currentTarget.value)} />
      </label>
      <label>
        Another schema, or labelled data to draw one from (optional)
        <input type="file" onChange={(event) => setFile(event.currentTarget.files?.[0])} />
      </label>
      <LanguageField value={language} onChange={setLanguage} optional={Boolean(file)} />
      <Notice kind="error">{action.error}</Notice>
      <div class="row">
        <button type="submit" class="primary" disabled={action.busy}>
          Create project
        </button>
      </div>
    </form>
  );
}
