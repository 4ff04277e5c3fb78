import { useEffect, useState } from "preact/hooks";
import { api, csrfToken, writesSettled } from "../shared/api";
import { address, navigate } from "../shared/router";
import type { Me } from "../shared/types";
import { menuFor, parsePath, projectPath } from "./routes";

export function Sidebar({ me, slug, section }: { me: Me; slug?: string; section: string }) {
  const [open, setOpen] = useState(false);
  useEffect(() => address.subscribe(() => setOpen(false)), []);
  const project = me.projects.find((each) => each.slug === slug);
  const link = (href: string, title: string, current: boolean) => (
    <a key={href} href={href} aria-current={current ? "page" : undefined} dir="auto">
      {title}
    </a>
  );
  return (
    <header class={open ? "sidebar open" : "sidebar"}>
      <div class="row spread">
        <a class="brand" href="/">
          Scene<span>mark</span>
        </a>
        <button type="button" class="menu" aria-expanded={open} onClick={() => setOpen(!open)}>
          Menu
        </button>
      </div>
      <nav aria-label="Main">
        {project ? (
          <>
            <ProjectPicker me={me} project={project} />
            {menuFor(project).map(({ title, tabs }) =>
              link(
                projectPath(project.slug, Object.keys(tabs)[0]),
                title,
                Object.hasOwn(tabs, section),
              ),
            )}
          </>
        ) : (
          <>
            {link("/", "All projects", location.pathname === "/")}
            {me.projects.length > 0 && <p>Projects</p>}
            {me.projects.map((each) => link(`/p/${each.slug}`, each.name, false))}
          </>
        )}
      </nav>
      <div class="account">
        {me.demo_people.length > 0 && <DemoSwitch me={me} />}
        <form class="row spread" method="post" action="/signout">
          <input type="hidden" name="csrfmiddlewaretoken" value={csrfToken()} />
          <a href="/account" title="Your account">
            {me.name}
          </a>
          <button type="submit" class="quiet small">
            Sign out
          </button>
        </form>
      </div>
    </header>
  );
}

function ProjectPicker({ me, project }: { me: Me; project: Me["projects"][number] }) {
  if (me.projects.length === 1) return <strong dir="auto">{project.name}</strong>;
  return (
    <select
      aria-label="Project"
      value={project.slug}
      onChange={(event) => navigate(`/p/${event.currentTarget.value}`)}
    >
      {me.projects.map((each) => (
        <option key={each.slug} value={each.slug}>
          {each.name}
        </option>
      ))}
    </select>
  );
}

function DemoSwitch({ me }: { me: Me }) {
  async function become(name: string) {
    const slug = parsePath(location.pathname)?.slug;
    // Leaving the page hands back the work that it held, which only its owner may do.
    if (slug) navigate(`/p/${slug}/work`);
    await new Promise((resolve) => setTimeout(resolve));
    await writesSettled();
    await api.post("/api/demo/switch", { name });
    location.assign(slug ? `/p/${slug}` : "/");
  }
  return (
    <label>
      Demo: work as
      <select value={me.name} onChange={(event) => become(event.currentTarget.value)}>
        {me.demo_people.map((name) => (
          <option key={name}>{name}</option>
        ))}
      </select>
    </label>
  );
}
