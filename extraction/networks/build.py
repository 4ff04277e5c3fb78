"""Build each kind of model's network and encoder. A new kind is listed here and in `MODELS`."""

from collections.abc import Callable
from pathlib import Path
from typing import Any

from extraction.networks.attribute_head import AttributeHead
from extraction.networks.config import ModelConfig
from extraction.networks.encoder import Encoder, TextTrainedEncoder
from extraction.networks.maskdg.kinds import WORD2VEC
from extraction.networks.maskdg.model import MaskDg
from extraction.networks.maskdg.word_vectors import WordVectors
from extraction.networks.network import Network
from extraction.networks.pretrained import Pretrained
from extraction.networks.saved_bert import SavedBert
from extraction.networks.srcgat.default import SrcGat
from extraction.networks.srcgat.printed import SrcGatPaper

NETWORKS: dict[str, Callable[[Any, ModelConfig], Network[Any]]] = {
    "src-gat": SrcGat,
    "src-gat-paper": SrcGatPaper,
    "maskdg": MaskDg,
    "maskdg-paper": MaskDg,
}
OWN_ENCODERS: dict[str, type[TextTrainedEncoder]] = {WORD2VEC.name: WordVectors}


def build_network(encoder: Encoder, config: ModelConfig) -> Network[Any]:
    network = NETWORKS[config.model](encoder, config)
    if any(config.value_counts):
        network.attribute_head = AttributeHead(network.word_width, config)
    return network


def load_encoder(folder: Path, config: ModelConfig, *, only_to_predict: bool) -> Encoder:
    if own := OWN_ENCODERS.get(config.encoder):
        return own.load(folder)
    return (only_to_predict and SavedBert.load(folder)) or Pretrained.load(folder)
