import { beforeEach, expect, test } from "vitest";
import { withEvents } from "../src/editor/state";
import type { SceneEvent } from "../src/shared/types";
import { LocalStore } from "../src/work/storage";
import type { Item } from "../src/work/store/records";
import { upgrade } from "../src/work/store/upgrade";
import { type Row, Server } from "./support/server";
import { copy, OFFLINE, Tab } from "./support/world";

const eventOf = (type: string): SceneEvent => ({
  type,
  trigger: { start: 0, end: 8 },
  arguments: [{ role: "Victim", start: 9, end: 10 }],
});
const [FIGHT, CHASE] = [eventOf("Fight"), eventOf("Chase")];

const marked = (item: Item, ...events: SceneEvent[]) => ({
  ...item.marks,
  state: withEvents({}, events),
});
const onScreen = ({ bench }: Tab) => bench.open("annotate")[0] as Item;
const reasons = ({ bench }: Tab) => bench.refusals.all().map(({ reason }) => reason);

let server: Server;
let tab: Tab;
let first: Row;

beforeEach(async () => {
  server = new Server(4);
  tab = new Tab(server);
  first = server.rows[0] as Row;
  await tab.leases.hold();
});

test("the next sentence shows before the server has heard of the answer", () => {
  tab.bench.submit(onScreen(tab), marked(onScreen(tab), FIGHT));
  expect(onScreen(tab).assignment.id).toBe(2);
  expect(first.state).toBe("leased");
});

test("a lost reply is no conflict, even when the person has marked more since", async () => {
  const deaf = new Tab(server, tab.disk, async (url, body) => {
    server.handle(url, copy(body));
    throw OFFLINE;
  });
  deaf.bench.mark(onScreen(deaf), marked(onScreen(deaf), FIGHT));
  await deaf.sender.sendAll();
  tab.bench.submit(onScreen(tab), marked(onScreen(tab), FIGHT, CHASE));
  await tab.sender.sendAll();
  expect(first.answer?.events).toEqual([FIGHT, CHASE]);
  expect(reasons(tab)).toEqual([]);
});

test("a tab that has not been redrawn cannot replace another tab's answer", async () => {
  const other = new Tab(server, tab.disk);
  const stale = onScreen(other);
  tab.bench.submit(onScreen(tab), marked(onScreen(tab), FIGHT));
  other.bench.submit(stale, stale.marks);
  await other.sender.sendAll();
  expect(first.answer?.events).toEqual([FIGHT]);
  expect(reasons(other)).toEqual(["You changed this sentence in another tab first."]);
});

test("a retired name is not taken for a later type of that name", async () => {
  tab.bench.mark(onScreen(tab), marked(onScreen(tab), FIGHT, CHASE));
  server.changeSchema({ types: { Fight: null } });
  server.changeSchema({ types: { Chase: "Fight" } });
  await tab.sender.sendAll();
  const elsewhere = new Tab(server);
  await elsewhere.leases.hold();
  const types = onScreen(elsewhere).marks.state.events.map(({ type }) => type);
  expect(types).toEqual(["Fight (retired)", "Fight"]);
});

test("after a restore, an answer is refused, and the id's new sentence starts clean", async () => {
  tab.bench.submit(onScreen(tab), marked(onScreen(tab), FIGHT));
  server.film = "second";
  await tab.sender.sendAll();
  await tab.leases.hold();
  expect(first.answer).toBeUndefined();
  expect(reasons(tab)).toEqual(["wrong_sentence"]);
  const open = tab.bench.open("annotate").find(({ assignment }) => assignment.id === 1);
  expect(open?.marks.state.events).toEqual([]);
});

test("a sentence that a restore left unanswered is offered again", async () => {
  const backup = copy(server.rows);
  tab.bench.submit(onScreen(tab), marked(onScreen(tab), FIGHT));
  await tab.sender.sendAll();
  server.rows = backup;
  await tab.leases.hold();
  expect(onScreen(tab).assignment.id).toBe(1);
});

