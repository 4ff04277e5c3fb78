import { ApiError, api, reasonOf } from "../shared/api";
import { Store, useStore } from "../shared/store";
import type { PageProps, SceneEvent } from "../shared/types";
import { Shelf } from "./storage";
import type { Assignment, Verdict } from "./types";

export interface Body {
  events?: SceneEvent[];
  verdict?: Verdict;
  seconds?: number;
  note?: string;
  comment?: string;
  schema_version?: number;
}

export interface Entry {
  /** Sent along, so that the server knows a retry from a correction. */
  key: string;
  order: number;
  action: "submit" | "skip" | "flag";
  assignment: Assignment;
  body: Body;
  /** Why the server will not take it. Until then it is tried again and again. */
  refusal?: { status: number; reason: string };
}

const RETRY_MS = 2000;
const PATIENCE = 5;

/** Answers wait here, in order and across reloads, until the server has them. */
export class Outbox {
  readonly entries: Store<Entry[]>;
  /** Why nothing is getting through, or "". */
  readonly trouble = new Store("");
  private sending?: Promise<void>;
  private timer?: number;
  private serverErrors = 0;

  constructor(private shelf: Shelf<Entry>) {
    this.entries = new Store(shelf.all().sort((a, b) => a.order - b.order));
    addEventListener("online", () => this.send());
    this.send();
  }

  get waiting(): Entry[] {
    return this.entries.value.filter((entry) => !entry.refusal);
  }

  add(action: Entry["action"], assignment: Assignment, body: Body = {}): void {
    const key = crypto.getRandomValues(new Uint32Array(3)).join("-");
    const order = Math.max(Date.now(), (this.entries.value.at(-1)?.order ?? 0) + 1);
    for (const old of this.entries.value) {
      const isReplaced = old.assignment.id === assignment.id && old.action === action;
      if (old.refusal && isReplaced) this.discard(old);
    }
    this.put({ key, order, action, assignment, body });
    this.send();
  }

  retry(entry: Entry): void {
    this.put({ ...entry, refusal: undefined });
    this.send();
  }

  discard({ key }: Entry): void {
    this.shelf.remove(key);
    this.entries.set(this.entries.value.filter((entry) => entry.key !== key));
  }

  /** Resolves once all is sent, or sending has stalled and will be tried again. */
  send(): Promise<void> {
    clearTimeout(this.timer);
    this.sending ??= this.sendAll().finally(() => {
      this.sending = undefined;
      if (this.waiting.length)
        this.timer = setTimeout(() => this.send(), this.trouble.value ? RETRY_MS : 0);
    });
    return this.sending;
  }

  private put(entry: Entry): void {
    this.shelf.set(entry.key, entry);
    const others = this.entries.value.filter(({ key }) => key !== entry.key);
    this.entries.set([...others, entry].sort((a, b) => a.order - b.order));
  }

  private async sendAll(): Promise<void> {
    for (let [entry] = this.waiting; entry; [entry] = this.waiting) {
      try {
        const url = `/api/assignments/${entry.assignment.id}/${entry.action}`;
        await api.post(url, { ...entry.body, key: entry.key });
        this.discard(entry);
      } catch (error) {
        const status = error instanceof ApiError ? error.status : 0;
        if (this.mayPass(status)) return this.trouble.set(reasonOf(error));
        if (entry.action === "skip") this.discard(entry);
        else this.put({ ...entry, refusal: { status, reason: reasonOf(error) } });
      }
      this.serverErrors = 0;
      if (this.trouble.value) this.trouble.set("");
    }
  }

  /** One answer that always breaks the server must not hold up those behind it. */
  private mayPass(status: number): boolean {
    if (status === 500) return ++this.serverErrors < PATIENCE;
    return status > 500 || [0, 401, 408, 429].includes(status);
  }
}

const outboxes = new Map<string, Outbox>();

/** The outbox outlives the page, so it goes on sending while the person looks elsewhere. */
export function outboxOf(page: PageProps): Outbox {
  const shelf = new Shelf<Entry>(page, "outbox");
  const outbox = outboxes.get(shelf.prefix) ?? new Outbox(shelf);
  outboxes.set(shelf.prefix, outbox);
  return outbox;
}

export function useOutbox(page: PageProps) {
  const outbox = outboxOf(page);
  return { outbox, entries: useStore(outbox.entries), trouble: useStore(outbox.trouble) };
}

/** The assignment as it will be once this answer is in. */
export const answered = ({ assignment, body }: Entry): Assignment => ({
  ...assignment,
  draft: null,
  answer: { events: body.events ?? [], verdict: body.verdict ?? "" },
  correctable: true,
});
