/**
 * One person works in two tabs on each of two computers, while requests and replies are delayed
 * and lost, tabs reload, leases end and the schema changes. The newest thing that they did must be
 * stored, or they must be told. Each action has a note of its own, by which it is recognised.
 */

import { expect, test } from "vitest";
import { chooseType, pick, rest, type State } from "../src/editor/state";
import { outsideSchema } from "../src/editor/translate";
import type { Item, Marks } from "../src/work/store/records";
import { Server } from "./support/server";
import { copy, Disk, OFFLINE, seeded, Tab } from "./support/world";

const SEEDS = 200;
const STEPS = 250;

interface Action {
  kind: "mark" | "submit" | "skip";
  row: number;
  disk: Disk;
  marks: Marks;
  /** The notes of all that the person had in front of them, or had built on, when they did it. */
  builtOn: Set<string>;
}

interface Window {
  tab: Tab;
  /** What is drawn. Another tab's change reaches it only later. */
  screen?: Item;
  /** The finished sentence that the person went back to. */
  earlier?: string;
}

interface Call {
  tab: Tab;
  /** Lets the server handle the request, once. */
  arrive: () => void;
  reply: () => void;
  fail: () => void;
}

/** Lets every promise that is ready run on. */
async function settle() {
  for (let turn = 0; turn < 30; turn++) await undefined;
}

class Simulation {
  server = new Server(8);
  actions = new Map<string, Action>();
  dismissed = new Set<string>();
  calls: Call[] = [];
  /** Requests that their senders gave up on, which may still arrive. */
  strays: Call[] = [];
  windows = [new Disk(), new Disk()].flatMap((disk) => [this.open(disk), this.open(disk)]);
  private window = this.windows[0] as Window;

  constructor(private random: () => number) {}

  async run() {
    const moves: [number, (window: Window) => void][] = [
      [20, (window) => this.mark(window)],
      [6, (window) => this.act(window, "submit")],
      [1, (window) => window.screen?.status === "open" && this.act(window, "skip")],
      [3, (window) => this.goBack(window)],
      [2, (window) => this.answerRefusal(window)],
      [8, () => this.moveTo(this.any(this.windows) as Window)],
      [8, ({ tab }) => tab.sender.sendAll()],
      [4, () => this.any(this.windows)?.tab.leases.hold()],
      [1, ({ tab }) => tab.leases.release()],
      [2, () => this.reload()],
      [36, () => this.take(this.calls)?.reply()],
      [6, () => this.any(this.calls)?.arrive()],
      [5, () => this.lose()],
      [2, () => this.take(this.strays)?.arrive()],
      [2, () => this.endLease()],
      [1, () => this.changeSchema()],
    ];
    const weighted = moves.flatMap(([weight, move]) => Array<typeof move>(weight).fill(move));
    for (let step = 0; step < STEPS; step++) {
      this.any(weighted)?.(this.window);
      await settle();
    }
    for (let round = 0; round < 3; round++) {
      for (const { tab } of this.windows) tab.sender.sendAll();
      do {
        this.calls.shift()?.reply();
        await settle();
      } while (this.calls.length);
    }
  }

  /** What became of each action that no later one built on. */
  outcomes(): string[] {
    const all = [...this.actions];
    const newest = all.filter(([note]) => !all.some(([, other]) => other.builtOn.has(note)));
    return newest.map(([note, { kind, row: id, disk, marks }]) => {
      const { bench } = new Tab(this.server, disk);
      const row = this.server.rows[id - 1];
      const item = bench.items().find(({ assignment }) => assignment.id === id);
      const stored = kind === "submit" ? row?.answer : row?.draft;
      if (stored?.note === note) {
        const given = { events: marks.state.events, version: marks.schemaVersion };
        if (kind === "submit") {
          expect(stored).toMatchObject(given);
        } else expect(stored.state).toEqual(copy(marks));
        return `${kind} stored`;
      }
      const refusal = bench.refusals.all().find((each) => each.marks.note === note);
      if (refusal) return `told: ${refusal.reason}`;
      if (this.dismissed.has(note)) return "told, and dismissed";
      if (item?.correction?.note === note) return "shown as unsaved";
      return `LOST: ${kind} ${note} on sentence ${id}`;
    });
  }

  private open(disk: Disk): Window {
    const wire = (url: string, body?: object) =>
      new Promise((resolve, reject) => {
        const sent = copy(body) ?? {};
        let finish: (() => void) | undefined;
        const arrive = () => {
          finish ??= this.serve(url, sent, resolve, reject);
        };
        const reply = () => {
          arrive();
          finish?.();
        };
        this.calls.push({ tab, arrive, reply, fail: () => reject(OFFLINE) });
      });
    const tab = new Tab(this.server, disk, wire);
    const window = { tab };
    tab.bench.changed.subscribe(() => this.draw(window));
    tab.leases.hold();
    return window;
  }

  /** Handles a request now, and gives the function that delivers its reply. */
  private serve(url: string, body: object, ok: (v: unknown) => void, no: (v: unknown) => void) {
    try {
      const reply = copy(this.server.handle(url, body));
      return () => ok(reply);
    } catch (refusal) {
      return () => no(refusal);
    }
  }

  private draw(window: Window) {
    const { bench, leases, sender } = window.tab;
    const item = bench.item(window.earlier ?? "") ?? bench.open("annotate")[0];
    const version = item && bench.versionNeeded(item);
    window.screen = leases.isLoaded && !version ? item : undefined;
    if (version) sender.catchUp(version).catch(() => {});
  }

