"""Give each event its attribute values. Every network shares this head."""

from collections.abc import Sequence

import numpy as np
import torch
from torch import Tensor, nn
from torch.nn import functional

from extraction.events import Attribute
from extraction.networks.batch import Batch
from extraction.networks.config import ModelConfig
from extraction.networks.cues import cues_of
from extraction.networks.offsets import offsets
from extraction.networks.windows import Window

REACH = 12
PRIOR = -4.5  # few events have a value other than the default
CUE_GAIN = 5.5  # so that a cue within three words before the trigger suffices at first
QUICK = 5.0  # scales the few lone weights, which would otherwise hardly move in a short run
MARKED_WEIGHT = 2.0  # of an event with a value, against one with the default


class AttributeHead(nn.Module):
    """A softmax for each attribute, in which the default's logit is 0.

    A value's logit comes from the trigger, and from the word that most suggests the value, such
    as "never". That word is found by a soft maximum, which favours words near the trigger.

    t: triggers, n: words, a: attributes, v: their values other than the defaults
    """

    possible: Tensor  # [types, a, v]: the attribute has the value, which training saw

    def __init__(self, width: int, config: ModelConfig) -> None:
        super().__init__()
        schema = config.schema
        self.values = schema.marked_values()
        self.names = list(schema.attributes)
        self.cues = [cues_of(value, schema) for value in self.values]
        counts = dict(zip(self.values, config.value_counts, strict=True))
        possible = [
            [
                [v[0] == name and name in own and n > 0 for v, n in counts.items()]
                for name in self.names
            ]
            for own in map(schema.attributes_of, schema.event_types)
        ]
        self.register_buffer("possible", torch.tensor(possible), persistent=False)
        size, distances = len(self.values), torch.arange(-REACH, REACH + 1.0)
        nearness = -0.35 * distances.abs() - 1.0 * (distances > 0)
        # A warm start matches the rows of `by_value` by name.
        self.trigger = nn.ParameterDict({"by_value": torch.zeros(size, width)})
        self.word = nn.ParameterDict({"by_value": torch.zeros(size, width)})
        self.bias = nn.ParameterDict({"by_value": torch.full([size], PRIOR / QUICK)})
        self.cue = nn.ParameterDict({"by_value": torch.full([size], CUE_GAIN / QUICK)})
        self.by_offset = nn.Parameter(nearness[:, None] / QUICK)
        self.scale = 160 / width  # so that a step moves the logits equally at any width

    def find_cues(self, windows: Sequence[Window]) -> Tensor:
        """[b, n, v]: whether each word is a cue of each value."""
        shape = len(windows), max(len(window.words) for window in windows), len(self.values)
        found = np.zeros(shape, np.float32)
        for row, window in enumerate(windows):
            for place, (start, _) in enumerate(window.words):
                found[row, place] = [bool(c and c.match(window.text, start)) for c in self.cues]
        return torch.from_numpy(found).to(self.possible.device)

    def gold(self, windows: Sequence[Window]) -> Tensor:
        """[t, a]: 0 for the default, 1 + a value's index, or -1 where nothing is to be learnt."""
        places = {value: n for n, value in enumerate(self.values, 1)}

        def wanted(window: Window, given: dict[str, str], name: str) -> int:
            if window.known_attributes is not None and name not in window.known_attributes:
                return -1
            return places.get((name, given.get(name, "")), 0)

        rows = [
            [wanted(window, window.attributes.get(trigger, {}), name) for name in self.names]
            for window in windows
            for trigger in window.events
        ]
        gold = torch.tensor(rows, dtype=torch.long, device=self.possible.device)
        return gold.view(-1, len(self.names))

    def forward(self, batch: Batch, words: Tensor, triggers: Tensor) -> Tensor:
        """Logits [t, a, 1 + v], for triggers given as in `Batch.triggers`."""
        assert batch.cues is not None
        rows, first, last, types = triggers.unbind(1)
        words = words.float() * self.scale
        distances = offsets(words.shape[1], first, last, REACH)  # [t, n]
        as_trigger, as_word = (
            (words @ own["by_value"].T).float().index_select(0, rows)
            for own in (self.trigger, self.word)
        )  # [t, n, v]
        nearness = functional.embedding(distances, self.by_offset)
        evidence = as_word + QUICK * (batch.cues[rows] * self.cue["by_value"] + nearness)
        inside = (distances == REACH)[..., None]
        logits = (
            evidence.masked_fill(~batch.mask[rows, :, None], -torch.inf).logsumexp(1)
            + (as_trigger * inside).sum(1) / inside.sum(1)
            + QUICK * self.bias["by_value"]
        )
        return functional.pad(
            torch.where(self.possible[types], logits[:, None], -torch.inf), (1, 0)
        )

    def losses(self, batch: Batch, words: Tensor) -> Tensor:
        """The loss of each window: [b]."""
        assert batch.attributes is not None
        logits, gold = self(batch, words, batch.triggers), batch.attributes
        own: Tensor = -logits.log_softmax(-1).gather(2, gold.clamp(min=0)[..., None]).squeeze(2)
        weights = torch.where(gold > 0, MARKED_WEIGHT, 1.0) * (gold >= 0)
        return own.new_zeros(len(words)).index_add(0, batch.triggers[:, 0], (own * weights).sum(1))

    def predict(self, batch: Batch, words: Tensor, triggers: Tensor) -> list[tuple[Attribute, ...]]:
        """Each trigger's values other than the defaults."""
        best = self(batch, words, triggers).argmax(-1).tolist()
        return [tuple(self.values[place - 1] for place in own if place) for own in best]
