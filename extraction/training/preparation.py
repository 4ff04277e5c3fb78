"""Build the network that a recipe asks for, and turn the sentences into labelled windows."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from itertools import cycle, islice
from typing import Any

import numpy as np
import torch

from extraction.errors import InputError
from extraction.events import Sentence
from extraction.languages import LANGUAGES, OTHER, language_of
from extraction.networks.build import build_network
from extraction.networks.config import ModelConfig
from extraction.networks.device import best_device
from extraction.networks.encoder import Encoder
from extraction.networks.network import Network
from extraction.networks.windows import Window, add_trees
from extraction.prediction.folder import load_model
from extraction.progress import Progress, between
from extraction.schema import Schema
from extraction.screening.screen import word_forms
from extraction.syntax.parsers import find_parser
from extraction.syntax.tree import Parser
from extraction.training.encoders import first_encoder
from extraction.training.examples import add_labels, encoder_texts, fit_to_labels
from extraction.training.recipe import Recipe
from extraction.training.teaching import Teaching
from extraction.training.warm_start import carried_templates, carry_over

PARSE_AT_ONCE = 64


@dataclass(frozen=True)
class Prepared:
    network: Network[Any]
    train: list[Window]
    taught: list[Window]  # machine-labelled, each as often as it is to be read
    dev: list[Window]
    warm: bool
    notes: list[str]


def prepare(
    schema: Schema,
    train: Sequence[Sentence],
    dev: Sequence[Sentence],
    teaching: Sequence[Teaching],
    unlabelled: Iterable[str],
    recipe: Recipe,
    progress: Progress,
) -> Prepared:
    notes: list[str] = []
    device, language = best_device(), language_of([s.text for s in train], recipe.language)
    if recipe.language not in (None, language):
        stated, found = LANGUAGES[recipe.language or OTHER], LANGUAGES[language]
        notes.append(f"The sentences are not in {stated}, so the model is set up for {found}.")
    progress(0, "Looking for a parser")
    graph, parser = _choose_graph(recipe, language, notes, between(progress, 0, 0.3))
    progress(0.3, "Loading the encoder")
    torch.manual_seed(recipe.seed)
    earlier = _earlier_network(recipe, notes)
    if earlier:
        name, encoder = earlier.config.encoder, earlier.encoder
    else:
        texts = encoder_texts(train, dev, unlabelled) if recipe.own_encoder else []
        name, encoder = first_encoder(recipe, device, language, texts, between(progress, 0.3, 0.4))

    progress(0.4, "Reading the sentences")
    windows, dev_windows = (encoder.windows([s.text for s in part]) for part in (train, dev))
    add_labels(windows, train, schema)
    lessons = [_taught_windows(encoder, each, schema) for each in teaching]
    labelled = windows + [window for own in lessons for window in own]
    carried = carried_templates(
        earlier.config.templates if earlier else (), recipe.templates, recipe.renaming
    )
    templates = tuple(each for each in carried if each.type in schema.event_types)
    taught_by = dict(earlier.config.taught_by if earlier else {})
    for each in teaching:
        taught_by[each.source] = max(len(each.sentences), taught_by.get(each.source, 0))
    folder = recipe.parser_folder if graph == "parsed" else None
    config = ModelConfig(
        schema,
        recipe.model,
        name,
        graph,
        recipe.concepts,
        language,
        parser.name if parser else None,
        str(folder.resolve()) if folder else None,
        width=recipe.kind.width,
        without=tuple(sorted(set(recipe.without))),
        templates=templates,
        word_forms=word_forms(templates),
        taught_by=taught_by,
    )
    config = fit_to_labels(config, labelled)
    if not any(window.events for window in labelled):
        raise InputError("None of the training sentences has an event to learn from.")
    unparsed = labelled if graph == "predicted" else labelled + dev_windows
    for start in range(0, len(unparsed), PARSE_AT_ONCE):
        progress(
            0.4 + 0.6 * start / len(unparsed), "Parsing" if parser else "Reading the sentences"
        )
        add_trees(unparsed[start : start + PARSE_AT_ONCE], parser)
    relations = {name for w in labelled if w.tree for name in w.tree.relations} - {"next"}
    network = build_network(encoder, replace(config, relations=("next", *sorted(relations))))
    if earlier:
        carry_over(earlier, network, recipe.renaming)
    else:
        network.initialise()
    taught = [
        window
        for each, own in zip(teaching, lessons, strict=True)
        for window in islice(cycle(own), round(each.passes * len(own)))
    ]
    return Prepared(network.to(device), windows, taught, dev_windows, earlier is not None, notes)


def _taught_windows(encoder: Encoder, teaching: Teaching, schema: Schema) -> list[Window]:
    windows = encoder.windows([sentence.text for sentence in teaching.sentences])
    add_labels(windows, teaching.sentences, schema)
    if schema.attributes:
        attributes = teaching.known_attributes()
        for window in windows:
            window.known_attributes = attributes[window.source]
    if known := teaching.known(schema):
        table = np.array(known)
        for window in windows:
            window.known = table
    return windows


def _choose_graph(
    recipe: Recipe, language: str, notes: list[str], progress: Progress
) -> tuple[str, Parser | None]:
    if not recipe.kind.graphs:
        return "none", None
    if recipe.graph in ("chain", "none"):
        return recipe.graph, None
    if recipe.parser == "none":
        cause = "Parsing is turned off"
    elif language == OTHER:
        cause = "No parser is set up for this language"
    else:
        named, entities = recipe.parser != "auto", recipe.kind.needs_entities
        try:
            parser = find_parser(
                recipe.parser,
                language,
                recipe.parser_folder,
                entities=entities,
                download=recipe.download_parser or named or entities,
                progress=progress,
            )
        except InputError as error:
            if named or recipe.parser_folder:
                raise
            cause = str(error).removesuffix(".")
        else:
            return recipe.kind.graphs[0] if recipe.graph == "auto" else recipe.graph, parser
    if recipe.graph != "auto":
        raise InputError(f"{cause}, and the graph {recipe.graph!r} needs a parser.")
    note = f"{cause}, so the graph is a chain of neighbouring words"
    if recipe.kind.needs_entities:
        note += ", and capitalised words stand in for named entities"
    notes.append(f"{note}.")
    return "chain", None


def _earlier_network(recipe: Recipe, notes: list[str]) -> Network[Any] | None:
    if not recipe.start_from:
        return None
    network, _ = load_model(recipe.start_from)
    was = network.config
    if recipe.continues(was.model, was.encoder):
        return network
    notes.append(f"The earlier model is {was.model} on {was.encoder}, so training started afresh.")
    return None
