"""Plant errors in 5% of the training sentences, and count those in the suspect list's top tenth.

python benchmarks/planted_errors.py DATASET [--seeds 0,1,2] [--encoder NAME] [--epochs N]

It trains one model for each fold and seed. The top tenth is a tenth of all training sentences.
"""

import argparse
import json
import random
import sys
from collections.abc import Callable, Sequence
from dataclasses import replace
from pathlib import Path
from statistics import mean

from extraction.events import Event, Json, Sentence, Span
from extraction.formats.native import read_sentences
from extraction.quality.folds import FOLDS, cross_validated_events
from extraction.quality.suspects import suspicion
from extraction.schema import Schema
from extraction.training.recipe import Recipe
from extraction.words import word_spans

PLANTED_SHARE = 0.05

# Each gives every way to spoil one event. A way is what stands in its place.
Spoiler = Callable[[Event, str, Schema], list[tuple[Event, ...]]]


def wrong_type(event: Event, text: str, schema: Schema) -> list[tuple[Event, ...]]:
    """An argument that the new type does not allow takes a role of its concept, or is dropped."""
    ways = []
    for name, roles in schema.event_types.items():
        by_concept = {schema.roles[role]: role for role in reversed(roles)}
        arguments = (
            a if a.role in roles else replace(a, role=by_concept[schema.roles[a.role]])
            for a in event.arguments
            if schema.roles[a.role] in by_concept
        )
        if name != event.type:
            ways.append((replace(event, type=name).with_arguments(arguments),))
    return [*ways]


def wrong_role(event: Event, text: str, schema: Schema) -> list[tuple[Event, ...]]:
    return [
        (_swapped(event, place, role=role),)
        for place, argument in enumerate(event.arguments)
        for role in schema.event_types[event.type]
        if role != argument.role
    ]


def dropped_event(event: Event, text: str, schema: Schema) -> list[tuple[Event, ...]]:
    return [()]


def shifted_span(event: Event, text: str, schema: Schema) -> list[tuple[Event, ...]]:
    """The trigger or one argument moves a word to the left or right."""
    return [
        *((replace(event, trigger=span),) for span in _shifts(event.trigger, text)),
        *(
            (_swapped(event, place, span=span),)
            for place, argument in enumerate(event.arguments)
            for span in _shifts(argument.span, text)
        ),
    ]


SPOILERS: tuple[Spoiler, ...] = (wrong_type, wrong_role, dropped_event, shifted_span)


def _swapped(event: Event, place: int, **change: object) -> Event:
    arguments = list(event.arguments)
    arguments[place] = replace(arguments[place], **change)
    return replace(event, arguments=(*dict.fromkeys(arguments),))


def _shifts(span: Span, text: str) -> list[Span]:
    words = word_spans(text)
    inside = [n for n, word in enumerate(words) if word.overlaps(span)]
    return [
        Span(words[inside[0] + step].start, words[inside[-1] + step].end)
        for step in (-1, 1)
        if inside and inside[0] + step >= 0 and inside[-1] + step < len(words)
    ]


def plant(
    clean: Sequence[Sentence], schema: Schema, seed: int
) -> tuple[list[Sentence], dict[int, str]]:
    """The spoiled sentences, and the kind of error at each index. The kinds take turns."""
    rng, sentences = random.Random(seed), list(clean)
    planted: dict[int, str] = {}
    for index in rng.sample(range(len(clean)), len(clean)):
        sentence, spoil = clean[index], SPOILERS[len(planted) % len(SPOILERS)]
        if len(planted) == round(PLANTED_SHARE * len(clean)):
            break
        event = rng.choice(sentence.events) if sentence.events else None
        if event and (ways := spoil(event, sentence.text, schema)):
            others = (each for each in sentence.events if each != event)
            sentences[index] = replace(sentence, events=(*others, *rng.choice(ways)))
            planted[index] = spoil.__name__
    return sentences, planted


def found_in_top_tenth(scores: dict[int, float], planted: dict[int, str]) -> Json:
    top = set(sorted(scores, key=lambda index: (-scores[index], index))[: len(scores) // 10])
    kinds = {kind: [i in top for i in planted if planted[i] == kind] for kind in planted.values()}
    return {
        "planted": len(planted),
        "found": round(mean(index in top for index in planted), 3),
        "by_kind": {kind: round(mean(found), 3) for kind, found in kinds.items()},
    }


def main() -> None:
    parser = argparse.ArgumentParser(usage=__doc__)
    parser.add_argument("dataset", type=Path)
    parser.add_argument("--seeds", default="0,1,2")
    parser.add_argument("--encoder")
    parser.add_argument("--epochs", type=int)
    parser.add_argument("--folds", type=int, default=FOLDS)
    given = parser.parse_args()
    schema = Schema.load(given.dataset / "schema.json")
    clean = list(read_sentences(given.dataset / "train.jsonl"))
    runs = {}
    for seed in map(int, given.seeds.split(",")):
        sentences, planted = plant(clean, schema, seed)
        recipe = Recipe(encoder=given.encoder, epochs=given.epochs, seed=seed)
        predicted = cross_validated_events(schema, sentences, recipe, folds=given.folds)
        scores = {index: suspicion(sentences[index], seen).score for index, seen in predicted}
        runs[seed] = found_in_top_tenth(scores, planted)
        print(f"Seed {seed}: {runs[seed]}", file=sys.stderr)
    found = round(mean(run["found"] for run in runs.values()), 3)
    print(json.dumps({"sentences": len(clean), "found": found, "seeds": runs}, indent=2))


if __name__ == "__main__":
    main()
