"""Count the keys that confirm a film's links: python -m benchmarks.linking FILMS PREDICTED

FILMS holds NAME.txt with NAME.mentions.jsonl, in which people linked mentions to characters.
PREDICTED holds NAME.jsonl from `scenemark predict`, whose events stand in for accepted labels.
A scripted person gets each page of the Link queue, and makes each marked argument right by
the fewest keys. Nobody marked the other choices, so they are only counted, and `--sample N`
prints some of each kind to judge.
"""

import json
import os
import random
import sys
from collections import Counter, defaultdict
from collections.abc import Iterator
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any, NamedTuple

import click

from annotator.commands.database import open_database
from benchmarks.marked_films import MarkedFilm
from extraction.events import Json, Span
from extraction.formats.native import read_sentences

SEARCH_KEYS = 5  # the link's letter, "/", two letters of the name, and Enter


class Choice(NamedTuple):
    kind: str
    given: tuple[str, ...]
    guesses: list[str]  # what its letter steps through
    numbered: list[str]
    marked: str | None
    context: str


def keys_to(wanted: str | None, choice: Choice) -> int:
    """None is a character whom the cast lacks, or has under a name that means someone else."""
    if choice.given == (wanted,):
        return 0
    ways = [SEARCH_KEYS, *([2] if wanted in choice.numbered else [])]
    return min(ways + [n for n, name in enumerate(choice.guesses, 1) if name == wanted])


def scenes_in_queue(script: Path, predicted: Path) -> Iterator[tuple[Any, dict[int, int]]]:
    """Each scene as the page gets it, and each sentence's paragraph."""
    from annotator.administration.people import find_or_add_user, set_role
    from annotator.administration.projects import create_project
    from annotator.corpus.models import Sentence, Stage
    from annotator.importing.films import Details
    from annotator.importing.importer import Importer
    from annotator.labelling.labels import store_labels
    from annotator.labelling.linking.leases import Desk
    from annotator.labelling.linking.payloads import scene_json
    from annotator.labelling.models import Source
    from annotator.projects.models import Role

    project = create_project(script.stem, by=None, link_queue=True)
    member = set_role(project, find_or_add_user("linker"), Role.ANNOTATOR, by=None)
    Importer(project, by=None, details=Details()).run([script], tell=lambda report: None)
    events = {row.text: row.events for row in read_sentences(predicted)}
    sentences = Sentence.objects.live(project)
    own = sentences.exclude(stage=Stage.DUPLICATE)
    store_labels(project, [(s, events.get(s.text, ())) for s in own], Source.IMPORTED)
    own.update(stage=Stage.ACCEPTED)
    paragraphs, desk = dict(sentences.values_list("pk", "paragraph__position")), Desk(member)
    for assignment in desk.hold(sentences.count()):
        yield scene_json(desk, assignment), paragraphs


def choices_in(sentence: Json, scene: Json, paragraph: int, film: MarkedFilm) -> Iterator[Choice]:
    lines = scene["lines"][max(sentence["line"] - 5, 0) : sentence["line"] + 1]
    context, decided = " / ".join(line["text"] for line in lines)[-600:], set()

    def choice(kind: str, given: list[str], at: Json, taken: list[str], words: str) -> Choice:
        near = [*sentence["candidates"][f"{at['start']}-{at['end']}"], *scene["people"]]
        guesses = [name for name in dict.fromkeys(near) if [name] != given and name not in taken]
        about = f"{context}\n  {words} in: {sentence['text']}"
        return Choice(kind, tuple(given), guesses, scene["people"], None, about)

    for event in sentence["events"]:
        taken = [name for argument in event["arguments"] for name in who(argument)]
        for role in scene["person_roles"][event["type"]]:
            named = [argument for argument in event["arguments"] if argument["role"] == role]
            for argument in named:
                span = Span(*(sentence["start"] + argument[key] for key in ("start", "end")))
                if span not in decided:
                    decided.add(span)
                    made = choice("unmarked", who(argument), argument, [], argument["text"])
                    for case in film.marked([(paragraph, span)]):
                        made = made._replace(kind="marked", marked=case.character)
                    yield made
            if not named:
                given = [i["character"] for i in event.get("implied", ()) if i["role"] == role]
                words = f"{role} of {event['type']} {event['trigger']['text']}"
                yield choice("implied" if given else "empty", given, event["trigger"], taken, words)


def who(argument: Json) -> list[str]:
    return [argument["character"]] if "character" in argument else argument.get("characters", [])


def our_names(marked: list[Choice]) -> dict[str | None, str]:
    """Pair the marked names one to one with ours, the commonest pairs first."""
    paired: dict[str | None, str] = {}
    for (ours, theirs), _ in Counter((c.given, c.marked) for c in marked).most_common():
        if len(ours) == 1 and theirs not in paired and ours[0] not in paired.values():
            paired[theirs] = ours[0]
    return paired


def measure(script: Path, predicted: Path, by_kind: dict[str, list[Choice]]) -> Counter[str]:
    film, counts, choices = MarkedFilm.load(script), Counter[str](), list[Choice]()
    for scene, paragraphs in scenes_in_queue(script, predicted):
        counts["enters"] += 1
        for sentence in scene["sentences"]:
            counts["events"] += len(sentence["events"])
            choices += choices_in(sentence, scene, paragraphs[sentence["id"]], film)
    names = our_names([choice for choice in choices if choice.marked])
    for choice in choices:
        counts[choice.kind] += 1
        by_kind[choice.kind].append(choice)
        if choice.marked:
            keys = keys_to(names.get(choice.marked), choice)
            counts.update(changed=keys > 0, by_one_key=keys == 1, keys=keys)
    return counts


def report(name: str, counts: Counter[str]) -> None:
    each = round((counts["enters"] + counts["keys"]) / counts["events"], 3)
    print(json.dumps({"film": name, "actions_per_event": each, **counts}), flush=True)


@click.command(help=__doc__)
@click.argument("films", type=click.Path(exists=True, path_type=Path))
@click.argument("predicted", type=click.Path(exists=True, path_type=Path))
@click.option("--sample", default=0)
def main(films: Path, predicted: Path, sample: int) -> None:
    total, by_kind = Counter[str](), defaultdict[str, list[Choice]](list)
    with TemporaryDirectory() as home:
        os.environ.update(SCENEMARK_HOME=home, DATABASE_URL="")
        open_database()
        for script in sorted(films.glob("*.txt")):
            counts = measure(script, predicted / f"{script.stem}.jsonl", by_kind)
            report(script.stem, counts)
            total += counts
    report("all", total)
    for kind in ("unmarked", "implied", "empty"):
        for each in random.Random(0).sample(by_kind[kind], min(sample, len(by_kind[kind]))):
            print(f"{kind}: {each.context}\n  {each.given}, {each.guesses[:4]}", file=sys.stderr)


if __name__ == "__main__":
    main()
