import { expect, test } from "vitest";
import { bare } from "../src/editor/spans";
import { chooseType, extendTo, focusOn, pick, removeFiller, withEvents } from "../src/editor/state";
import { translateState } from "../src/editor/translate";
import type { SceneEvent } from "../src/shared/types";
import { compare, type Difference, decide, FIRST, follows } from "../src/work/differences";
import { withoutRepeats } from "../src/work/store/records";
import { Server } from "./support/server";

const { schema } = new Server(0).project;
const word = (place: number) => ({ start: place * 10, end: place * 10 + 5 });
const VICTIM = { role: "Victim", ...word(3) };
const FIGHT: SceneEvent = { type: "Fight", trigger: word(1), arguments: [] };

test("fields that the editor does not know outlast every edit", () => {
  const event = { ...FIGHT, tense: "past", arguments: [{ ...VICTIM, character: "RUTH" }] };
  let state = withEvents({}, bare([event]));
  state = chooseType(pick(state, word(1), schema), "Chase", schema);
  state = removeFiller(pick(state, word(0), schema), 0, 1);
  state = extendTo(focusOn(state, 0, { step: "role", role: "Victim", filler: 0 }), word(4));
  state = pick(focusOn(state, 0, { step: "trigger", existing: true }), word(2), schema);
  const server = new Server(0);
  server.changeSchema({ roles: { Victim: "Target" } });
  expect(withoutRepeats(translateState(state, 1, server.project).events)).toEqual([
    {
      type: "Chase",
      trigger: word(2),
      tense: "past",
      arguments: [{ role: "Target", start: 30, end: 45, character: "RUTH" }],
    },
  ]);
});

test("the prompt moves on when the role that it asks for is retired", () => {
  const server = new Server(0);
  server.changeSchema({ roles: { Agent: null } });
  const state = focusOn(withEvents({}, [FIGHT]), 0, { step: "role", role: "Agent" });
  expect(translateState(state, 1, server.project).focus).toEqual({ step: "role", role: "Victim" });
});

const DEATH = { ...FIGHT, type: "Death" };
const [victim] = compare([
  [DEATH, { ...FIGHT, arguments: [VICTIM] }],
  [DEATH, FIGHT],
]).differences as [Difference];

test.each([
  ["its type was changed", [{ ...FIGHT, type: "Chase" }]],
  ["its trigger was moved", [{ ...FIGHT, trigger: word(2) }]],
  ["it was removed", []],
])("an argument taken from the differences reaches its event after %s", (_, edited) => {
  const events = decide([DEATH, ...edited], victim, FIRST, undefined, schema);
  expect(events).toEqual([DEATH, { ...(edited[0] ?? FIGHT), arguments: [VICTIM] }]);
  expect(follows(events, victim, FIRST, schema)).toBe(true);
  expect(follows([DEATH, ...edited], victim, FIRST, schema)).toBe(false);
});
