/** The calls that the workbench makes, and how to read their refusals. */

import type { api } from "../../shared/api";
import type { AssignmentRefusalJson } from "../../shared/api-types";
import type { Assignment } from "../types";

export type Api = Pick<typeof api, "get" | "post" | "put">;

/** A failed call. The status is 0 when the server could not be reached. */
export interface Failure {
  status: number;
  message: string;
  body?: Partial<AssignmentRefusalJson> | null;
}

export const urlOf = ({ id }: Pick<Assignment, "id">): string => `/api/assignments/${id}`;

/** Whether the same call may go through later. */
export const isTemporary = ({ status = 0 }: Failure): boolean =>
  status >= 500 || [0, 401, 408, 429].includes(status);

/** The assignment as the server has it, or undefined if it is no longer this person's to see. */
export async function fetchAssignment(api: Api, { id }: Pick<Assignment, "id">) {
  try {
    return await api.get<Assignment>(urlOf({ id }));
  } catch (error) {
    if (isTemporary(error as Failure)) throw error;
    return undefined;
  }
}
