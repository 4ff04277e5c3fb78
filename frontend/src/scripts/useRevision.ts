import { useState } from "preact/hooks";
import { isStale } from "../shared/api";

/** Writes on the revision that a form opened. Once told of a newer one, it may save over that. */
export function useRevision(opened: string | undefined) {
  const [revision, setRevision] = useState(opened);
  return async (request: (revision: string | undefined) => Promise<unknown>) => {
    try {
      await request(revision);
    } catch (error) {
      if (isStale(error)) {
        const theirs = Object.values(error.body.current as Record<string, string>).filter(Boolean);
        setRevision(error.body.revision as string);
        error.message += ` They saved “${theirs.join(" · ")}”. Save again to replace that.`;
      }
      throw error;
    }
  };
}
