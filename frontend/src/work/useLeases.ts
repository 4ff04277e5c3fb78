import { useLayoutEffect, useState } from "preact/hooks";
import { retriedApi } from "../shared/api";
import type { PageProps } from "../shared/types";
import { LocalStore } from "./storage";
import { Leases } from "./store/leases";
import { randomKey } from "./store/records";
import type { Queue } from "./types";
import { useWorkbench } from "./useWorkbench";

const ASK_AGAIN_MS = 4000;
const RENEW_MS = 45_000;

// A page that opens must not take leases that the page before it is still handing back.
let releasing: Promise<unknown> = Promise.resolve();

/** Hold sentences of a queue while the page is open, and hand back the unused ones afterwards. */
export function useLeases(page: PageProps, queue: Queue, ahead: number): Leases {
  const { bench, sender, flush } = useWorkbench(page);
  const [leases] = useState(() => new Leases(bench, sender, retriedApi, queue, ahead));

  useLayoutEffect(() => {
    const tab = presence(page, queue, bench.project.lease_minutes);
    let [busy, again, open, askedAt] = [false, false, true, 0];
    async function refill() {
      again = true;
      if (busy) return;
      busy = true;
      await releasing;
      if (!leases.isLoaded) await flush();
      while (again && open) {
        again = false;
        askedAt = Date.now();
        tab.arrive();
        await leases.hold();
      }
      busy = false;
      if (!open) leave();
    }
    function leave() {
      if (tab.leave() && !bench.waiting().length) releasing = leases.release();
    }
    refill();

    let waiting = bench.waiting().length;
    const unsubscribe = bench.changed.subscribe(() => {
      const before = waiting;
      waiting = bench.waiting().length;
      if (waiting < before && !document.hidden) refill();
    });
    const timer = setInterval(() => {
      const mayChange = leases.error ? leases.error.status !== 403 : !bench.open(queue).length;
      if (mayChange && !document.hidden) refill();
    }, ASK_AGAIN_MS);
    // Only someone at work renews leases: a tab left open must not keep sentences from others.
    const renew = () => Date.now() - askedAt > RENEW_MS && refill();
    const listening = new AbortController();
    const { signal } = listening;
    addEventListener("keydown", renew, { signal });
    addEventListener("pointermove", renew, { signal });
    // Someone who comes back may have gone on at another computer.
    addEventListener("focus", refill, { signal });
    addEventListener("pagehide", leave, { signal });

    return () => {
      open = false;
      unsubscribe();
      clearInterval(timer);
      listening.abort();
      if (!busy) leave();
    };
  }, []);

  return leases;
}

/** Which tabs show a queue. One that crashed stops counting when its leases would have ended. */
function presence(page: PageProps, queue: Queue, leaseMinutes: number) {
  const tabs = new LocalStore<number>(page, `tab/${queue}`);
  const own = randomKey();
  return {
    arrive: () => tabs.set(own, Date.now()),
    /** Gives whether this was the last tab. */
    leave(): boolean {
      const oldest = Date.now() - leaseMinutes * 60_000;
      for (const key of tabs.keys()) {
        if (key === own || (tabs.get(key) ?? 0) < oldest) tabs.remove(key);
      }
      return !tabs.keys().length;
    },
  };
}
