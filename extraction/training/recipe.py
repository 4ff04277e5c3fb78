"""What to train. Whatever is left open is chosen to suit the data and the device."""

import os
from collections.abc import Collection
from dataclasses import dataclass, field
from pathlib import Path

from extraction.errors import InputError
from extraction.languages import LANGUAGES
from extraction.networks.blueprint import WORD2VEC
from extraction.syntax.parsers import PARSERS

# Each model, and the parts that it can do without.
_MASKDG = (
    "wvem",
    "indrnn",
    "maskam",
    "dgam",
    "main-loss",
    "indrnn-loss",
    "maskam-loss",
    "dgam-loss",
)
MODELS = {
    "src-gat": ("fine-tuning", "masking", "priors", "reader"),
    "src-gat-paper": (),
    "maskdg": (*_MASKDG, "fine-tuning", "masking"),
    "maskdg-paper": _MASKDG,
}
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
    layers: int | None = None  # of the encoder to keep, from the bottom up
    language: str | None = None  # by default, judged by the letters
    seed: int = 0
    parser: str = field(default_factory=_default_parser)
    parser_folder: Path | None = field(default_factory=_default_parser_folder)
    epochs: int | None = None
    start_from: Path | None = None  # a saved model, whose encoder and weights carry over
    graph: str = "auto"
    concepts: str = "both"  # the stages that use concept attention
    share: float = 1.0  # of the training sentences, for learning curves
    without: tuple[str, ...] = ()  # parts of the model to turn off

    def __post_init__(self) -> None:
        _check("model", self.model, MODELS)
        _check("parser", self.parser, PARSERS)
        if self.language is not None:
            _check("language", self.language, LANGUAGES)
        _check("graph", self.graph, GRAPHS)
        _check("choice of concepts", self.concepts, CONCEPTS)
        if self.model == "src-gat-paper" and self.graph in ("predicted", "none"):
            raise InputError("src-gat-paper needs the graph 'parsed' or 'chain'.")
        for part in self.without:
            _check(f"part of {self.model} called", part, MODELS[self.model])
        if self.is_maskdg and (self.graph, self.concepts) != ("auto", "both"):
            raise InputError(f"{self.model} has neither a parse tree nor concepts to choose.")
        if self.encoder == WORD2VEC and not self.is_maskdg:
            raise InputError(f"{self.model} needs a pretrained encoder. Only maskdg does without.")
        if self.layers is not None and (self.layers < 1 or self.uses_word2vec):
            raise InputError("Keep at least one layer, of a pretrained encoder.")
        if self.epochs is not None and self.epochs < 1:
            raise InputError("Training needs at least one epoch.")
        if not 0 < self.share <= 1:
            raise InputError("The share of sentences must be above 0 and at most 1.")
        if not 0 <= self.seed < 2**32:
            raise InputError(f"The seed must be from 0 to {2**32 - 1}.")

    @property
    def is_maskdg(self) -> bool:
        return self.model.startswith("maskdg")

    @property
    def uses_word2vec(self) -> bool:
        return self.is_maskdg and self.encoder in (None, WORD2VEC)

    def continues(self, model: str, encoder: str) -> bool:
        """Whether an earlier model of this kind and encoder is one to start from."""
        wanted = WORD2VEC if self.uses_word2vec else self.encoder or encoder
        return (model, encoder) == (self.model, wanted)


def _check(what: str, value: str, choices: Collection[str]) -> None:
    if value not in choices:
        known = f"Choose from: {', '.join(choices)}." if choices else "There is none to choose."
        raise InputError(f"There is no {what} {value!r}. {known}")
