"""Measure the links to characters: python -m benchmarks.characters MODEL FILMS [--check SCRIPT...]

FILMS is a folder of NAME.txt and NAME.mentions.jsonl, whose rows have `start`, `end` and
`character`. Each film is scored with the settings that do best on the others. `--check` prints
a random 100 implied participants of other scripts, in their context, to be read and judged.
"""

import argparse
import gc
import json
import random
import time
from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace
from pathlib import Path

from benchmarks.marked_films import Case, MarkedFilm, judge
from extraction.characters.ranking import Settings
from extraction.characters.resolver import Resolver
from extraction.characters.roles import person_roles
from extraction.events import Event, Json, Span
from extraction.schema import Schema
from extraction.screenplay.paragraphs import Paragraph
from extraction.screenplay.reading import read_script
from extraction.sources import action_sentences

GRID = [(0.0, 0.0), (0.3, 0.0), (0.0, 0.5), (0.3, 0.5)]  # salience and subject

Placed = list[tuple[int, int, tuple[Event, ...]]]  # each sentence's paragraph, start and events
Predict = Callable[[Path, Sequence[Paragraph]], Placed]


def person_arguments(placed: Placed, schema: Schema) -> Iterator[tuple[int, Span]]:
    for element, start, events in placed:
        for event in events:
            for argument in event.arguments:
                if argument.role in person_roles(schema, event.type):
                    yield element, Span(start + argument.span.start, start + argument.span.end)


def outcomes(film: MarkedFilm, arguments: list[Case], settings: Settings) -> dict[str, list[bool]]:
    resolver = Resolver(film.paragraphs, settings=settings)

    def pronouns(cases: list[Case]) -> list[bool]:
        return [
            ok for c, ok in zip(cases, judge(resolver, cases), strict=True) if film.is_pronoun(c)
        ]

    return {
        "person_arguments": judge(resolver, arguments),
        "pronoun_arguments": pronouns(arguments),
        "pronouns_in_action": pronouns(film.mentions),
    }


def accuracy(films: Sequence[MarkedFilm], placed: Sequence[Placed], schema: Schema) -> Json:
    cases = [f.marked(person_arguments(p, schema)) for f, p in zip(films, placed, strict=True)]
    tried = {
        point: [outcomes(f, c, Settings(*point)) for f, c in zip(films, cases, strict=True)]
        for point in GRID
    }

    def best(without: int | None) -> tuple[float, float]:
        def right(point: tuple[float, float]) -> int:
            others = (each for n, each in enumerate(tried[point]) if n != without)
            return sum(sum(each["pronouns_in_action"]) for each in others)

        return max(GRID, key=right)

    scored = {film.path.stem: tried[best(n)][n] for n, film in enumerate(films)}
    measures = tried[GRID[0]][0]
    scored["all"] = {m: [ok for each in scored.values() for ok in each[m]] for m in measures}
    shares = {
        name: {m: [round(sum(oks) / max(len(oks), 1), 3), len(oks)] for m, oks in each.items()}
        for name, each in scored.items()
    }
    return {"share_and_count": shares, "best_settings_on_all": best(None)}


def seconds_to_resolve(paragraphs: Sequence[Paragraph], placed: Placed, schema: Schema) -> float:
    gc.collect()
    begun = time.process_time()
    resolver = Resolver(paragraphs)
    for element, start, events in placed:
        resolver.link_events(element, start, events, schema)
    return round(time.process_time() - begun, 3)


def growth(paragraphs: Sequence[Paragraph], placed: Placed, schema: Schema) -> float:
    """The time for a script ten times over, divided by the time for it once."""
    scenes = paragraphs[-1].scene + 1
    long = [replace(p, scene=p.scene + n * scenes) for n in range(10) for p in paragraphs]
    again = [(e + n * len(paragraphs), *rest) for n in range(10) for e, *rest in placed]
    once = seconds_to_resolve(paragraphs, placed, schema)
    return round(seconds_to_resolve(long, again, schema) / once, 1)  # type: ignore[arg-type]


def implied_in(path: Path, predict: Predict, schema: Schema) -> Iterator[str]:
    paragraphs = read_script(path)
    resolver = Resolver(paragraphs)
    for element, start, events in predict(path, paragraphs):
        for event in resolver.link_events(element, start, events, schema):
            text, (first, last) = paragraphs[element].text, (start + n for n in event.trigger)
            earlier = [p.text[-90:] for p in paragraphs[max(element - 6, 0) : element]]
            later = [p.text[:60] for p in paragraphs[element + 1 : element + 4]]
            before = " ¶ ".join([*earlier, text[:first]])[-220:]
            after = " ¶ ".join([text[last:], *later])[:120]
            for each in event.implied or ():
                answer = f"{event.type}, {each.role}: {each.character}"
                yield f"{before}[{text[first:last]}]{after} => {answer}"


def measure(folder: Path, predict: Predict, schema: Schema) -> Json:
    films = [MarkedFilm.load(path) for path in sorted(folder.glob("*.txt"))]
    placed, seconds = [], {}
    for film in films:
        begun = time.process_time()
        placed.append(predict(film.path, film.paragraphs))
        seconds[film.path.stem] = {
            "predict": round(time.process_time() - begun, 2),
            "resolve": seconds_to_resolve(film.paragraphs, placed[-1], schema),
        }
    tenfold = growth(films[0].paragraphs, placed[0], schema)
    return {**accuracy(films, placed, schema), "cpu_seconds": seconds, "tenfold": tenfold}


def sample(scripts: Sequence[Path], predict: Predict, schema: Schema) -> list[str]:
    found = [line for path in scripts for line in implied_in(path, predict, schema)]
    chosen = random.Random(0).sample(found, min(len(found), 100))
    return [f"{len(found)} implied", *(f"{n} {line}" for n, line in enumerate(chosen, 1))]


def main() -> None:
    from extraction.commands.models import model_folder
    from extraction.prediction.model import Model

    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("model")
    parser.add_argument("films", type=Path)
    parser.add_argument("--check", type=Path, nargs="+", default=[])
    options = parser.parse_args()
    model = Model.load(model_folder(options.model))

    def predict(path: Path, paragraphs: Sequence[Paragraph]) -> Placed:
        sentences = list(action_sentences(path, paragraphs))
        found = model.predict(sentence.text for _, _, sentence in sentences)
        return [(e, start, p.events) for (e, start, _), p in zip(sentences, found, strict=True)]

    print(json.dumps(measure(options.films, predict, model.schema), indent=2))
    if options.check:
        print(*sample(options.check, predict, model.schema), sep="\n")


if __name__ == "__main__":
    main()
