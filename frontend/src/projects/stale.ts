import { ApiError } from "../shared/api";

/** Whether a write was refused because someone else had changed the same thing. */
export const isStale = (error: unknown): boolean =>
  error instanceof ApiError && (error.body as { code?: string } | null)?.code === "stale";
