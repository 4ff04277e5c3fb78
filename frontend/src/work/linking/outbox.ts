// A person's links in the browser. They lie in local storage, which all tabs share, until the
// server has them or the person has seen why it refused them.
import { ApiError, apiOf, reasonOf, retriedApi } from "../../shared/api";
import type { LinkReceiptJson, LinkSceneJson } from "../../shared/api-types";
import { Store } from "../../shared/store";
import { LocalStore, type Owner, prefixOf } from "../storage";
import { linkedSentences, type Picks } from "./choices";

interface Answer {
  action: "confirm" | "skip";
  picks: Picks;
  seconds: number;
  at: number;
  /** This write's key comes last, after those of earlier ones whose replies may have been lost. */
  keys: string[];
  isSent: boolean;
  /** `revision` is that of a newer answer from another computer. */
  refusal?: { reason: string; revision?: number };
}

export interface Entry {
  scene: LinkSceneJson;
  /** Changes that the person has not confirmed yet. */
  draft?: Picks;
  answer?: Answer;
}

const KEPT = 10; // answers that the server has, for going back without a connection
const RETRY_MS = 2000;

const isWaiting = ({ answer }: Entry) => Boolean(answer && !answer.isSent && !answer.refusal);
const isPassing = (error: unknown) =>
  error instanceof ApiError && ([0, 401, 408, 429].includes(error.status) || error.status >= 500);

export class Outbox {
  private static all = new Map<string, Outbox>();
  /** Counts changes, from any tab. */
  readonly changes = new Store(0);
  /** Why answers are not getting through, or "". */
  trouble = "";
  private readonly store: LocalStore<Entry>;
  private readonly url: string;
  private sending?: Promise<void>;

  /** It outlives the page, so that answers go through while the person works elsewhere. */
  static of(owner: Owner): Outbox {
    const outbox = Outbox.all.get(prefixOf(owner)) ?? new Outbox(owner);
    Outbox.all.set(prefixOf(owner), outbox);
    return outbox;
  }

  private constructor(owner: Owner) {
    this.store = new LocalStore(owner, "links");
    this.url = `${apiOf(owner.project)}/links`;
    addEventListener("storage", ({ key }) => key?.includes("/links/") && this.announce());
    addEventListener("beforeunload", (event) => {
      if (!this.store.isDurable && this.entries().some((e) => e.draft || isWaiting(e))) {
        event.preventDefault();
      }
    });
    setInterval(() => this.send(), RETRY_MS);
    this.send();
  }

  get = (id: number): Entry | undefined => this.store.get(String(id));
  entries = (): Entry[] => this.store.all().sort((a, b) => a.scene.id - b.scene.id);
  waiting = (): Entry[] => this.entries().filter(isWaiting);

  /** Those with an answer, newest first. */
  answered(): Entry[] {
    const at = ({ answer }: Entry) => answer?.at ?? 0;
    return this.entries()
      .filter(({ answer }) => answer && !answer.refusal)
      .sort((a, b) => at(b) - at(a));
  }

  /** Keep a change to a scene. With no picks, drop the changes. */
  draft(scene: LinkSceneJson, draft?: Picks): void {
    this.put({ scene, ...this.get(scene.id), draft });
  }

  /** Resolves once the server has replied, or has proved out of reach. */
  answer(scene: LinkSceneJson, action: Answer["action"], picks: Picks, seconds: number) {
    const entry = this.get(scene.id) ?? { scene };
    const earlier = entry.answer?.isSent ? [] : (entry.answer?.keys ?? []);
    const keys = [...earlier, crypto.getRandomValues(new Uint32Array(3)).join("-")];
    const answer = { action, picks, seconds, keys, at: Date.now(), isSent: false };
    this.put({ scene: entry.scene, answer });
    return this.send();
  }

  /** Take the server's word for a scene, unless this browser holds work that it lacks. */
  refresh(scene: LinkSceneJson): void {
    const entry = this.get(scene.id);
    if (entry?.answer?.isSent && !entry.draft && scene.revision >= entry.scene.revision) {
      this.put({ scene, answer: { ...entry.answer, picks: {} } });
    }
  }

  /** Bring a refused answer back as changes, which replace the newer answer once confirmed. */
  reopen({ scene, answer }: Entry): void {
    const revision = answer?.refusal?.revision ?? scene.revision;
    this.put({ scene: { ...scene, revision }, draft: answer?.picks ?? {} });
  }

  forget({ scene }: Entry): void {
    this.put({ scene });
  }

  private send(): Promise<void> {
    this.sending ??= this.sendAll().finally(() => {
      this.sending = undefined;
    });
    return this.sending;
  }

  private async sendAll(): Promise<void> {
    try {
      for (let [next] = this.waiting(); next; [next] = this.waiting()) await this.post(next);
      if (this.trouble) this.announce("");
    } catch (error) {
      this.announce(reasonOf(error));
    }
  }

  /** Throws where trying again later may help. */
  private async post({ scene, answer }: Entry): Promise<void> {
    const { action, picks, seconds, keys } = answer as Answer;
    const { id, revision, schema_version } = scene;
    const key = keys.at(-1);
    const links = { sentences: linkedSentences(scene, picks), schema_version, seconds };
    const body = { revision, key, ...(action === "confirm" && links) };
    try {
      const receipt = await retriedApi.post<LinkReceiptJson>(`${this.url}/${id}/${action}`, body);
      this.settle(id, key, { isSent: true, refusal: undefined }, receipt.revision);
    } catch (error) {
      if (isPassing(error)) throw error;
      const newer = (error as ApiError).body?.current as LinkSceneJson | undefined;
      const isOwn = newer && this.get(id)?.answer?.keys.includes(newer.last_key);
      if (isOwn) this.settle(id, key, {}, newer.revision);
      else
        this.settle(id, key, { refusal: { reason: reasonOf(error), revision: newer?.revision } });
    }
    const sent = this.answered().filter((entry) => entry.answer?.isSent && !entry.draft);
    for (const entry of sent.slice(KEPT)) this.forget(entry);
  }

  /** Note the reply to the write `key`. The person may have answered again meanwhile. */
  private settle(id: number, key: string | undefined, outcome: Partial<Answer>, revision = 0) {
    const entry = this.get(id);
    if (!entry?.answer) return;
    const scene = { ...entry.scene, revision: Math.max(revision, entry.scene.revision) };
    const isLatest = entry.answer.keys.at(-1) === key;
    this.put({ ...entry, scene, answer: { ...entry.answer, ...(isLatest && outcome) } });
  }

  private put(entry: Entry): void {
    if (entry.draft || entry.answer) this.store.set(String(entry.scene.id), entry);
    else this.store.remove(String(entry.scene.id));
    this.announce();
  }

  private announce(trouble = this.trouble): void {
    this.trouble = trouble;
    this.changes.set(this.changes.value + 1);
  }
}
