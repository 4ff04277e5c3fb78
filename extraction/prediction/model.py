"""A trained network as a predictor."""

import math
from collections.abc import Iterable, Iterator
from dataclasses import replace
from pathlib import Path
from typing import Any

import torch

from extraction.networks.device import best_device
from extraction.networks.layer import freeze_layers
from extraction.networks.network import Network
from extraction.networks.windows import add_trees
from extraction.prediction.decoding import NEAR_MISS_CONFIDENCE, Decoder
from extraction.prediction.folder import load_model
from extraction.prediction.predictor import Prediction, Predictor
from extraction.prediction.spans import find
from extraction.schema import Schema
from extraction.syntax.parsers import find_parser
from extraction.text import check_text
from extraction.training.recipe import MODELS

__all__ = ["Model", "Prediction"]

# Characters read ahead, to sort texts by length. Each text counts as at least SHORTEST.
READ_AHEAD = {"cpu": 60_000, "mps": 60_000, "cuda": 600_000}
SHORTEST = 50


class Model(Predictor):
    def __init__(
        self, network: Network[Any], decoder: Decoder, parser_folder: Path | None = None
    ) -> None:
        self.network, self.decoder = network, decoder
        config = network.config
        self.parser = None
        if config.graph == "parsed" and config.parser:
            folder = parser_folder or config.parser_folder
            self.parser = find_parser(
                config.parser,
                config.language,
                Path(folder) if folder else None,
                entities=MODELS[config.model].needs_entities,
            )

    @classmethod
    def load(
        cls, folder: Path | str, *, device: str | None = None, parser_folder: Path | None = None
    ) -> "Model":
        """Open a saved model, on a GPU if there is one. Only the graph "parsed" needs a parser."""
        network, decoder = load_model(Path(folder), only_to_predict=True)
        freeze_layers(network.to(torch.device(device) if device else best_device()))
        return cls(network, decoder, parser_folder)

    @property
    def schema(self) -> Schema:
        return self.network.config.schema

    def predict(self, texts: Iterable[str], *, near_misses: bool = False) -> Iterator[Prediction]:
        """One prediction for each text, in order. Memory does not grow with their number.

        Near misses cost a search for their arguments, so they are found only on request.
        """
        if isinstance(texts, str):
            raise TypeError("predict takes several texts; put a single one in a list")
        decoder = self.decoder
        min_logit = min(
            decoder.min_trigger_logit,
            decoder.triggers.logit(NEAR_MISS_CONFIDENCE) if near_misses else math.inf,
        )
        for chunk in _chunks(texts, READ_AHEAD[self.network.device.type]):
            windows = self.network.encoder.windows(chunk)
            if self.network.needs_trees:
                add_trees(windows, self.parser)
            for found in find(self.network, windows, len(chunk), min_logit):
                prediction = decoder(found)
                if near_misses:
                    prediction = replace(prediction, near_misses=decoder.near_misses(found))
                yield prediction


def _chunks(texts: Iterable[str], limit: int) -> Iterator[list[str]]:
    chunk: list[str] = []
    size = 0
    for text in texts:
        check_text(text)
        chunk.append(text)
        size += max(len(text), SHORTEST)
        if size >= limit:
            yield chunk
            chunk, size = [], 0
    yield chunk
