import { expect, test } from "vitest";
import { chooseType, focusOn, toggleValue, withEvents } from "../src/editor/state";
import {
  outsideSchema,
  translateEvents,
  type Versioned,
  withinSchema,
} from "../src/editor/translate";
import type { SceneEvent, Schema } from "../src/shared/types";
import { choicesFor, compare, decide, FIRST, follows, SECOND } from "../src/work/differences";

const schema: Schema = {
  concepts: [],
  roles: {},
  event_types: { Fight: [], Flee: [] },
  attributes: { Polarity: ["asserted", "negated"], Modality: ["actual", "attempted", "intended"] },
  attribute_types: { Polarity: ["Fight"] },
};
const PLAIN: SceneEvent = { type: "Fight", trigger: { start: 0, end: 4 }, arguments: [] };
const having = (attributes: Record<string, string>) => ({ ...PLAIN, attributes });
const NEGATED = having({ Polarity: "negated" });

test("a value replaces its attribute's other one, and goes off again without a trace", () => {
  let state = toggleValue(withEvents({}, [PLAIN]), 0, ["Modality", "attempted"]);
  state = toggleValue(state, 0, ["Modality", "intended"]);
  expect(state.events).toEqual([having({ Modality: "intended" })]);
  expect(toggleValue(state, 0, ["Modality", "intended"]).events).toStrictEqual([PLAIN]);
});

test("a new type that lacks the value keeps it, and cannot be sent so", () => {
  const focus = { step: "type", span: PLAIN.trigger, existing: true } as const;
  const { events } = chooseType(focusOn(withEvents({}, [NEGATED]), 0, focus), "Flee", schema);
  expect(outsideSchema(events, schema)).toEqual(["the Polarity negated in Flee"]);
  expect(withinSchema(events, schema)).toEqual([]);
});

test("marks follow a renamed value, and a retired one is not taken for its namesake", () => {
  const change = { types: {}, roles: {} };
  const renames: Versioned["renames"] = [
    { ...change, version: 2, attributes: { Mood: { tried: ["Modality", "attempted"] } } },
    { ...change, version: 3, attributes: { Polarity: { negated: null } } },
  ];
  const project = { schema, schema_version: 4, renames };
  const events = translateEvents([having({ Mood: "tried" }), NEGATED], 1, project);
  expect(events[0]).toEqual(having({ Modality: "attempted" }));
  expect(outsideSchema(events, schema)).toEqual(["the Polarity negated (retired) in Fight"]);
});

test("each attribute is one difference, with one choice for each answer", () => {
  const first = having({ Polarity: "negated", Modality: "attempted" });
  const { agreed, differences } = compare([[first], [having({ Modality: "intended" })]]);
  expect(agreed).toStrictEqual([PLAIN]);
  expect(differences.map(choicesFor)).toEqual([
    [FIRST, SECOND],
    [FIRST, SECOND],
  ]);
  expect(new Set(differences.map(({ id }) => id)).size).toBe(2);
  const take = (choice: number, from: SceneEvent[]) =>
    differences.reduce((events, each) => decide(events, each, choice, undefined, schema), from);
  expect(take(FIRST, agreed)).toEqual([first]);
  expect(take(SECOND, [first])).toEqual([having({ Modality: "intended" })]);
  expect(differences.map((each) => follows([NEGATED], each, FIRST, schema))).toEqual([true, false]);
});
