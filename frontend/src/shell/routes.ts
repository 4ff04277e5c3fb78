import type { ComponentType } from "preact";
import type { HomeProps, PageProps, Project } from "../shared/types";

export interface Route<Props> {
  title: string;
  load: () => Promise<{ default: ComponentType<Props> }>;
  admin?: boolean;
  /** A page for working through sentences. Its header shares one line with the tabs. */
  task?: boolean;
}

const open = <Props>(title: string, load: Route<Props>["load"]): Route<Props> => ({ title, load });
const admin = (title: string, load: Route<PageProps>["load"]) => ({ title, load, admin: true });
const task = (title: string, load: Route<PageProps>["load"]) => ({ title, load, task: true });

export const HOME_ROUTES: Record<string, Route<HomeProps>> = {
  "/": open("Projects", () => import("../projects/Projects")),
  "/account": open("Account", () => import("../projects/Account")),
};

/** The pages under /p/:slug. */
const PROJECT_ROUTES: Record<string, Route<PageProps>> = {
  "": admin("Dashboard", () => import("../dashboard/Dashboard")),
  work: open("My work", () => import("../work/Work")),
  filter: task("Filter", () => import("../work/Filter")),
  annotate: task("Annotate", () => import("../work/Annotate")),
  adjudicate: task("Adjudicate", () => import("../work/Adjudicate")),
  audit: task("Audit", () => import("../work/Audit")),
  link: task("Link", () => import("../work/linking/Link")),
  answers: open("My answers", () => import("../work/Answers")),
  guidelines: open("Guidelines", () => import("../work/Guidelines")),
  changes: open("Changes", () => import("../guidance/Changes")),
  precedents: open("Precedents", () => import("../guidance/Precedents")),
  practice: task("Practice", () => import("../quality/Practice")),
  pilot: task("Pilot", () => import("../quality/pilots/Pilot")),
  scripts: admin("Scripts", () => import("../scripts/Scripts")),
  "scripts/:id": admin("Script", () => import("../scripts/Script")),
  templates: admin("Templates", () => import("../screening/Templates")),
  schema: admin("Schema", () => import("../schema/Schema")),
  sentences: admin("Sentences", () => import("../browse/Sentences")),
  "sentences/:id": admin("Sentence", () => import("../browse/History")),
  words: admin("Words", () => import("../words/Words")),
  corrections: admin("Corrections", () => import("../words/Corrections")),
  "corrections/:id": { ...task("Edit the label", () => import("../words/EditLabel")), admin: true },
  films: admin("Films", () => import("../browse/Films")),
  "films/:id": admin("Film", () => import("../browse/Film")),
  attention: admin("Attention", () => import("../browse/Attention")),
  quality: admin("Quality", () => import("../quality/Quality")),
  models: admin("Models", () => import("../learning/Models")),
  datasets: admin("Datasets", () => import("../datasets/Datasets")),
  people: admin("People", () => import("../projects/People")),
  settings: admin("Settings", () => import("../projects/Settings")),
  log: admin("Log", () => import("../projects/Log")),
};

/** An entry of the navigation. It opens its first page, and has tabs if it has several. */
export interface Entry {
  title: string;
  /** Each page's path under /p/:slug, and the name of its tab. */
  tabs: Record<string, string>;
}

const MENU: Entry[] = [
  { title: "Dashboard", tabs: { "": "Overview", attention: "Attention", quality: "Quality" } },
  {
    title: "My work",
    tabs: {
      work: "Queues",
      filter: "Filter",
      annotate: "Annotate",
      adjudicate: "Adjudicate",
      audit: "Audit",
      link: "Link",
      pilot: "Pilot",
      practice: "Practice",
    },
  },
  { title: "My answers", tabs: { answers: "My answers" } },
  {
    title: "Guidelines",
    tabs: { guidelines: "Current", changes: "Changes", precedents: "Precedents" },
  },
  {
    title: "Corpus",
    tabs: {
      scripts: "Scripts",
      templates: "Templates",
      sentences: "Sentences",
      films: "Films",
      words: "Words",
      corrections: "Corrections",
    },
  },
  { title: "Models", tabs: { models: "Models" } },
  { title: "Datasets", tabs: { datasets: "Datasets" } },
  {
    title: "Settings",
    tabs: { settings: "General", schema: "Schema", people: "People", log: "Log" },
  },
];

/** The entries and tabs that a person of this role may open. */
export function menuFor(project: Pick<Project, "role">): Entry[] {
  return MENU.flatMap((entry) => {
    const tabs = Object.entries(entry.tabs).filter(([section]) => {
      const route = projectRoute(section);
      return route && mayOpen(route, project);
    });
    return tabs.length ? { ...entry, tabs: Object.fromEntries(tabs) } : [];
  });
}

export const projectPath = (slug: string, section = ""): string =>
  section ? `/p/${slug}/${section}` : `/p/${slug}`;

export function projectRoute(section: string, id = ""): Route<PageProps> | undefined {
  const path = id ? `${section}/:id` : section;
  return Object.hasOwn(PROJECT_ROUTES, path) ? PROJECT_ROUTES[path] : undefined;
}

export const mayOpen = (route: Route<PageProps>, project: Pick<Project, "role">): boolean =>
  !route.admin || project.role === "admin";

export function parsePath(path: string): { slug: string; section: string; id: string } | null {
  const [, slug, section = "", id = ""] =
    path.match(/^\/p\/([\w-]+)(?:\/([^/]+))?(?:\/([^/]+))?\/?$/) ?? [];
  return slug ? { slug, section, id } : null;
}
