import type { SceneEvent, Span } from "../shared/types";

export type Queue = "filter" | "annotate" | "adjudicate" | "audit";
export type Verdict = "keep" | "no_event" | "unusable";

export const VERDICTS: Record<Verdict, string> = {
  keep: "Keep",
  no_event: "No event",
  unusable: "Unusable",
};

export interface Assignment {
  id: number;
  queue: Queue;
  schema_version: number;
  sentence: {
    id: number;
    text: string;
    words: [number, number][];
    matches: (Span & { type: string })[];
    film: string;
    heading: string;
    before: string[];
    after: string[];
  };
  suggestion: SceneEvent[] | null;
  near_misses: SceneEvent[];
  draft: SceneEvent[] | null;
  answers: [SceneEvent[], SceneEvent[]] | null;
  label: SceneEvent[] | null;
  reason: string;
  answer: { events: SceneEvent[]; verdict: Verdict | "" } | null;
  correctable: boolean;
}

export type Queues = Record<Queue, { available: boolean; pending: number }> & {
  answered_today: number;
  must_practise: boolean;
};
