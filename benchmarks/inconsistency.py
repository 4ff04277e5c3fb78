"""Plant a consistent error in 40% of the labels of ten triggers, and look for them in the list.

python -m benchmarks.inconsistency DATASET [design|report]

Triggers with at least 15 labels are dealt in turn, by frequency, into a half to design the score on
and a half to report. Each half has its own seeds.
"""

import random
import sys
from collections import Counter, defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import replace
from functools import cache
from itertools import islice
from pathlib import Path
from statistics import mean

from extraction.events import SPLITS, Event, Sentence
from extraction.formats.native import read_sentences
from extraction.quality.concordance import Use, anchors_of, distinct_triggers, uses_of
from extraction.quality.inconsistency import FindingJson, Uses, findings_of
from extraction.schema import Schema

SHARE, TRIGGERS, TOP, FEWEST_LABELS = 0.4, 10, 20, 15
SEEDS = {"design": range(10), "report": range(100, 110)}
ERRORS = ("type", "role", "unmarked", "mixed")


def read(dataset: Path) -> list[Sentence]:
    return [row for split in SPLITS for row in read_sentences(dataset / f"{split}.jsonl")]


def events_by_trigger(rows: Sequence[Sentence]) -> dict[str, list[tuple[int, Event]]]:
    found = defaultdict(list)
    for place, row in enumerate(rows):
        for event in row.events:
            for use in uses_of(row.text, [event]):
                if use.trigger:
                    found[use.trigger].append((place, event))
    return found


def half_of(events: dict[str, list[tuple[int, Event]]], half: str) -> list[str]:
    common = sorted(events, key=lambda trigger: (-len(events[trigger]), trigger))
    return [each for each in common if len(events[each]) >= FEWEST_LABELS][half == "report" :: 2]


def plant(
    rows: Sequence[Sentence],
    events: dict[str, list[tuple[int, Event]]],
    errors: dict[str, str],
    schema: Schema,
    rng: random.Random,
) -> dict[int, Sentence]:
    """The rows that change, by their place. `errors` gives each trigger's kind of error."""
    changed: dict[int, Sentence] = {}
    for trigger, error in errors.items():
        own = events[trigger]
        [(usual, _)] = Counter(event.type for _, event in own).most_common(1)
        roles = schema.event_types[usual]
        other_type = rng.choice([name for name in schema.event_types if name != usual])
        used = Counter(a.role for _, e in own if e.type == usual for a in e.arguments)
        role = max(roles, key=used.__getitem__)
        other_role = rng.choice([name for name in roles if name != role])
        swap = {role: other_role, other_role: role}
        for place, event in rng.sample(own, round(SHARE * len(own))):
            wrong: tuple[Event, ...] = ()
            if error == "type":
                wrong = schema.adopt([event], {event.type: other_type}, {})
            elif error == "role":
                wrong = schema.adopt([event], {}, swap if event.type == usual else {})
            row = changed.get(place, rows[place])
            kept = tuple(each for each in row.events if each != event)
            changed[place] = replace(row, events=kept + wrong)
    return changed


def findings_in(uses: Iterable[set[Use]]) -> dict[str, list[FindingJson]]:
    """For the triggers that are one word."""
    by_word, triggers = defaultdict(list), set()
    for own in uses:
        for use in own:
            row = use.word, use.type, use.before, use.after, use.role_before, use.role_after
            by_word[use.word].append(row)
            triggers.add(use.trigger)
    return {
        trigger: _findings(tuple(row for word in anchors_of(trigger) for row in by_word[word]))
        for trigger in filter(str.isalpha, triggers)
    }


@cache
def _findings(rows: tuple[tuple[str, ...], ...]) -> list[FindingJson]:
    return findings_of(Uses(*row, times) for row, times in Counter(rows).items())


def top(findings: dict[str, list[FindingJson]], kind: str = "") -> list[str]:
    """The head of the list, as the page shows it."""
    scores = {
        trigger: max((each["score"] for each in own if kind in ("", each["kind"])), default=0)
        for trigger, own in findings.items()
    }
    ranked = distinct_triggers(sorted(scores, key=lambda each: (-scores[each], each)))
    return list(islice(ranked, TOP))


def main(dataset: Path, half: str = "report") -> None:
    rows, schema = read(dataset), Schema.load(dataset / "schema.json")
    events = events_by_trigger(rows)
    pool, words = half_of(events, half), {word for each in events for word in anchors_of(each)}

    def indexed(row: Sentence) -> set[Use]:
        return {use for use in uses_of(row.text, row.events) if use.word in words and not use.role}

    clean = [indexed(row) for row in rows]
    print(f"{len(pool)} triggers. With nothing planted: {', '.join(top(findings_in(clean)))}")
    print(f"Of {TRIGGERS} planted, in the top {TOP}: mean, least, and mean in that kind's own list")
    for error in ERRORS:
        found, in_own = [], []
        for seed in SEEDS[half]:
            rng = random.Random(seed)
            chosen = rng.sample(pool, TRIGGERS)
            errors = {t: ERRORS[n % 3] if error == "mixed" else error for n, t in enumerate(chosen)}
            changed = plant(rows, events, errors, schema, rng)
            uses = [indexed(changed[n]) if n in changed else own for n, own in enumerate(clean)]
            findings = findings_in(uses)
            found.append(len(set(chosen) & set(top(findings))))
            if error != "mixed":
                in_own.append(len(set(chosen) & set(top(findings, error))))
        own = f"{mean(in_own):5.1f}" if in_own else ""
        print(f"{error:9} {mean(found):5.1f} {min(found):3} {own}", flush=True)


if __name__ == "__main__":
    if len(sys.argv) < 2:
        sys.exit(__doc__)
    main(Path(sys.argv[1]), *sys.argv[2:])
