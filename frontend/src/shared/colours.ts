import type { Project } from "./types";

export type Looks = Pick<Project, "schema" | "looks">;

/** Mid tones that show on light and dark alike. They tint and underline, and never colour text. */
export const PALETTE = [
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

export const paletteColour = (index: number): string =>
  PALETTE[Math.max(index, 0) % PALETTE.length] as string;

export function typeColour(project: Looks, type: string): string {
  const index = Object.keys(project.schema.event_types).indexOf(type);
  return project.looks.types?.[type]?.colour || paletteColour(index);
}

/** A role has the colour of its event's type, unless an admin gave it one. */
export function roleColour(project: Looks, role: string, type: string): string {
  return project.looks.roles?.[role]?.colour || typeColour(project, type);
}
