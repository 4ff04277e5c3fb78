"""Let the network see where templates match, as evidence of triggers."""

from collections.abc import Sequence

import numpy as np
import torch
from torch import Tensor, nn
from torch.nn import functional

from extraction.networks.config import ModelConfig
from extraction.networks.windows import Indices, Window
from extraction.screening.inflection import forms
from extraction.screening.screen import Screen

# A word's place in a match. 0 is outside any.
WHOLE, FIRST, LATER = 1, 2, 3
FIRST_GAINS = (-1.5, 2.0, 1.5, 0.0)  # in log-odds, by place
HIDDEN_SHARE = 0.1  # of the words' matches in training, so that the words themselves count too


class TemplateEvidence(nn.Module):
    """b: windows, n: words, k: event types, d: width"""

    def __init__(self, config: ModelConfig) -> None:
        super().__init__()
        self.screen = Screen(
            config.templates, lambda word: config.word_forms.get(word) or forms(word)
        )
        self.types = {name: index for index, name in enumerate(config.schema.event_types)}
        self.by_type = nn.Parameter(torch.randn(len(self.types), LATER, config.width) * 0.1)
        self.shared = nn.Parameter(torch.randn(LATER, config.width) * 0.2)
        self.gains = nn.Parameter(torch.tensor(FIRST_GAINS))

    def places(self, windows: Sequence[Window]) -> Indices:  # [b, n, k]
        table = np.zeros(
            (len(windows), max(len(w.words) for w in windows), len(self.types)), np.int64
        )
        for row, window in zip(table, windows, strict=True):
            offset = window.words[0].start
            starts = np.array([word.start - offset for word in window.words])
            for match in self.screen.matches(window.text[offset : window.words[-1].end]):
                first, stop = starts.searchsorted((match.start, match.end))
                own = row[first:stop, self.types[match.type]]
                places = [WHOLE] if len(own) == 1 else [FIRST, *[LATER] * (len(own) - 1)]
                own[:] = np.where(own == 0, places, np.minimum(own, places))
        return table

    def forward(self, places: Tensor) -> tuple[Tensor, Tensor]:
        """[b, n, k] -> additions to each word's state [b, n, d], and to its log-odds [b, n, k]."""
        if self.training:
            places = places * (torch.rand_like(places[..., :1], dtype=torch.float) > HIDDEN_SHARE)
        marks = functional.one_hot(places, LATER + 1).float()  # [b, n, k, 4]
        states = marks[..., 1:].flatten(2) @ (self.by_type + self.shared).flatten(0, 1)
        return states, (marks * self.gains).sum(-1)
