import type { ComponentType } from "preact";
import type { HomeProps, PageProps, Project } from "../shared/types";

export interface Route<Props> {
  title: string;
  load: () => Promise<{ default: ComponentType<Props> }>;
  admin?: boolean;
}

const open = <Props>(title: string, load: Route<Props>["load"]): Route<Props> => ({ title, load });
const admin = (title: string, load: Route<PageProps>["load"]) => ({ title, load, admin: true });

export const HOME_ROUTES: Record<string, Route<HomeProps>> = {
  "/": open("Projects", () => import("../projects/Projects")),
  "/account": open("Account", () => import("../projects/Account")),
};

/** The pages under /p/:slug. */
const PROJECT_ROUTES: Record<string, Route<PageProps>> = {
  "": admin("Dashboard", () => import("../dashboard/Dashboard")),
  work: open("My work", () => import("../work/Work")),
  filter: open("Filter", () => import("../work/Filter")),
  annotate: open("Annotate", () => import("../work/Annotate")),
  adjudicate: open("Adjudicate", () => import("../work/Adjudicate")),
  audit: open("Audit", () => import("../work/Audit")),
  answers: open("My answers", () => import("../work/Answers")),
  guidelines: open("Guidelines", () => import("../work/Guidelines")),
  practice: open("Practice", () => import("../quality/Practice")),
  scripts: admin("Scripts", () => import("../scripts/Scripts")),
  "scripts/:id": admin("Script", () => import("../scripts/Script")),
  templates: admin("Templates", () => import("../screening/Templates")),
  schema: admin("Schema", () => import("../schema/Schema")),
  sentences: admin("Sentences", () => import("../browse/Sentences")),
  "sentences/:id": admin("Sentence", () => import("../browse/History")),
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

/** The navigation, by group. */
export const MENU: [string, string[]][] = [
  ["", ["", "attention"]],
  [
    "Label",
    ["work", "filter", "annotate", "adjudicate", "audit", "answers", "guidelines", "practice"],
  ],
  ["Corpus", ["scripts", "templates", "sentences", "films"]],
  ["Results", ["quality", "models", "datasets"]],
  ["Project", ["schema", "people", "settings", "log"]],
];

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
