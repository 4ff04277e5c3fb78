"""Write CoNLL BIO: a token a line, tabs between columns, and an empty line after a sentence.

One file tags every trigger of each sentence. Another repeats the sentence for each event, with
that event's trigger and arguments, because one column cannot say whose argument a span is.
"""

from collections.abc import Iterable
from pathlib import Path

from extraction.events import Event, Sentence, Span
from extraction.formats.losses import Size, count_lost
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
            triggers.write(_trigger_block(tokens, lose))
            arguments.writelines(_event_block(tokens, event, lose) for event in tokens.events)


def _trigger_block(tokens: Tokens, lose: Lose) -> str:
    labels = list(dict.fromkeys((event.type, event.trigger) for event in tokens.events))
    tags = _tags(tokens, labels)
    for _ in range(len(labels) - _tagged(tags)):
        lose("trigger left out of the triggers file, because it overlaps another")
    return _block(tokens, tags)


def _event_block(tokens: Tokens, event: Event, lose: Lose) -> str:
    roles = _tags(tokens, [(argument.role, argument.span) for argument in event.arguments])
    count_lost(Size.of([event]), Size(1, _tagged(roles)), "it overlaps another", lose)
    return _block(tokens, _tags(tokens, [(event.type, event.trigger)]), roles)


def _tags(tokens: Tokens, labels: list[tuple[str, Span]]) -> list[str]:
    """Of labels that overlap, the shorter stay, which keeps the most."""
    tags = ["O"] * len(tokens.words)
    placed = (("_".join(name.split()), *tokens.of(span)) for name, span in labels)
    for name, first, after in sorted(placed, key=lambda label: label[2] - label[1]):
        if set(tags[first:after]) == {"O"}:
            tags[first:after] = [f"B-{name}", *[f"I-{name}"] * (after - first - 1)]
    return tags


def _tagged(tags: list[str]) -> int:
    return sum(tag.startswith("B-") for tag in tags)


def _block(tokens: Tokens, *columns: list[str]) -> str:
    words = ("_".join(word.split()) or "_" for word in tokens.words)
    return "".join("\t".join(row) + "\n" for row in zip(words, *columns, strict=True)) + "\n"
