import type { Project } from "./types";

export type Looks = Pick<Project, "schema" | "looks">;

/** Mid tones that show on light and dark alike. They tint and underline, and never colour text. */
const PALETTE = [
  "#e5484d",
  "#f07b22",
  "#8b8d98",
  "#d9a400",
  "#8e4ec6",
  "#ad7f58",
  "#2f86f0",
  "#12a594",
  "#5b5bd6",
  "#e25ba8",
  "#5ba83a",
  "#1fa9d1",
];

const paletteColour = (index: number): string =>
  PALETTE[Math.max(index, 0) % PALETTE.length] as string;

export function typeColour(project: Looks, type: string): string {
  const index = Object.keys(project.schema.event_types).indexOf(type);
  return project.looks.types?.[type]?.colour || paletteColour(index);
}

/** A type with more roles than this has crowded sentences, in which roles lie inside each other. */
const FEW_ROLES = 6;

/** The colour that an admin gave the role; else its type's, or its own if the type has many. */
export function roleColour(project: Looks, role: string, type: string): string {
  const roles = project.schema.event_types[type] ?? [];
  const usual =
    roles.length > FEW_ROLES ? paletteColour(roles.indexOf(role)) : typeColour(project, type);
  return project.looks.roles?.[role]?.colour || usual;
}
