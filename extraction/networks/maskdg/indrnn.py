"""Independent recurrent units in both directions (MaskDGNets, Eq. 6-9; Li et al., 2018)."""

import torch
from torch import Tensor, nn
from torch.nn import functional


class BiIndRnn(nn.Module):
    """h[t] = relu(W x[t] + u * h[t - 1]), where x is a convolution over three words."""

    def __init__(self, width: int) -> None:
        super().__init__()
        self.convolution = nn.Linear(3 * width, width)
        self.inputs = nn.Linear(width // 2, width)  # W, for both directions
        # u stays between 0 and 1, so that no state can grow without bound on a long text.
        self.memory = nn.Parameter(torch.linspace(-2, 3, width // 2).repeat(2))
        self.norm = nn.BatchNorm1d(width)

    def forward(self, words: Tensor, mask: Tensor) -> Tensor:  # [b, n, d], [b, n] -> [b, n, d]
        padded = functional.pad(words * mask[..., None], (0, 0, 1, 1))
        local = self.convolution(torch.cat([padded[:, :-2], padded[:, 1:-1], padded[:, 2:]], -1))
        squeezed = local.unflatten(-1, (-1, 2)).max(-1).values
        # Backwards, the padding comes first, and leaves the state at zero.
        inputs = _turned((self.inputs(squeezed).float() * mask[..., None]).transpose(0, 1))
        memory, state, states = self.memory.sigmoid(), torch.zeros_like(inputs[0]), []
        inputs = inputs * (1 - memory**2).sqrt()  # long memories would otherwise drown short ones
        for step in inputs.unbind():
            state = torch.addcmul(step, memory, state).relu_()
            states.append(state)
        joined = _turned(torch.stack(states)).transpose(0, 1)
        return self._normalise(joined, mask)

    def _normalise(self, states: Tensor, mask: Tensor) -> Tensor:
        """Apply batch normalisation to the real words, leaving out padding."""
        flat, places = states.flatten(0, 1), mask.flatten().nonzero().squeeze(1)
        self.norm.train(self.training and len(places) > 1)
        normed = self.norm(flat.index_select(0, places))
        return torch.zeros_like(flat).index_copy(0, places, normed).view(states.shape)


def _turned(steps: Tensor) -> Tensor:
    """Reverse the second half of the units, which run from the end: [n, b, d] -> [n, b, d]."""
    forwards, backwards = steps.chunk(2, -1)
    return torch.cat([forwards, backwards.flip(0)], -1)
