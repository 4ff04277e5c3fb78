// Short names for the server's types that most pages use. Offsets count code points, end exclusive.
import type { MeJson, ProjectJson } from "./api-types";

export type {
  ArgumentJson as Argument,
  EventJson as SceneEvent, // the DOM has taken the name Event
  JobJson as Job,
  KeyAndColour,
  MeJson as Me,
  ProjectJson as Project,
  Role as ProjectRole,
  SchemaJson as Schema,
  SpanJson as Span,
} from "./api-types";

/** What a page outside any project is given. */
export interface HomeProps {
  me: MeJson;
  reloadMe: () => Promise<void>;
}

/** What a page under /p/:slug is given. `id` is the route's :id, or "". */
export interface PageProps extends HomeProps {
  project: ProjectJson;
  reloadProject: () => Promise<void>;
  id: string;
}
