"""Choose and load the encoder that training starts from."""

from collections.abc import Sequence

import torch

from extraction.languages import CHINESE, ENGLISH, OTHER
from extraction.networks.build import OWN_ENCODERS
from extraction.networks.encoder import Encoder
from extraction.networks.pretrained import Pretrained
from extraction.progress import Progress
from extraction.training.recipe import Recipe

# By device and language: a name, and how many of its layers to keep. The top two of a sentence
# encoder serve the whole sentence, and add nothing for its words.
DEFAULTS = {
    ("cpu", ENGLISH): ("sentence-transformers/all-MiniLM-L12-v2", 10),
    ("cpu", CHINESE): ("google-bert/bert-base-chinese", 3),
    ("cpu", OTHER): ("sentence-transformers/paraphrase-multilingual-MiniLM-L12-v2", 10),
    ("cuda", ENGLISH): ("FacebookAI/roberta-base", None),
    ("cuda", CHINESE): ("google-bert/bert-base-chinese", None),
    ("cuda", OTHER): ("google-bert/bert-base-multilingual-cased", None),
}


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
    name, layers = (recipe.encoder, None) if recipe.encoder else DEFAULTS[device.type, language]
    return name, Pretrained.load(name, recipe.layers or layers)
