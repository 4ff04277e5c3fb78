import type { Job } from "../shared/types";

export interface Score {
  precision: number;
  recall: number;
  f1: number;
  gold: number;
}

export type Scores = Record<string, Score>;

export interface Model {
  version: number;
  live: boolean;
  live_at: string | null;
  created_at: string;
  automatic: boolean;
  has_weights: boolean;
  started_from: number | null;
  labels: number;
  hours: number;
  held_out_scenes: boolean;
  dev_sentences: number;
  scores: Scores;
  contest: { version: number; sentences: number; own: number; theirs: number } | null;
  model: string;
  encoder: string;
  device: string;
  seconds: number;
  notes: string[];
}

export interface Confusion {
  part: "type" | "role";
  wanted: string | null;
  found: string | null;
  count: number;
}

export interface ModelDetails extends Model {
  test_scores: Scores | null;
  breakdown: { triggers: Scores; arguments: Scores; roles: Scores; confusions: Confusion[] };
}

export interface Choices {
  retrain_every: number;
  model: string;
  encoder: string;
  bring_in: boolean;
  replace_imported: boolean;
}

export interface Learning {
  latest: Model | null;
  live_version: number | null;
  retrain: Job | null;
  preannotation: Job | null;
  cannot_retrain: string;
  new_labels: number;
  choices: Choices;
  encoders: string[];
}

interface Pace {
  answers: number;
  seconds: number | null;
}

export interface History {
  models: Model[];
  payoff: { gain_per_doubling: number | null; stopped_paying: boolean };
  suggestions: {
    by_version: { version: number | null; shown: number; unchanged: number }[];
    assisted: Pace;
    unassisted: Pace;
    same_sentences: boolean;
  };
}
