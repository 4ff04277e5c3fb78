import type { Looks } from "../shared/colours";
import type { KeyAndColour } from "../shared/types";

// Rare initials come last, as they are the first to be given up for hints of two keys.
const LETTERS = [..."asdfhlgertiopwcbmnukyvjxqz"];
const DIGITS = [..."123456789"];
const SELDOM_LABELLED = /^(an?|the|and|or|but|of|to|in|on|at|as|by|for|from|with|into|is|are|s|t)$/;

/** At least `count` key sequences, shortest first, none the beginning of another. */
function sequences(alphabet: string[], count: number): string[] {
  const all = [...alphabet];
  while (all.length < count) {
    const shortest = all.findLastIndex((keys) => keys.length === all[0]?.length);
    const [prefix] = all.splice(shortest, 1);
    all.push(...LETTERS.map((letter) => prefix + letter));
  }
  return all;
}

/** Give each name a key that is easy to guess: an initial, else one of its letters, else any. */
function memorable(names: string[], alphabet: string[]): string[] {
  const free = new Set(sequences(alphabet.length ? alphabet : ["'"], names.length));
  const keys: (string | undefined)[] = names.map(() => undefined);
  const plain = names.map((name) => name.normalize("NFD").toLowerCase());
  const wishes = [
    (name: string) => name.slice(0, 1),
    (name: string) => name.match(/\b\w/g) ?? [],
    (name: string) => name,
    () => free,
  ];
  for (const wish of wishes) {
    plain.forEach((name, index) => {
      if (keys[index]) return;
      for (const key of wish(name)) {
        if (!free.delete(key)) continue;
        keys[index] = key;
        return;
      }
    });
  }
  return keys as string[];
}

/** A hint for each word, "" for punctuation. The keys in `taken` mean something else just now. */
export function wordHints(words: string[], taken: string[] = []): string[] {
  const minor = (word: string) => Number(SELDOM_LABELLED.test(word.toLowerCase()));
  const ranked = words
    .map((word, index) => ({ word, index }))
    .filter(({ word }) => !/^\p{P}+$/u.test(word))
    .sort((a, b) => minor(a.word) - minor(b.word));
  const alphabet = LETTERS.filter((letter) => !taken.includes(letter));
  const keys = memorable(
    ranked.map(({ word }) => word),
    alphabet,
  );
  const hints = words.map(() => "");
  ranked.forEach(({ index }, place) => {
    hints[index] = keys[place] as string;
  });
  return hints;
}

/** The keys that an admin chose, where they are a letter or 1 to 9 and no earlier name has them. */
function chosen(names: string[], looks: Record<string, KeyAndColour> = {}): (string | undefined)[] {
  const keys = names.map((name) => looks[name]?.key?.toLowerCase() ?? "");
  return keys.map((key, i) =>
    /^[a-z1-9]$/.test(key) && keys.indexOf(key) === i ? key : undefined,
  );
}

export function typeKeys({ schema, looks }: Looks): string[] {
  const types = Object.keys(schema.event_types);
  const fixed = chosen(types, looks.types);
  const rest = memorable(
    types.filter((_, index) => !fixed[index]),
    [...LETTERS, ...DIGITS].filter((key) => !fixed.includes(key)),
  );
  return fixed.map((key) => key ?? (rest.shift() as string));
}

/** Roles count from 1. Any past the ninth are reached with the arrows. */
export function roleKeys({ looks }: Looks, roles: string[]): string[] {
  const fixed = chosen(roles, looks.roles);
  const digits = DIGITS.filter((digit) => !fixed.includes(digit));
  return fixed.map((key) => key ?? digits.shift() ?? "");
}
