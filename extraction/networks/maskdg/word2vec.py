"""Skip-gram with negative sampling (Mikolov et al., 2013), as products of small matrices.

The text is cut into blocks. Each word of a block is scored against all the others at once, with
weights that leave only its window, and the block shares one draw of noise words.
"""

from collections.abc import Sequence

import torch
from torch import Tensor
from torch.nn import functional

from extraction.progress import Progress

WINDOW = 7
PASSES = 10
NEGATIVES = 5  # for each true neighbour
COMMON = 1e-3  # the share of the text above which a word is thinned out
BLOCK, NOISE, BLOCKS_AT_ONCE = 32, 16, 64
RATE = 0.01


def learn_vectors(vectors: Tensor, texts: Sequence[Sequence[int]], progress: Progress) -> None:
    """Train `vectors` in place on texts given as word ids, using torch's current seed."""
    words = torch.tensor([word for text in texts for word in text], dtype=torch.long)
    owners = torch.arange(len(texts)).repeat_interleave(torch.tensor([len(text) for text in texts]))
    contexts = torch.zeros_like(vectors, requires_grad=True)
    counts = words.bincount(minlength=len(vectors)).float()
    rarity = COMMON * len(words) / counts
    kept_share, noise_odds = rarity.sqrt() + rarity, counts**0.75
    optimiser = torch.optim.Adam([vectors, contexts], RATE, fused=True)
    for done in range(PASSES):
        places = (torch.rand(len(words)) < kept_share[words]).nonzero().squeeze(1)
        # Blocks start anew in each pass, so that no pair always lies across a cut.
        places = functional.pad(places, (int(torch.randint(BLOCK, ())), 0), value=-1)
        places = functional.pad(places, (0, -len(places) % BLOCK), value=-1).view(-1, BLOCK)
        batches = places[torch.randperm(len(places))].split(BLOCKS_AT_ONCE)
        for number, blocks in enumerate(batches):
            share = (done + number / len(batches)) / PASSES
            progress(share, "Learning word vectors")
            noise = noise_odds.multinomial(len(blocks) * NOISE, replacement=True).view(-1, NOISE)
            texts_of = owners[blocks].masked_fill(blocks < 0, -1)
            optimiser.zero_grad()
            block_loss(vectors, contexts, words[blocks], texts_of, noise).backward()
            optimiser.param_groups[0]["lr"] = RATE * (1 - share)
            optimiser.step()
    with torch.no_grad():
        # All vectors drift the same way, away from the noise, and that says nothing of a word.
        vectors.copy_(functional.normalize(vectors - vectors[counts > 0].mean(0)))
    vectors.grad = None


def block_loss(
    vectors: Tensor, contexts: Tensor, words: Tensor, owners: Tensor, noise: Tensor
) -> Tensor:
    """`words` [b, n] belong to the texts `owners` [b, n], or to none (-1). `noise` is [b, k]."""
    places = torch.arange(words.shape[1])
    distances = (places[:, None] - places).abs()
    # word2vec draws a window of 1 to WINDOW words. These are the chances of falling inside it.
    chances = ((WINDOW + 1 - distances) / WINDOW).clamp(min=0) * (distances > 0)
    pairs = chances * ((owners[:, :, None] == owners[:, None]) & (owners >= 0)[:, None])
    others = functional.embedding(torch.cat([words, noise], 1), contexts)
    near, far = (functional.embedding(words, vectors) @ others.mT).split(
        [words.shape[1], noise.shape[1]], -1
    )
    refused = NEGATIVES * pairs.sum(-1) * functional.softplus(far).mean(-1)
    return (pairs * functional.softplus(-near)).sum() + refused.sum()
