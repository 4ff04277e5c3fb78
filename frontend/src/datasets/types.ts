import type { SceneEvent } from "../shared/types";

export interface Overview {
  accepted: number;
  import_formats: Record<string, string>;
  export_formats: Record<string, string>;
}

export interface Loss {
  what: string;
  count: number;
  examples: string[];
}

export const EFFECTS = {
  accepted: "accepted",
  suggested: "with a suggestion",
  unlabelled: "without labels, to annotate",
  replaced: "replacing an imported label",
  unchanged: "already here",
  refused: "not used",
};

export interface Outcome extends Record<keyof typeof EFFECTS, number> {
  formats: string[];
  sentences: number;
  splits: Record<string, number>;
  new_films: number;
  events: Record<string, number>;
  problems: string[];
  problem_count: number;
  losses: Loss[];
  overlaps: Loss[];
  samples?: { id: string; text: string; events: SceneEvent[] }[];
}

export interface Release {
  name: string;
  text: boolean;
  answers: boolean;
  counts: Record<string, Record<"films" | "sentences" | "events" | "arguments", number>>;
  sha256: string;
  size: number;
  created_at: string;
}

export interface Comparison {
  sentences: Record<string, number>;
  events: { type: string; before: number; after: number }[];
  schema: { added: string[]; removed: string[] };
  examples: { id: string; text: string; before: SceneEvent[]; after: SceneEvent[] }[];
}
