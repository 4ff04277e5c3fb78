import { Store } from "../../shared/store";
import type { Project } from "../../shared/types";
import { type Backend, LocalStore, type Owner } from "../storage";
import type { Assignment, Queue } from "../types";
import {
  type Edit,
  type Flag,
  type Item,
  idOf,
  itemOf,
  type Marks,
  type Refusal,
  type Remote,
  randomKey,
  revisionFor,
  translateMarks,
} from "./records";

const IN_ANOTHER_TAB = "You changed this sentence in another tab first.";
const FINISHED_KEPT = 20;

const byOrder = (a: Item, b: Item) => (a.edit?.order ?? 0) - (b.edit?.order ?? 0);

/**
 * The one owner of a person's work in a project. All of it lies in local storage, so every tab
 * sees the same. Each action takes the item that was on screen, and builds on exactly that.
 */
export class Workbench {
  readonly remotes: LocalStore<Remote>;
  readonly edits: LocalStore<Edit>;
  readonly corrections: LocalStore<Edit>;
  readonly flags: LocalStore<Flag>;
  readonly refusals: LocalStore<Refusal>;
  /** Set after each change. It holds the person's action, if that was the cause. */
  readonly changed = new Store<Refusal["action"] | undefined>(undefined);
  project: Project;
  /** The newest schema version that the server was asked for. A restore may have undone it. */
  versionSought = 0;
  /** The newest version of the guidelines whose changes this tab has shown. */
  private guidelinesRead = 0;
  /** The ids of the person's latest answers, as the server last listed them. */
  private readonly listed: LocalStore<string[]>;

  constructor(owner: Owner, backend?: Backend) {
    this.project = owner.project;
    this.remotes = new LocalStore(owner, "assignment", backend);
    this.edits = new LocalStore(owner, "edit", backend);
    this.corrections = new LocalStore(owner, "correction", backend);
    this.flags = new LocalStore(owner, "flag", backend);
    this.refusals = new LocalStore(owner, "refusal", backend);
    this.listed = new LocalStore(owner, "listed", backend);
  }

  item(id: string): Item | undefined {
    const remote = this.remotes.get(id);
    return remote && itemOf(this.project, remote, this.edits.get(id), this.corrections.get(id));
  }

  items(): Item[] {
    return this.remotes.keys().flatMap((id) => this.item(id) ?? []);
  }

  /** The unanswered sentences of a queue. The first is the one on screen. */
  open(queue: Queue): Item[] {
    return this.items()
      .filter(({ status, assignment }) => status === "open" && assignment.queue === queue)
      .sort((a, b) => a.remote.position - b.remote.position);
  }

  /** Answers and skips that the server does not have yet, oldest first. */
  waiting(): Item[] {
    return this.items()
      .filter(({ status, isWaiting }) => isWaiting && status !== "open")
      .sort(byOrder);
  }

  /** The server's list of answers, with this browser's skips and unsent work. Newest first. */
  history(stored: string[]): Item[] {
    const rows = stored.flatMap((id) => this.item(id) ?? []).filter((row) => row.status !== "open");
    const own = this.items().filter((item) => item.status !== "open" && !stored.includes(item.id));
    for (const item of own.filter(({ edit, correction }) => edit ?? correction).sort(byOrder)) {
      rows.splice(rows.findLastIndex((row) => byOrder(row, item) > 0) + 1, 0, item);
    }
    return rows;
  }

  /** The schema version to load before showing this, if another tab has got ahead of this one. */
  versionNeeded({ marks, correction = marks, assignment }: Item): number | undefined {
    const used = Math.max(marks.schemaVersion, correction.schemaVersion, assignment.schema_version);
    return used > Math.max(this.project.schema_version, this.versionSought) ? used : undefined;
  }

  /** The version of the guidelines that the person has. Records of version 0.1 lack it. */
  guidelinesHad({ assignment }: Item): number | undefined {
    return Math.max(assignment.guidelines_read ?? 0, this.guidelinesRead) || undefined;
  }

