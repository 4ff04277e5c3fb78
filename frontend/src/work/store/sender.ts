import { withinSchema } from "../../editor/translate";
import type { SavedJson, SubmittedJson } from "../../shared/api-types";
import { Store } from "../../shared/store";
import type { Project } from "../../shared/types";
import type { Assignment } from "../types";
import {
  buildsOn,
  type Edit,
  type Flag,
  type Item,
  idOf,
  type Marks,
  marksOn,
  type Refusal,
  revisionFor,
  sameAnswer,
  translateMarks,
  withoutRepeats,
} from "./records";
import { type Api, type Failure, fetchAssignment, isTemporary, urlOf } from "./server";
import type { Workbench } from "./workbench";

const LEASE_LOST = "Your lease on this sentence ended, and it has gone on without you.";
const SERVER_ERRORS_TOLERATED = 5;
const STATE_AFTER = { draft: "leased", submit: "submitted", skip: "skipped" } as const;

type Written = SavedJson | SubmittedJson;

/** Sends the workbench's edits until the server has each one, or the person has been told. */
export class Sender {
  /** Why nothing is getting through, or "". */
  readonly trouble = new Store("");
  private running = new Map<string, Promise<void>>();
  private serverErrors = new Map<string, number>();

  constructor(
    private bench: Workbench,
    private api: Api,
    /** Resolves when an answer has waited long enough for the draft that left before it. */
    private patience = async () => {},
  ) {}

  /** Resolves once all is sent, or sending has stalled. */
  async sendAll(): Promise<void> {
    await Promise.all([this.sendAnswers(), this.sendDrafts()]);
  }

  sendAnswers(): Promise<void> {
    return this.drain("answers", () => {
      const [[flag], [item]] = [this.bench.flags.all(), this.bench.waiting()];
      return flag ? this.sendFlag(flag) : item && this.sendAfterDraft(item);
    });
  }

  /** Drafts go apart from answers, so that a slow one holds up no answer. */
  sendDrafts(): Promise<void> {
    return this.drain("drafts", () => {
      const item = this.bench.items().find((each) => each.isWaiting && each.status === "open");
      return item && this.send(item);
    });
  }

  /** Load the schema if the server has named a newer one than the workbench has. */
  async catchUp(version: number): Promise<void> {
    const { slug, schema_version } = this.bench.project;
    if (version <= schema_version) return;
    const project = await this.api.get<Project>(`/api/projects/${slug}`);
    if (project.schema_version > this.bench.project.schema_version) this.bench.project = project;
    this.bench.versionSought = version;
    this.bench.changed.set(undefined);
  }

  /** Make a call that gives assignments, and note each unless a later reply has overtaken it. */
  async learn(call: () => Promise<Assignment[]>): Promise<Assignment[]> {
    const before = new Set(this.bench.remotes.all());
    const assignments = await call();
    await this.catchUp(Math.max(0, ...assignments.map((each) => each.schema_version)));
    for (const assignment of assignments) {
      const known = this.bench.remotes.get(idOf(assignment));
      // A lower revision in a reply that nothing overtook means that a backup was restored.
      if (known && !before.has(known) && known.assignment.revision >= assignment.revision) continue;
      const isRegained = known?.lost && assignment.state === "leased";
      const isUnsent = isRegained && known.settled?.revision === assignment.revision;
      this.bench.receive(assignment, {
        ...(isRegained && { lost: undefined }),
        ...(isUnsent && { settled: undefined }),
      });
    }
    this.bench.changed.set(undefined);
    return assignments;
  }

  /** Ask the server about one assignment. Undefined means that it no longer knows it. */
  async refresh(assignment: Assignment): Promise<Assignment | undefined> {
    const [current] = await this.learn(async () => {
      const found = await fetchAssignment(this.api, assignment);
      return found?.token === assignment.token ? [found] : [];
    });
    return current;
  }

  private drain(lane: string, next: () => Promise<void> | undefined): Promise<void> {
    const run = async () => {
      try {
        for (let sending = next(); sending; sending = next()) {
          await sending;
          this.bench.changed.set(undefined);
        }
        if (this.trouble.value && !this.bench.items().some((item) => item.isWaiting))
          this.trouble.set("");
      } catch (error) {
        this.trouble.set((error as Failure).message);
      }
    };
    if (!this.running.has(lane)) {
      const done = run().finally(() => this.running.delete(lane));
      this.running.set(lane, done);
    }
    return this.running.get(lane) as Promise<void>;
  }

  /** An answer that overtakes its own draft, or is overtaken by it, costs a refusal and a retry. */
  private async sendAfterDraft(item: Item): Promise<void> {
    const draft = this.running.get("drafts");
    if (draft) await Promise.race([draft, this.patience()]);
    const now = this.bench.item(item.id);
    if (now?.isWaiting) await this.send(now);
  }

