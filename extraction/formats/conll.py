"""Write CoNLL BIO: a token a line, tabs between columns, and an empty line after a sentence.

One file tags every trigger of each sentence. Another repeats the sentence for each event, with
that event's trigger and arguments, because one column cannot say whose argument a span is.
"""

from collections.abc import Iterable
from pathlib import Path

from extraction.events import Sentence, Span
from extraction.formats.report import Lose, Report
from extraction.formats.tokens import Tokens
from extraction.schema import Schema


def write(
    folder: Path, split: str, sentences: Iterable[Sentence], schema: Schema, report: Report
) -> None:
    with (
        (folder / f"{split}.triggers.conll").open("w", encoding="utf-8", newline="") as triggers,
        (folder / f"{split}.arguments.conll").open("w", encoding="utf-8", newline="") as arguments,
    ):
        for sentence in sentences:
            lose = report.loser(sentence.id)
            lose("sentence's id, film, spacing and extra keys left out")
            tokens = Tokens(sentence, lose)
            words = ["_".join(word.split()) or "_" for word in tokens.words]
            labels = [(event.type, tokens.of(event.trigger)) for event in sentence.events]
            triggers.write(_block(words, _tags(labels, len(words), "trigger", lose)))
            for event, label in zip(sentence.events, labels, strict=True):
                roles = [(argument.role, tokens.of(argument.span)) for argument in event.arguments]
                own = _tags([label], len(words), "trigger", lose)
                arguments.write(_block(words, own, _tags(roles, len(words), "argument", lose)))


def _tags(labels: list[tuple[str, Span]], size: int, what: str, lose: Lose) -> list[str]:
    """Of labels that overlap, the shorter stay, which keeps the most."""
    tags = ["O"] * size
    for name, (first, after) in sorted(dict.fromkeys(labels), key=lambda x: x[1].end - x[1].start):
        if set(tags[first:after]) != {"O"}:
            lose(f"{what} left out of the {what}s file, because it overlaps another")
        else:
            name = "_".join(name.split())
            tags[first:after] = [f"B-{name}", *[f"I-{name}"] * (after - first - 1)]
    return tags


def _block(*columns: list[str]) -> str:
    return "".join("\t".join(row) + "\n" for row in zip(*columns, strict=True)) + "\n"
