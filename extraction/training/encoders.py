"""The encoder that a run starts from."""

from collections.abc import Sequence

import torch

from extraction.languages import CHINESE, ENGLISH, OTHER
from extraction.networks.blueprint import WORD2VEC
from extraction.networks.encoder import Encoder
from extraction.networks.pretrained import Pretrained
from extraction.networks.word_vectors import WordVectors
from extraction.progress import Progress
from extraction.training.recipe import Recipe
from extraction.training.word2vec import learn_vectors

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
    """Its name, and the encoder. `texts` are what word2vec may learn from."""
    if recipe.uses_word2vec:
        encoder = WordVectors.untaught(texts)
        if "wvem" not in recipe.without:
            learn_vectors(encoder, texts, lambda share: progress(share, "Learning word vectors"))
        return WORD2VEC, encoder
    name, layers = (recipe.encoder, None) if recipe.encoder else DEFAULTS[device.type, language]
    return name, Pretrained.load(name, recipe.layers or layers)
