import type { MembershipJson } from "../shared/api-types";
import { menuFor, projectPath } from "./routes";

/** The pages of the navigation's current entry, where it has more than one. */
export function Tabs({
  project,
  section,
}: {
  project: Pick<MembershipJson, "slug" | "role" | "link_queue">;
  section: string;
}) {
  const entry = menuFor(project).find(({ tabs }) => Object.hasOwn(tabs, section));
  const tabs = Object.entries(entry?.tabs ?? {}).filter(
    ([path]) => path !== "link" || project.link_queue || section === "link",
  );
  if (tabs.length < 2) return null;
  return (
    <nav class="page-tabs" aria-label="Tabs">
      {tabs.map(([path, name]) => (
        <a
          key={path}
          href={projectPath(project.slug, path)}
          aria-current={path === section ? "page" : undefined}
        >
          {name}
        </a>
      ))}
    </nav>
  );
}
