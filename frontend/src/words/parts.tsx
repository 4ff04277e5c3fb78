import "./words.css";
import { useEffect } from "preact/hooks";
import { type Query, queryString } from "../shared/api";
import type { ReadingJson } from "../shared/api-types";
import { number } from "../shared/format";
import type { Load } from "../shared/hooks";
import { TypeBadge } from "../shared/Marked";
import type { Project } from "../shared/types";

type Reading = Pick<ReadingJson, "type" | "role">;

export const wordsPath = (project: Project, query: Query) =>
  `/p/${project.slug}/words${queryString(query)}`;

export const editPath = (project: Project, sentence: number) =>
  `/p/${project.slug}/corrections/${sentence}`;

/** The search that finds the uses with this reading. */
export const narrowedTo = ({ type, role }: Reading): Query =>
  type ? { marked: role ? "filler" : "trigger", type, role } : { marked: "not" };

export function ReadingName({ project, type, role }: Reading & { project: Project }) {
  if (!type) return <span class="muted">Not marked</span>;
  return (
    <span>
      {role && `${role} in `}
      <TypeBadge project={project} type={type} />
    </span>
  );
}

export function ReadingChip(props: {
  project: Project;
  reading: ReadingJson;
  href: string;
  current?: boolean;
}) {
  const { project, reading, href } = props;
  return (
    <a class="words-chip" href={href} aria-current={props.current || undefined}>
      <ReadingName project={project} {...reading} />{" "}
      <span class="num">{number(reading.count)}</span>
    </a>
  );
}

/** Each request brings the index further, so ask again for as long as it is behind. */
export function useCatchingUp(load: Load<unknown>, behind: boolean) {
  useEffect(() => {
    const timer = behind ? setTimeout(load.reload, 600) : 0;
    return () => clearTimeout(timer);
  }, [load.data]);
}
