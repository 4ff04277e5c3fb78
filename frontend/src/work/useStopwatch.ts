import { useState } from "preact/hooks";

const LONGEST_PAUSE_MS = 60_000;

/** Gives the seconds since the last reading, or the first drawing. A break counts as one minute. */
export function useStopwatch(): () => number {
  const [lap] = useState(() => {
    let last = performance.now();
    return () => {
      const before = last;
      last = performance.now();
      return Math.round(Math.min(last - before, LONGEST_PAUSE_MS)) / 1000;
    };
  });
  return lap;
}
