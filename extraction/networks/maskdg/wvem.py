"""The word vector embedding module (MaskDGNets, Eq. 1-5)."""

import torch
from torch import Tensor, nn
from torch.nn import functional

from extraction.networks.encoder import pick
from extraction.networks.maskdg.characters import CHARACTER_ROWS


class Wvem(nn.Module):
    """Add a word's reduced vector, the max pooling of its characters, and their product."""

    def __init__(self, inputs: int, letters: int, width: int) -> None:
        super().__init__()
        self.squeeze = nn.Linear(inputs, 2 * width)  # a 1x1 convolution
        self.letters = nn.EmbeddingBag(CHARACTER_ROWS, letters, mode="max", padding_idx=0)
        nn.init.normal_(self.letters.weight, std=0.1)
        self.from_word, self.from_own = nn.Linear(letters, width), nn.Linear(letters, width)

    def forward(self, vectors: Tensor, letters: Tensor, words: Tensor, mask: Tensor) -> Tensor:
        """[b, n, d], [b, n, l], [b, n], [b, n] -> [b, n, d].

        In Chinese each character has a place of its own, and `words` says which belong together.
        """
        squeezed = self.squeeze(vectors).unflatten(-1, (-1, 2)).mean(-1)
        own = self.letters(letters.flatten(0, 1)).unflatten(0, letters.shape[:2])
        groups = (words + 1) * mask  # padding keeps to itself
        pooled = own.new_zeros(len(own), int(groups.max()) + 1, own.shape[-1]).scatter_reduce(
            1, groups[..., None].expand_as(own), own, "amax", include_self=False
        )
        characters = self.from_word(_normed(pick(pooled, groups)))
        joined = torch.addcmul(squeezed + characters, squeezed, characters)
        result: Tensor = joined + self.from_own(_normed(own))
        return result


def _normed(values: Tensor) -> Tensor:
    return functional.layer_norm(values, values.shape[-1:])
