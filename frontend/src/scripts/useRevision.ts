import { useState } from "preact/hooks";
import { isStale } from "../shared/api";

/** The revision that a small form builds on. Once told of a newer one, it may save over that. */
export function useRevision(opened: string | undefined) {
  const [revision, setRevision] = useState(opened);
  const [newer, setNewer] = useState("");
  async function write(request: (revision: string | undefined) => Promise<unknown>) {
    setNewer("");
    try {
      await request(revision);
    } catch (error) {
      if (isStale(error)) {
        const theirs = Object.values(error.body.current as Record<string, string>).filter(Boolean);
        setRevision(error.body.revision as string);
        setNewer(` They saved “${theirs.join(" · ")}”. Save again to replace that.`);
      }
      throw error;
    }
  }
  return { write, newer };
}