  /** Make the next pick that the prompt asks for. */
  private mark(window: Window) {
    const { schema } = window.tab.bench.project;
    const span = { start: this.actions.size, end: this.actions.size + 1 };
    this.act(window, "mark", (state) => {
      if (outsideSchema(state.events, schema).length) return rest({ ...state, events: [] });
      if (state.focus.step !== "type") return pick(state, span, schema);
      return chooseType(state, this.any(Object.keys(schema.event_types)) as string, schema);
    });
  }

  private act(window: Window, kind: Action["kind"], change = (state: State) => state) {
    const { screen, tab } = window;
    if (!screen?.isEditable) return;
    const shown = screen.correction ?? screen.marks;
    if (screen.status !== "answered" || screen.correction) this.checkTranslation(shown, tab);
    const marks = { ...shown, state: change(shown.state) };
    if (kind === "submit" && outsideSchema(marks.state.events, tab.bench.project.schema).length)
      return;
    if (kind !== "mark") window.earlier = undefined;
    tab.bench[kind](screen, this.record(kind, screen.assignment.id, tab, marks, [shown]));
    if (kind !== "mark") tab.sender.sendAnswers().then(() => tab.leases.hold());
  }

  private record(kind: Action["kind"], row: number, { disk }: Tab, made: Marks, seen: Marks[]) {
    const marks = { ...made, note: `action ${this.actions.size}` };
    const notes = seen.flatMap(({ note }) => [note, ...(this.actions.get(note)?.builtOn ?? [])]);
    this.actions.set(marks.note, { kind, row, disk, marks, builtOn: new Set(notes) });
    return marks;
  }

  /** Marks on show are those that were made, renamed but never dropped, at the same prompt. */
  private checkTranslation({ note, state }: Marks, { bench: { project } }: Tab) {
    const made = this.actions.get(note)?.marks;
    if (!made) return;
    // Each renaming in this test adds one prime to a name.
    const plain = (value: unknown) => JSON.stringify(value).replace(/'| \(retired\)/g, "");
    expect(plain(state.events)).toBe(plain(made.state.events));
    const retirements = project.renames.slice(made.schemaVersion - 1).filter((change) => {
      return Object.values({ ...change.types, ...change.roles }).includes(null);
    });
    if (!retirements.length) expect(plain(state.focus)).toBe(plain(made.state.focus));
    for (const name of outsideSchema(state.events, project.schema)) expect(name).toMatch("retired");
  }

  private goBack(window: Window) {
    window.earlier = window.earlier ? undefined : this.any(window.tab.bench.history([]))?.id;
    this.draw(window);
  }

  private answerRefusal({ tab }: Window) {
    const refusal = this.any(tab.bench.refusals.all());
    if (!refusal) return;
    const { id } = refusal.assignment;
    const item = tab.bench.items().find(({ assignment }) => assignment.id === id);
    if (this.random() < 0.3 || refusal.kind === "final" || !item?.isEditable) {
      this.dismissed.add(refusal.marks.note);
      return tab.bench.dismiss(refusal);
    }
    const seen = [refusal.marks, item.marks, item.correction ?? item.marks];
    const marks = this.record("mark", id, tab, refusal.marks, seen);
    tab.bench.reinstate({ ...refusal, marks }, "draft");
    const action = this.actions.get(marks.note) as Action;
    const now = tab.bench.item(item.id);
    action.marks = (now?.correctionEdit ?? now?.edit)?.marks as Marks;
  }

  private moveTo(window: Window) {
    this.window = window;
    if (this.random() < 0.7) this.draw(window);
  }

  private reload() {
    const old = this.any(this.windows) as Window;
    this.strays.push(...this.calls.filter(({ tab }) => tab === old.tab));
    this.calls = this.calls.filter(({ tab }) => tab !== old.tab);
    const window = this.open(old.tab.disk);
    this.windows = this.windows.map((each) => (each === old ? window : each));
    if (this.window === old) this.window = window;
  }

  /** The caller sees a failure. The request may have arrived, may arrive later, or may never. */
  private lose() {
    const call = this.take(this.calls);
    if (call && this.random() < 0.5) call.arrive();
    if (call && this.random() < 0.5) this.strays.push(call);
    call?.fail();
  }

  private endLease() {
    const row = this.any(this.server.rows.filter(({ state }) => state !== "unoffered"));
    if (row?.state === "leased") row.state = "expired";
    if (row && this.random() < 0.4) row.movedOn = true;
  }

  private changeSchema() {
    const { event_types, roles } = this.server.project.schema;
    const [kind, all] = this.random() < 0.5 ? ["types", event_types] : ["roles", roles];
    const name = this.any(Object.keys(all)) as string;
    const retire = Object.keys(all).length > 1 && this.random() < 0.4;
    this.server.changeSchema({ [kind]: { [name]: retire ? null : `${name}'` } });
  }

  private any<T>(all: T[]): T | undefined {
    return all[Math.floor(this.random() * all.length)];
  }

  private take<T>(all: T[]): T | undefined {
    return all.splice(Math.floor(this.random() * all.length), 1)[0];
  }
}

test("the newest thing that a person did is stored, or they are told", async () => {
  const seen = new Set<string>();
  for (let seed = 0; seed < SEEDS; seed++) {
    const simulation = new Simulation(seeded(seed));
    await simulation.run();
    for (const outcome of simulation.outcomes()) {
      expect(outcome, `seed ${seed}`).not.toMatch("LOST");
      seen.add(outcome);
    }
  }
  // The runs must reach every kind of ending, or they prove little.
  expect([...seen].sort()).toEqual([
    "mark stored",
    "shown as unsaved",
    "skip stored",
    "submit stored",
    "told, and dismissed",
    "told: You changed this sentence in another tab first.",
    "told: schema_changed",
    "told: slot_gone",
    "told: stale",
    "told: too_late",
  ]);
}, 120_000);