test("marks in a schema that a restore undid are shown once the server has been asked", async () => {
  tab.bench.mark(onScreen(tab), { ...marked(onScreen(tab), FIGHT), schemaVersion: 3 });
  expect(tab.bench.versionNeeded(onScreen(tab))).toBe(3);
  await tab.sender.catchUp(3);
  expect(tab.bench.versionNeeded(onScreen(tab))).toBeUndefined();
});

test("storage stops growing over a long day", async () => {
  tab = new Tab(new Server(100));
  const sizes = [];
  for (let answered = 0; answered < 90; answered++) {
    await tab.leases.hold();
    tab.bench.submit(onScreen(tab), marked(onScreen(tab), FIGHT));
    await tab.sender.sendAll();
    sizes.push(tab.disk.length);
  }
  expect(sizes.at(-1)).toBe(sizes[30]);
});

test("work goes on from memory when storage is full", async () => {
  tab.disk.isFull = true;
  tab.bench.submit(onScreen(tab), marked(onScreen(tab), FIGHT));
  expect(tab.bench.edits.isDurable).toBe(false);
  await tab.sender.sendAll();
  expect(first.answer?.events).toEqual([FIGHT]);
  expect(tab.bench.waiting()).toEqual([]);
});

test("an answer that always breaks the server does not hold up the next", async () => {
  const broken = new Tab(server, tab.disk, async (url, body) => {
    if (url.endsWith("/1/submit")) throw { status: 500, message: "The server answered 500." };
    return copy(server.handle(url, copy(body) ?? {}));
  });
  for (const event of [FIGHT, CHASE]) tab.bench.submit(onScreen(tab), marked(onScreen(tab), event));
  for (let attempt = 0; attempt < 5; attempt++) await broken.sender.sendAll();
  expect(server.rows[1]?.answer?.events).toEqual([CHASE]);
  expect(reasons(tab)).toEqual(["The server answered 500."]);
});

/** Leaves answers to the first sentence as version 0.1 stored them, oldest first. */
function leaveInOldOutbox(...answers: SceneEvent[]) {
  const { revision: _, token: __, last_key: ___, ...assignment } = server.json(first);
  answers.forEach((event, order) => {
    const body = { events: [event], note: "", seconds: 3, schema_version: 1 };
    const entry = { key: `old${order}`, order, action: "submit", assignment, body };
    new LocalStore(tab.owner, "outbox", tab.disk).set(entry.key, entry);
  });
}

async function upgradeAndSend() {
  await upgrade(tab.owner, tab, tab.disk);
  await tab.sender.sendAll();
}

test("version 0.1's unsent answer and its correction outlast an outage and are sent", async () => {
  leaveInOldOutbox(FIGHT, CHASE);
  tab.isOffline = true;
  await expect(upgradeAndSend()).rejects.toBe(OFFLINE);
  tab.isOffline = false;
  await upgradeAndSend();
  expect(first.answer?.events).toEqual([CHASE]);
  expect(new LocalStore(tab.owner, "outbox", tab.disk).keys()).toEqual([]);
});

test("version 0.1's unsent answer does not replace one given since", async () => {
  leaveInOldOutbox(FIGHT);
  server.handle("/api/assignments/1/submit", { events: [CHASE] });
  await upgradeAndSend();
  expect(first.answer?.events).toEqual([CHASE]);
  expect(tab.bench.refusals.all()[0]?.marks.state.events).toEqual([FIGHT]);
});

test("version 0.1's draft opens at the same prompt, in today's names", async () => {
  const state = { events: [FIGHT], current: 0, focus: { step: "role", role: "Agent" } };
  const draft = { state, text: server.json(first).sentence.text, schema_version: 1, seconds: 2 };
  new LocalStore(tab.owner, "draft", tab.disk).set("1", draft);
  server.changeSchema({ roles: { Agent: "Doer" } });
  await upgradeAndSend();
  expect(onScreen(tab).marks.state).toEqual({ ...state, focus: { step: "role", role: "Doer" } });
});
