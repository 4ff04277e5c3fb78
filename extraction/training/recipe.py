"""What to train. Whatever is left open is chosen to suit the data and the device."""

import os
from collections.abc import Collection
from dataclasses import dataclass, field
from pathlib import Path

from extraction.errors import InputError
from extraction.syntax.parsers import PARSERS

MODELS = ("src-gat", "src-gat-paper")
GRAPHS = ("auto", "predicted", "parsed", "chain", "none")
CONCEPTS = ("both", "triggers", "arguments", "none")


def _default_parser() -> str:
    return os.environ.get("SCENEMARK_PARSER") or "auto"


def _default_parser_folder() -> Path | None:
    return Path(folder) if (folder := os.environ.get("SCENEMARK_PARSER_FOLDER")) else None


@dataclass(frozen=True)
class Recipe:
    model: str = "src-gat"
    encoder: str | None = None  # a Hugging Face name or a folder
    seed: int = 0
    parser: str = field(default_factory=_default_parser)
    parser_folder: Path | None = field(default_factory=_default_parser_folder)
    epochs: int | None = None
    start_from: Path | None = None  # a saved model, whose encoder and weights carry over
    graph: str = "auto"
    concepts: str = "both"  # the stages that use concept attention
    share: float = 1.0  # of the training sentences, for learning curves

    def __post_init__(self) -> None:
        _check("model", self.model, MODELS)
        _check("parser", self.parser, PARSERS)
        _check("graph", self.graph, GRAPHS)
        _check("choice of concepts", self.concepts, CONCEPTS)
        if self.model == "src-gat-paper" and self.graph in ("predicted", "none"):
            raise InputError("src-gat-paper needs the graph 'parsed' or 'chain'.")
        if self.epochs is not None and self.epochs < 1:
            raise InputError("Training needs at least one epoch.")
        if not 0 < self.share <= 1:
            raise InputError("The share of sentences must be above 0 and at most 1.")
        if not 0 <= self.seed < 2**32:
            raise InputError(f"The seed must be from 0 to {2**32 - 1}.")


def _check(what: str, value: str, choices: Collection[str]) -> None:
    if value not in choices:
        raise InputError(f"There is no {what} {value!r}. Choose from: {', '.join(choices)}.")
