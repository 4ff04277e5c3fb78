import type { AssignmentJson, SubmitRequest } from "../shared/api-types";

export type { Queue, QueuesJson as Queues } from "../shared/api-types";
export type Assignment = AssignmentJson;
export type Verdict = NonNullable<SubmitRequest["verdict"]>;

export const VERDICTS: Record<Verdict, string> = {
  keep: "Keep",
  no_event: "No event",
  unusable: "Unusable",
};
