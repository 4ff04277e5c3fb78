"""From a recipe and sentences to a network that is ready to learn, and windows for it to read."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Any

import torch

from extraction.errors import InputError
from extraction.events import Sentence
from extraction.networks.blueprint import Blueprint
from extraction.networks.build import build_network
from extraction.networks.device import best_device
from extraction.networks.encoder import Encoder
from extraction.networks.network import Network
from extraction.networks.windows import Window, add_trees
from extraction.prediction.folder import load_model
from extraction.schema import Schema
from extraction.syntax.parsers import find_parser
from extraction.syntax.tree import Parser
from extraction.training.examples import add_labels, fit_to_labels, language_of
from extraction.training.plan import ENCODERS
from extraction.training.recipe import Recipe
from extraction.training.report import Progress
from extraction.training.warm_start import carry_over

PARSE_AT_ONCE = 64


@dataclass(frozen=True)
class Prepared:
    network: Network[Any]
    train: list[Window]
    dev: list[Window]
    warm: bool
    notes: list[str]


def prepare(
    schema: Schema,
    train: Sequence[Sentence],
    dev: Sequence[Sentence],
    recipe: Recipe,
    progress: Progress,
) -> Prepared:
    notes: list[str] = []
    device, language = best_device(), language_of(train)
    progress(0, "Looking for a parser")
    graph, parser = _choose_graph(recipe, language, notes)
    progress(0.2, "Loading the encoder")
    torch.manual_seed(recipe.seed)
    earlier = _earlier_network(recipe, notes)
    name = earlier.blueprint.encoder if earlier else recipe.encoder
    name = name or ENCODERS[device.type, language == "en"]
    encoder = earlier.encoder if earlier else Encoder.load(name)

    progress(0.4, "Reading the sentences")
    windows, dev_windows = (encoder.cut([s.text for s in part]) for part in (train, dev))
    add_labels(windows, train, schema)
    folder = recipe.parser_folder if graph == "parsed" else None
    blueprint = Blueprint(
        schema,
        recipe.model,
        name,
        graph,
        recipe.concepts,
        language or "en",
        parser.name if parser else None,
        str(folder.resolve()) if folder else None,
    )
    blueprint = fit_to_labels(blueprint, windows)
    if not any(window.events for window in windows):
        raise InputError("None of the training sentences has an event to learn from.")
    unparsed = windows if graph == "predicted" else windows + dev_windows
    for start in range(0, len(unparsed), PARSE_AT_ONCE):
        progress(
            0.4 + 0.6 * start / len(unparsed), "Parsing" if parser else "Reading the sentences"
        )
        add_trees(unparsed[start : start + PARSE_AT_ONCE], parser)
    relations = {name for w in windows if w.tree for name in w.tree.relations} - {"next"}
    network = build_network(encoder, replace(blueprint, relations=("next", *sorted(relations))))
    if earlier:
        carry_over(earlier, network)
    return Prepared(network.to(device), windows, dev_windows, earlier is not None, notes)


def _choose_graph(
    recipe: Recipe, language: str | None, notes: list[str]
) -> tuple[str, Parser | None]:
    printed = recipe.model == "src-gat-paper"
    if recipe.graph in ("chain", "none"):
        return recipe.graph, None
    parser = find_parser(recipe.parser, language, recipe.parser_folder) if language else None
    if parser:
        return (
            "parsed" if printed else "predicted"
        ) if recipe.graph == "auto" else recipe.graph, parser
    cause = "No parser model was found" if language else "No parser is set up for this language"
    if recipe.parser == "none":
        cause = "Parsing is turned off"
    if recipe.graph != "auto":
        raise InputError(f"{cause}, and the graph {recipe.graph!r} needs a parser.")
    names = ", and capitalised words stand in for named entities" if printed else ""
    notes.append(f"{cause}, so the graph is a chain of neighbouring words{names}.")
    return "chain", None


def _earlier_network(recipe: Recipe, notes: list[str]) -> Network[Any] | None:
    if not recipe.start_from:
        return None
    network, _ = load_model(recipe.start_from)
    was = network.blueprint
    if was.model == recipe.model and recipe.encoder in (None, was.encoder):
        return network
    notes.append(f"The earlier model is {was.model} on {was.encoder}, so training started afresh.")
    return None
