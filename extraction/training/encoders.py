"""Choose and load the encoder that training starts from."""

from collections.abc import Sequence

import torch

from extraction.languages import ENGLISH
from extraction.networks.build import OWN_ENCODERS
from extraction.networks.encoder import Encoder
from extraction.networks.pretrained import Pretrained
from extraction.progress import Progress
from extraction.training.recipe import FAST_ENCODERS, STRONG_ENCODERS, Recipe


def first_encoder(
    recipe: Recipe,
    device: torch.device,
    language: str,
    texts: Sequence[str],
    progress: Progress,
) -> tuple[str, Encoder]:
    """Return the encoder's name and the encoder. Only a model's own encoder reads `texts`."""
    if own := recipe.own_encoder:
        return own.name, OWN_ENCODERS[own.name].from_texts(texts, recipe.without, progress)
    name, layers = pretrained_for(recipe, device, language)
    return name, Pretrained.load(name, recipe.layers or layers, untrained=True)


def pretrained_for(recipe: Recipe, device: torch.device, language: str) -> tuple[str, int | None]:
    """The encoder's name, and how many of its layers are kept unless the recipe says."""
    if recipe.encoder:
        return recipe.encoder, None
    if device.type != "cuda":
        return FAST_ENCODERS[language]
    papers = recipe.kind.paper_encoder if language == ENGLISH else None
    return papers or STRONG_ENCODERS[language], None
