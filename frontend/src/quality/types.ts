import type { Estimate } from "../charts/Range";

export interface Measure {
  f1: Estimate | null;
  shared: number;
  total: number;
}

export interface Agreement {
  pairs: number;
  same: number;
  measures: Record<string, Measure | undefined>;
  has_event: Estimate | null;
}

export interface Person {
  id: number;
  name: string;
  role: string;
  active: boolean;
  answers: Record<"filter" | "annotate" | "adjudicate" | "audit", number>;
  seconds: number | null;
  agreement: Estimate | null;
  compared: number;
  overruled: number;
  recent: number;
  hasty: number;
  warnings: string[];
}

export interface Standing {
  answered: number;
  needed: number;
  score: number | null;
  must_practise: boolean;
}
