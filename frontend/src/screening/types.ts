import type { Span } from "../shared/types";

export interface Template {
  id: number;
  type: string;
  pattern: string;
  /** Null until the template has been screened as it now stands. */
  figures: Figures | null;
}

export interface Figures {
  hits: number;
  alone: number;
  kept: number;
  discarded: number;
  accepted: number;
  right: number;
  precision: number | null;
}

export interface Recall {
  estimate: number | null;
  low: number | null;
  high: number | null;
  caught: number;
  missed: number;
}

export interface Proposal {
  type: string;
  pattern: string;
  triggers: number;
  hits: number;
}

export interface Report {
  at: string;
  sentences: number;
  matched: number;
  sample: number;
  recall: Recall;
  types: Record<string, Recall>;
  proposals: number;
}

export interface Overview {
  templates: Template[];
  report: Report | null;
  stale: boolean;
  job: number | null;
}

export interface Found {
  searched: number;
  hits: number;
  new: number;
  excepted: number;
  sentences: Example[];
  left_out: Example[];
  /** Null once every sentence has been searched. */
  next: number | null;
}

export interface Example {
  id: number;
  text: string;
  film: string;
  spans: Span[];
  new: boolean;
}

/** What the editor opens with. A new template has no id. */
export type Draft = Pick<Template, "type" | "pattern"> & { id?: number };
