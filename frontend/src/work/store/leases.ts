import type { Assignment, Queue } from "../types";
import { type Item, idOf } from "./records";
import type { Sender } from "./sender";
import { type Api, type Failure, isTemporary, urlOf } from "./server";
import type { Workbench } from "./workbench";

const MAX_HELD = 50;

/** Keeps `ahead` sentences of one queue leased, so that the next is here when one is answered. */
export class Leases {
  /** The server has been asked, so the workbench's sentences are fit to show. */
  isLoaded = false;
  /** The server had nothing more when last asked. */
  isDrained = false;
  error?: Failure;

  constructor(
    private bench: Workbench,
    private sender: Sender,
    private api: Api,
    private queue: Queue,
    private ahead: number,
  ) {}

  /** Renew the leases, top them up, and find out what became of any that the server left out. */
  async hold(): Promise<void> {
    try {
      if (!this.isLoaded) await this.sender.sendAll();
      await this.topUp();
      this.error = undefined;
    } catch (error) {
      this.error = error as Failure;
      if (this.error.status === 403) {
        for (const item of this.bench.open(this.queue)) if (!item.edit) this.bench.forget(item.id);
      }
    }
    this.isLoaded = true;
    this.bench.changed.set(undefined);
  }

  /** Hand back the sentences held ahead. The one on screen and those with marks are kept. */
  async release(): Promise<void> {
    const ahead = this.bench.open(this.queue).slice(1);
    const unused = ahead.filter(({ edit, assignment }) => !edit && !assignment.draft);
    for (const { id } of unused) this.bench.forget(id);
    await Promise.allSettled(
      unused.map(({ assignment }) =>
        this.api.post(`${urlOf(assignment)}/release`, { ahead: true }, { keepalive: true }),
      ),
    );
  }

  private async topUp(): Promise<void> {
    const { bench, queue } = this;
    const before = bench.open(queue);
    // The server still counts a sentence as open while its answer is on the way.
    const answered = bench.waiting().filter(({ assignment }) => assignment.queue === queue);
    const count = Math.min(this.ahead + answered.length, MAX_HELD);
    const url = `/api/projects/${bench.project.slug}/queues/${queue}/hold`;
    const held = await this.sender.learn(() => this.api.post<Assignment[]>(url, { count }));
    this.isDrained = held.length < count;

    const ids = held.map(idOf);
    for (const { id, remote } of before.filter((item) => !ids.includes(item.id))) {
      const item = bench.item(id);
      if (item?.status !== "open" || item.remote !== remote) continue;
      const isOnScreen = this.isLoaded && bench.open(queue)[0]?.id === id;
      if (isOnScreen || item.edit || item.assignment.draft) await this.resume(item);
      else bench.forget(id);
    }
    if (!this.isLoaded) this.leadWithBegun();
    bench.prune();
  }

  /** A sentence whose lease cannot be had again stays, with the reason, until the person goes on. */
  private async resume({ id, assignment }: Item): Promise<void> {
    const current = await this.sender.refresh(assignment);
    if (current && current.state !== "expired") return;
    try {
      const { token, revision } = current ?? assignment;
      const url = `${urlOf(assignment)}/resume`;
      await this.sender.learn(async () => [await this.api.post(url, { token, revision })]);
    } catch (error) {
      const failure = error as Failure;
      if (isTemporary(failure)) throw failure;
      const remote = this.bench.remotes.get(id);
      if (remote && failure.body?.code !== "stale")
        this.bench.receive(remote.assignment, { lost: failure.message });
    }
  }

  /** Work begun on another computer comes before an untouched sentence. */
  private leadWithBegun(): void {
    const open = this.bench.open(this.queue);
    const begun = open.find(({ edit, assignment }) => edit ?? assignment.draft);
    if (begun && open[0] && begun !== open[0])
      this.bench.receive(begun.remote.assignment, { position: open[0].remote.position - 1 });
  }
}
