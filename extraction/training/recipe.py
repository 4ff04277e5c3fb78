"""What to train. Whatever is left open is chosen to suit the data and the device."""

import math
import os
from collections.abc import Collection
from dataclasses import dataclass, field
from pathlib import Path

from extraction.errors import InputError
from extraction.languages import CHINESE, ENGLISH, LANGUAGES, OTHER
from extraction.networks.kind import ModelKind, OwnEncoder
from extraction.networks.maskdg.kinds import MASKDG, MASKDG_PAPER
from extraction.networks.srcgat.kinds import SRC_GAT, SRC_GAT_PAPER
from extraction.screening.pattern import Template
from extraction.syntax.parsers import PARSERS
from extraction.training.teaching import Renaming

MODELS = {
    "src-gat": SRC_GAT,
    "src-gat-paper": SRC_GAT_PAPER,
    "maskdg": MASKDG,
    "maskdg-paper": MASKDG_PAPER,
}
# The defaults on a CPU: a name, and how many of its layers to keep. The top two of a sentence
# encoder serve the whole sentence, and add nothing for its words.
FAST_ENCODERS = {
    ENGLISH: ("sentence-transformers/all-MiniLM-L12-v2", 10),
    CHINESE: ("google-bert/bert-base-chinese", 3),
    OTHER: ("sentence-transformers/paraphrase-multilingual-MiniLM-L12-v2", 10),
}
# The defaults on a GPU, and the teachers' encoders.
STRONG_ENCODERS = {
    ENGLISH: "FacebookAI/roberta-base",
    CHINESE: "google-bert/bert-base-chinese",
    OTHER: "google-bert/bert-base-multilingual-cased",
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
    # Whether a parser that was not asked for by name may be downloaded now.
    download_parser: bool = field(default=True, repr=False)
    epochs: int | None = None
    start_from: Path | None = None  # a saved model, whose encoder and weights carry over
    renaming: Renaming = field(default_factory=Renaming, repr=False)  # since that model
    rate_share: float = field(default=1.0, repr=False)  # of the usual learning rates
    graph: str = "auto"
    concepts: str = "both"  # the stages that use concept attention
    share: float = 1.0  # of the training sentences, for learning curves
    without: tuple[str, ...] = ()  # parts of the model to turn off
    # SRC-GAT reads their matches as evidence of triggers, and keeps a copy of them.
    templates: tuple[Template, ...] = field(default=(), repr=False)

    def __post_init__(self) -> None:
        _check("model", self.model, MODELS)
        _check("parser", self.parser, PARSERS)
        if self.language is not None:
            _check("language", self.language, LANGUAGES)
        _check("graph", self.graph, GRAPHS)
        _check("choice of concepts", self.concepts, CONCEPTS)
        for part in self.without:
            _check(f"part of {self.model} called", part, self.kind.parts)
        if not self.kind.graphs and (self.graph, self.concepts) != ("auto", "both"):
            raise InputError(f"{self.model} has neither a parse tree nor concepts to choose.")
        if self.graph not in ("auto", *self.kind.graphs):
            graphs = " or ".join(map(repr, self.kind.graphs))
            raise InputError(f"{self.model} needs the graph {graphs}.")
        own_names = {kind.own_encoder.name for kind in MODELS.values() if kind.own_encoder}
        if self.encoder in own_names and not self.own_encoder:
            raise InputError(f"{self.model} needs a pretrained encoder, not {self.encoder}.")
        if self.layers is not None and (self.layers < 1 or self.own_encoder):
            raise InputError("Keep at least one layer, of a pretrained encoder.")
        if self.epochs is not None and self.epochs < 1:
            raise InputError("Training needs at least one epoch.")
        if not 0 < self.share <= 1:
            raise InputError("The share of sentences must be above 0 and at most 1.")
        if not 0 <= self.seed < 2**32:
            raise InputError(f"The seed must be from 0 to {2**32 - 1}.")

    @property
    def kind(self) -> ModelKind:
        return MODELS[self.model]

    @property
    def own_encoder(self) -> OwnEncoder | None:
        """The encoder that this run trains on unlabelled text, or None for a pretrained one."""
        own = self.kind.own_encoder
        return own if own and self.encoder in (None, own.name) else None

    def continues(self, model: str, encoder: str) -> bool:
        """Whether this run can start from an earlier model of that kind and encoder."""
        wanted = self.own_encoder.name if self.own_encoder else self.encoder or encoder
        return (model, encoder) == (self.model, wanted)


def usual_epochs(sentences: int) -> int:
    """For a pretrained encoder on a CPU: 20 for 50 sentences, 6 for 500 and 4 for 5,000."""
    return round(min(30, max(1000 / sentences, 2.5 + 80 / math.sqrt(sentences))))


def _check(what: str, value: str, choices: Collection[str]) -> None:
    if value not in choices:
        known = f"Choose from: {', '.join(choices)}." if choices else "There is none to choose."
        raise InputError(f"There is no {what} {value!r}. {known}")
