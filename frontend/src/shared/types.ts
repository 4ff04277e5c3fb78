export type ProjectRole = "annotator" | "adjudicator" | "admin";

export interface Me {
  id: number;
  name: string;
  is_superuser: boolean;
  can_create_projects: boolean;
  demo_people: string[];
  projects: { slug: string; name: string; role: ProjectRole }[];
}

export interface Schema {
  concepts: string[];
  roles: Record<string, string>;
  event_types: Record<string, string[]>;
}

export interface Look {
  key?: string;
  colour?: string;
}

export interface Project {
  slug: string;
  name: string;
  role: ProjectRole;
  schema: Schema;
  schema_version: number;
  looks: { types?: Record<string, Look>; roles?: Record<string, Look> };
  guidelines: string;
  language: string;
  filter_hits: boolean;
  annotations_per_sentence: number;
  reserve_adjudication: boolean;
  include_dialogue: boolean;
  both_see_suggestions: boolean;
  lease_minutes: number;
  sample_share: number;
  audit_share: number;
}

/** Offsets count code points, end exclusive. */
export interface Span {
  start: number;
  end: number;
  text?: string;
}

export interface Argument extends Span {
  role: string;
  confidence?: number;
}

/** An event in the native form. The DOM has taken the plain name. */
export interface SceneEvent {
  type: string;
  trigger: Span;
  arguments: Argument[];
  confidence?: number;
}

export interface Job {
  id: number | string;
  kind: string;
  state: "queued" | "running" | "done" | "failed" | "cancelled";
  progress: number;
  message: string;
  error: string;
  result: unknown;
  no_worker: boolean;
}

/** What a page outside any project is given. */
export interface HomeProps {
  me: Me;
  reloadMe: () => Promise<void>;
}

/** What a page under /p/:slug is given. `id` is the route's :id, or "". */
export interface PageProps extends HomeProps {
  project: Project;
  reloadProject: () => Promise<void>;
  id: string;
}
