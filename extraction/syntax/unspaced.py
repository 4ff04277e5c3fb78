"""Convert a Chinese parser's tree over words into our tree, which has a node per character."""

from bisect import bisect_right
from collections.abc import Sequence
from itertools import accumulate, pairwise

from extraction.syntax.tree import Tree, Words

INSIDE = "inside"  # the relation of a character to the first one of its word


def run_together(words: Words) -> list[str]:
    """The segments to join for the parser. Only Latin words and numbers keep a space between."""
    gaps = (
        a[-1].isascii() and b[0].isascii() and (a[-1] + b[0]).isalnum() for a, b in pairwise(words)
    )
    return [word + " " * gap for word, gap in zip(words, [*gaps, False], strict=True)]


def by_character(segments: Sequence[str], starts: Sequence[int], theirs: Tree) -> Tree:
    """Move a tree onto our words, from the parser's, which begin at `starts` in the text."""
    ours = [0, *accumulate(map(len, segments))][:-1]
    if not starts:
        return Tree([0] * len(ours), [INSIDE] * len(ours), [])
    # The first of our words in each of theirs. Several of theirs may lie in one of ours.
    leads = [0, *(bisect_right(ours, start) - 1 for start in starts[1:])]
    heads: list[int | None] = [None] * len(ours)
    relations = [INSIDE] * len(ours)
    for word in sorted(range(len(leads)), key=lambda word: _depth(theirs.heads, word)):
        if heads[leads[word]] is None:  # the highest speaks for them all, so no loop can form
            heads[leads[word]] = leads[theirs.heads[word]]
            relations[leads[word]] = theirs.relations[word]
    ends = [*leads[1:], len(ours)]
    return Tree(
        [
            leads[bisect_right(leads, n) - 1] if head is None else head
            for n, head in enumerate(heads)
        ],
        relations,
        [[leads[first], max(leads[last], ends[last] - 1)] for first, last in theirs.entities],
    )


def _depth(heads: Sequence[int], word: int) -> int:
    depth = 0
    while heads[word] != word:
        word, depth = heads[word], depth + 1
    return depth
