"""Replay two independent passes over a test set as two people at once, and a third after them."""

import json
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import click

from benchmarks.installation import Caller, installation
from extraction.events import events_to_json, same_events
from extraction.formats.native import read_sentences


def replay(person: Caller, queue: str, answers: Path) -> int:
    by_text = {row.text: row.events for row in read_sentences(answers)}
    done = 0
    while assignment := person.next(queue):
        text = assignment["sentence"]["text"]
        person.submit(assignment, events_to_json(by_text[text], text))
        done += 1
    return done


@click.command()
@click.argument("dataset", type=click.Path(exists=True, path_type=Path))
def main(dataset: Path) -> None:
    """DATASET has test.jsonl, and passes/ with first.jsonl, second.jsonl and third.jsonl."""
    passes = [dataset / "passes" / f"{name}.jsonl" for name in ("first", "second", "third")]
    with installation() as served:
        served.run("project", "create", "replay")
        served.run("import", "replay", dataset / "test.jsonl", "--skip-screening")
        first, second, third = (served.person(path.stem, "replay") for path in passes)

        def exported(name: str) -> Path:
            served.run("export", "replay", "--format", "jsonl", "--out", served.folder / name)
            return served.folder / name / "test.jsonl"

        with ThreadPoolExecutor(2) as pool:
            answered = list(pool.map(replay, (first, second), ["annotate"] * 2, passes))
        agreed = len(list(read_sentences(exported("agreed"))))
        adjudicated = replay(third, "adjudicate", passes[2])
        final = {row.id: row.events for row in read_sentences(exported("final"))}
        gold = list(read_sentences(dataset / "test.jsonl"))
        scores = json.loads(served.run("score", *passes[:2]))
    result = {
        "answered": answered,
        "agreed": agreed,
        "adjudicated": adjudicated,
        "exported": len(final),
        "equal_to_test": sum(r.id in final and same_events(r.events, final[r.id]) for r in gold),
        "agreement_f1": {name: round(score["f1"], 4) for name, score in scores.items()},
    }
    click.echo(json.dumps(result, indent=1))


if __name__ == "__main__":
    main()
