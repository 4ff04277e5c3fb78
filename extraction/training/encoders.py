"""Choose and load the encoder that training starts from."""

from collections.abc import Sequence

import torch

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
    usual = (STRONG_ENCODERS[language], None) if device.type == "cuda" else FAST_ENCODERS[language]
    name, layers = (recipe.encoder, None) if recipe.encoder else usual
    return name, Pretrained.load(name, recipe.layers or layers)