  readGuidelines(version: number): void {
    this.guidelinesRead = version;
    this.changed.set(undefined);
  }

  /** Keep unfinished marks: as the draft of an open sentence, or else as an unsaved correction. */
  mark(seen: Item, marks: Marks): void {
    this.write(seen, "draft", marks);
  }

  submit(seen: Item, marks: Marks): void {
    this.write(seen, "submit", marks);
  }

  skip(seen: Item, marks: Marks): void {
    this.write(seen, "skip", marks);
  }

  flag({ assignment }: Pick<Item, "assignment">, marks: Marks): void {
    const key = randomKey();
    this.flags.set(key, { key, assignment, marks });
    this.changed.set("flag");
  }

  discardCorrection({ id }: Item): void {
    this.corrections.remove(id);
    this.changed.set(undefined);
  }

  forget(id: string): void {
    for (const records of [this.remotes, this.edits, this.corrections]) records.remove(id);
    this.changed.set(undefined);
  }

  dismiss({ key }: Refusal): void {
    this.refusals.remove(key);
    this.changed.set(undefined);
  }

  /** Put refused work in place of what is there now, at the person's wish. Gives the item's id. */
  reinstate(refusal: Refusal, action: Refusal["action"]): string {
    const id = idOf(refusal.assignment);
    const marks = translateMarks(refusal.marks, this.project);
    if (action === "flag") this.flag(refusal, marks);
    else {
      this.corrections.remove(id);
      this.write(this.item(id) ?? this.receive(refusal.assignment), action, marks);
    }
    this.dismiss(refusal);
    return id;
  }

  /** Note what the server says about an assignment. A new one goes to the end of its queue. */
  receive(assignment: Assignment, changes: Partial<Remote> = {}): Item {
    const id = idOf(assignment);
    const known = this.remotes.get(id) ?? { position: this.nextPosition() };
    this.remotes.set(id, { ...known, assignment, ...changes });
    return this.item(id) as Item;
  }

  nextPosition(): number {
    return Math.max(0, ...this.remotes.all().map(({ position }) => position)) + 1;
  }

  /** Forget old answers that the server has, except those that it last listed. */
  prune(listed?: string[]): void {
    if (listed) this.listed.set("answers", listed);
    const keep = this.listed.get("answers") ?? [];
    const finished = this.items().filter(
      (item) => item.status !== "open" && !item.isWaiting && !item.correction,
    );
    const old = finished.filter(({ id }) => !keep.includes(id)).sort(byOrder);
    for (const { id } of old.slice(0, -FINISHED_KEPT)) this.forget(id);
  }

  private write(seen: Item, action: Edit["action"], marks: Marks): void {
    const { id, remote } = seen;
    const now = this.item(id);
    const isNew = (edit?: Edit, was?: Edit) => edit !== undefined && edit.key !== was?.key;
    if (isNew(now?.edit, seen.edit) || isNew(now?.correctionEdit, seen.correctionEdit)) {
      // Another tab acted after this one was last drawn.
      const [key, { assignment }] = [randomKey(), remote];
      const refusal = { key, assignment, marks, action, reason: IN_ANOTHER_TAB };
      this.refusals.set(key, { ...refusal, kind: "stale" });
      this.changed.set(undefined);
      return;
    }
    if (!now) this.remotes.set(id, remote);
    const parent = seen.correctionEdit ?? seen.edit;
    const chain = parent?.chain ?? `${randomKey()}.`;
    const edit = {
      action,
      marks,
      chain,
      key: chain + randomKey(),
      base: parent ? revisionFor(parent, remote.assignment) : remote.assignment.revision,
      order: Math.max(0, ...this.edits.all().map(({ order }) => order)) + 1,
      guidelines: this.guidelinesHad(seen),
    };
    if (action === "draft" && seen.status !== "open") this.corrections.set(id, edit);
    else {
      this.edits.set(id, edit);
      this.corrections.remove(id);
    }
    this.changed.set(action);
  }
}
