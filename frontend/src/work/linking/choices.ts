// What a person decides in a scene, and the events that their picks make.
import type { LinkSceneJson, LinkSentenceJson } from "../../shared/api-types";
import type { Argument, SceneEvent, Span } from "../../shared/types";

/** Who some words mean, or who fills an event's empty role. */
export interface Choice {
  id: string;
  /** The key that steps through its candidates. Empty past the 26th. */
  letter: string;
  /** As the server sent it. */
  given: string[];
  /** Set while `given` is the resolver's proposal. */
  confidence?: number;
  candidates: string[];
}

/** By a choice's id. No name means nobody in the cast. */
export type Picks = Record<string, string[]>;

/** One person role of one event. Without an argument, the participant is implied. */
export interface Slot {
  role: string;
  argument?: Argument;
  choice: Choice;
}

export interface Row {
  sentence: LinkSentenceJson;
  event: SceneEvent;
  slots: Slot[];
}

const LETTERS = "asdfghjklqwertyuiopzxcvbnm";
const where = ({ start, end }: Span) => `${start}-${end}`;

export const whoOf = ({ character, characters }: Argument): string[] =>
  character ? [character] : (characters ?? []);

/** A row for each event with a person role. Words that several events share are one choice. */
export function rowsOf(scene: LinkSceneJson): { rows: Row[]; choices: Choice[] } {
  const choices = new Map<string, Choice>();
  function choice(id: string, rest: Omit<Choice, "id" | "letter">): Choice {
    const made = choices.get(id) ?? { id, letter: LETTERS[choices.size] ?? "", ...rest };
    choices.set(id, made);
    return made;
  }
  const rows = scene.sentences.flatMap((sentence) =>
    sentence.events.map((event, index) => {
      const near = (span: Span) => [
        ...new Set([...(sentence.candidates[where(span)] ?? []), ...scene.people]),
      ];
      const slots = (scene.person_roles[event.type] ?? []).flatMap((role): Slot[] => {
        const named = event.arguments.filter((argument) => argument.role === role);
        if (named.length) {
          return named.map((argument) => ({
            role,
            argument,
            choice: choice(`${sentence.id}:${where(argument)}`, {
              given: whoOf(argument),
              confidence: argument.link_confidence,
              candidates: near(argument),
            }),
          }));
        }
        const implied = event.implied?.filter((each) => each.role === role) ?? [];
        const taken = event.arguments.flatMap(whoOf);
        const made = choice(`${sentence.id}:${index}:${role}`, {
          given: implied.map((each) => each.character),
          confidence: implied[0]?.confidence,
          candidates: near(event.trigger).filter((name) => !taken.includes(name)),
        });
        return [{ role, choice: made }];
      });
      return { sentence, event, slots };
    }),
  );
  return { rows: rows.filter((row) => row.slots.length), choices: [...choices.values()] };
}

export const picked = (choice: Choice, picks: Picks): string[] => picks[choice.id] ?? choice.given;

export const isSame = (a: string[], b: string[]): boolean =>
  a.length === b.length && a.every((name) => b.includes(name));

/** What the choice's letter gives: each other candidate in turn, and then the start again. */
export function nextGuess(choice: Choice, picks: Picks): string[] {
  const others = choice.candidates.map((name) => [name]).filter((o) => !isSame(o, choice.given));
  const round = [choice.given, ...others];
  const now = round.findIndex((option) => isSame(option, picked(choice, picks)));
  return round[(now + 1) % round.length] as string[];
}

/** The scene's sentences as the server takes them. */
export function linkedSentences(scene: LinkSceneJson, picks: Picks) {
  const { rows } = rowsOf(scene);
  const linked = ({ event, slots }: Row): SceneEvent => ({
    type: event.type,
    trigger: event.trigger,
    arguments: slots.flatMap(({ role, argument, choice }) =>
      argument
        ? { role, start: argument.start, end: argument.end, characters: picked(choice, picks) }
        : [],
    ),
    implied: slots.flatMap(({ role, argument, choice }) =>
      argument ? [] : picked(choice, picks).map((character) => ({ role, character })),
    ),
  });
  return scene.sentences.map((sentence) => ({
    id: sentence.id,
    events: rows.filter((row) => row.sentence === sentence).map(linked),
  }));
}
