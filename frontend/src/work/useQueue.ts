import { useLayoutEffect, useRef, useState } from "preact/hooks";
import { type ApiError, api } from "../shared/api";
import type { PageProps } from "../shared/types";
import { draftsOf } from "./drafts";
import { type Body, outboxOf } from "./outbox";
import type { Assignment, Queue } from "./types";

const MAX_HELD = 50;
const ASK_AGAIN_MS = 4000;
const RENEW_MS = 45_000;

// A page that opens must not take leases that the page before it is still handing back.
let handingBack: Promise<unknown> = Promise.resolve();

export interface Held {
  /** Unanswered, in the order to show them. Undefined until the server has been heard. */
  items: Assignment[] | undefined;
  /** The server had nothing more when last asked. */
  drained: boolean;
  error?: ApiError;
  /** Put an answer or a skip in the outbox, and go on at once. */
  finish: (assignment: Assignment, action: "submit" | "skip", body?: Body) => void;
}

/** Hold `ahead` assignments, so that the next is already here when one is answered. */
export function useQueue(page: PageProps, queue: Queue, ahead: number): Held {
  const outbox = outboxOf(page);
  const [, redraw] = useState({});
  const own = useRef({
    items: undefined as Assignment[] | undefined,
    drained: false,
    error: undefined as ApiError | undefined,
    finished: new Set<number>(),
    page,
  }).current;
  own.page = page;

  const unsent = () => {
    const here = outbox.entries.value.filter(
      (e) => e.assignment.queue === queue && e.action !== "flag",
    );
    return new Set(here.map((entry) => entry.assignment.id));
  };

  async function hold() {
    await handingBack;
    // Answers that finish from now on may still be open in the server's reply.
    own.finished = unsent();
    const count = Math.min(ahead + own.finished.size, MAX_HELD);
    const url = `/api/projects/${page.project.slug}/queues/${queue}/hold`;
    const held = await api.post<Assignment[]>(url, { count });
    if (held.some((each) => each.schema_version !== own.page.project.schema_version)) {
      await own.page.reloadProject();
    }
    own.drained = held.length < count;
    own.items = inOrder(
      own.items,
      held.filter(({ id }) => !own.finished.has(id)),
      page,
    );
  }

  useLayoutEffect(() => {
    let [busy, again, open, askedAt] = [false, false, true, 0];
    async function refill() {
      again = true;
      if (busy) return;
      busy = true;
      while (again && open) {
        again = false;
        askedAt = Date.now();
        own.error = await hold().then(
          () => undefined,
          (error) => error,
        );
        redraw({});
      }
      busy = false;
      if (!open) handBackAhead();
    }
    refill();

    let waiting = outbox.waiting.length;
    const unsubscribe = outbox.entries.subscribe(() => {
      if (outbox.waiting.length < waiting) refill();
      waiting = outbox.waiting.length;
    });
    // Only someone at the desk renews leases: a tab left open must not keep work from others.
    const renew = () => Date.now() - askedAt > RENEW_MS && refill();
    addEventListener("keydown", renew);
    addEventListener("pointermove", renew);
    const handBackAhead = () => handBack(own.items?.slice(1));
    addEventListener("pagehide", handBackAhead);
    const timer = setInterval(() => {
      const mayChange = own.error ? own.error.status !== 403 : !own.items?.length;
      if (mayChange && !document.hidden) refill();
    }, ASK_AGAIN_MS);

    return () => {
      open = false;
      unsubscribe();
      clearInterval(timer);
      removeEventListener("keydown", renew);
      removeEventListener("pointermove", renew);
      removeEventListener("pagehide", handBackAhead);
      if (!busy) handBackAhead();
    };
  }, []);

  function finish(assignment: Assignment, action: "submit" | "skip", body?: Body) {
    own.finished.add(assignment.id);
    own.items = own.items?.filter(({ id }) => id !== assignment.id);
    outbox.add(action, assignment, body);
    redraw({});
  }

  return { items: own.items, drained: own.drained, error: own.error, finish };
}

/** The sentence on screen stays there, even if its lease is gone. At first, a begun one leads. */
function inOrder(old: Assignment[] | undefined, held: Assignment[], page: PageProps): Assignment[] {
  const rank = ({ id, draft }: Assignment) => {
    if (!old) return draftsOf(page).get(id) || draft ? 0 : 1;
    const index = old.findIndex((each) => each.id === id);
    return index < 0 ? old.length : index;
  };
  const shown = old?.[0];
  const lost = shown && !held.some(({ id }) => id === shown.id) ? [shown] : [];
  return [...lost, ...held.toSorted((a, b) => rank(a) - rank(b))];
}

function handBack(assignments: Assignment[] = []): void {
  const release = ({ id }: Assignment) => api.post(`/api/assignments/${id}/release`);
  handingBack = Promise.allSettled(assignments.map(release));
}
