export const SPLITS = ["train", "dev", "test"] as const;

export const KINDS = [
  "heading",
  "action",
  "cue",
  "parenthetical",
  "dialogue",
  "transition",
  "other",
] as const;

export type Kind = (typeof KINDS)[number];

export interface Film {
  id: number;
  document: string;
  title: string;
  genre: string;
  split: (typeof SPLITS)[number];
}

/** One imported file. A file of sentences may span many films, and has none of its own. */
export interface Script {
  id: number;
  name: string;
  film: Film | null;
  archived: boolean;
  created_at: string;
  scenes: number;
  sentences: number;
}

export interface Scene {
  number: number;
  heading: string;
  place: string;
  time_of_day: string;
  page: number;
}

export interface WholeScript extends Script {
  kinds: Partial<Record<Kind, number>>;
  outline: Scene[];
  pages: number;
}

export interface Paragraph {
  id: number;
  kind: Kind;
  scene: number;
  text: string;
  sentences: { start: number; end: number; labelled: boolean; repeat: boolean }[];
}

export interface Report {
  name: string;
  outcome: "imported" | "repeated" | "titles" | "skipped" | "refused";
  message: string;
  script: number | null;
}