  private async send(item: Item): Promise<void> {
    const edit = item.edit as Edit;
    const { assignment } = item.remote;
    const revision = revisionFor(edit, assignment);
    const names = { token: assignment.token, revision, key: edit.key };
    try {
      if (
        edit.action === "submit" &&
        assignment.state === "skipped" &&
        buildsOn(edit, assignment)
      ) {
        const undo = { ...names, key: `${edit.key}.undo` };
        await this.learn(async () => [await this.api.post(`${urlOf(assignment)}/resume`, undo)]);
      } else this.acknowledge(item.id, edit, await this.write(assignment, edit, names));
    } catch (error) {
      this.throwIfTemporary(error as Failure, edit.key);
      await this.refused(item, edit, revision, error as Failure);
    }
  }

  private write(assignment: Assignment, edit: Edit, names: object): Promise<Written> {
    const { action, marks, guidelines } = edit;
    const url = `${urlOf(assignment)}/${action}`;
    if (action === "submit") {
      const { state, note, verdict, seconds, schemaVersion } = marks;
      const answer = verdict ? { verdict } : { events: withoutRepeats(state.events), note };
      const versions = { schema_version: schemaVersion, guidelines_version: guidelines };
      return this.api.post(url, { ...names, ...answer, ...versions, seconds });
    }
    // The server checks `events` against the schema. `state` also holds the marks outside it.
    const { schema, schema_version } = this.bench.project;
    const { events } = translateMarks(marks, this.bench.project).state;
    const draft = { events: withoutRepeats(withinSchema(events, schema)), note: marks.note };
    const body = { ...names, ...draft, state: marks, schema_version };
    return action === "draft" ? this.api.put(url, body) : this.api.post(url, body);
  }

  private acknowledge(id: string, { key }: Edit, written: Written): void {
    const known = this.bench.remotes.get(id);
    if (!known) return;
    const { revision } = written;
    const state = "state" in written ? written.state : "submitted";
    const isNews = revision > known.assignment.revision;
    const stored = { ...known.assignment, revision, state, last_key: key, correctable: true };
    this.bench.receive(isNews ? stored : known.assignment, {
      ...(isNews && { lost: state === "expired" ? LEASE_LOST : undefined }),
      ...(this.bench.edits.get(id)?.key === key && { settled: { key, revision } }),
    });
  }

  private async refused(item: Item, edit: Edit, named: number, failure: Failure): Promise<void> {
    const { bench } = this;
    const current = await this.refresh(item.assignment);
    const now = bench.item(item.id);
    // A newer edit gets its own reply, and another tab may have dealt with this one.
    if (now?.edit?.key !== edit.key || !now.isWaiting) return;
    const { key, action } = edit;
    const { assignment } = now.remote;
    const settle = (revision: number | null, changes = {}) =>
      bench.receive(assignment, { settled: { key, revision }, ...changes });

    const isStale = current !== undefined && failure.body?.code === "stale";
    if (current && assignment.last_key === key) return void settle(assignment.revision);
    // The reply to an earlier edit was lost, so this one named too old a revision.
    if (isStale && revisionFor(edit, assignment) !== named) return;
    if (isStale && this.changesNothing(edit, assignment)) return void settle(null);
    if (action === "draft" && !isStale)
      return void settle(assignment.revision, { lost: failure.message });

    const kind = isStale ? "stale" : kindOf(failure);
    const isOver = !current || (assignment.state === "expired" && !isStale);
    const { marks } = (isOver && now.correctionEdit) || edit;
    bench.refusals.set(key, { key, assignment, action, marks, kind, reason: failure.message });
    if (isOver) bench.forget(item.id);
    // An unanswered sentence must not come back in front of the one that is being marked.
    else settle(null, action === "draft" ? {} : { position: bench.nextPosition() });
  }

  private changesNothing({ action, marks }: Edit, assignment: Assignment): boolean {
    const today = (each: Marks) => translateMarks(each, this.bench.project);
    const isDone = action === "draft" || assignment.state === STATE_AFTER[action];
    return isDone && sameAnswer(today(marks), today(marksOn(assignment)));
  }

  private async sendFlag(flag: Flag): Promise<void> {
    const { key, assignment, marks } = flag;
    try {
      await this.api.post(`${urlOf(assignment)}/flag`, { comment: marks.comment });
    } catch (error) {
      const failure = error as Failure;
      this.throwIfTemporary(failure, key);
      const refusal = { action: "flag", reason: failure.message, kind: kindOf(failure) } as const;
      this.bench.refusals.set(key, { ...flag, ...refusal });
    }
    this.bench.flags.remove(key);
  }

  /** One write that always breaks the server must not hold up those behind it. */
  private throwIfTemporary(failure: Failure, key: string): void {
    if (failure.status === 500) this.serverErrors.set(key, (this.serverErrors.get(key) ?? 0) + 1);
    if (isTemporary(failure) && (this.serverErrors.get(key) ?? 0) < SERVER_ERRORS_TOLERATED)
      throw failure;
  }
}

function kindOf({ status, body }: Failure): Refusal["kind"] {
  const mayPass = ["schema_changed", "must_practise"].includes(body?.code ?? "");
  return status === 404 || (status === 409 && !mayPass) ? "final" : "other";
}
