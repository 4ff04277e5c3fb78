import random

from extraction.syntax.tree import Tree
from extraction.syntax.unspaced import by_character, run_together
from tests.extraction.networks.helpers import random_tree


def test_a_word_hangs_together_and_keeps_its_place_in_the_tree():
    pieces = run_together(["李", "雷", "打", "了", "Big", "Rex", "。"])
    assert "".join(pieces) == "李雷打了Big Rex。"
    theirs = Tree(
        [1, 1, 1, 4, 1, 1], ["nsubj", "root", "aux", "flat", "obj", "punct"], [[0, 0], [3, 4]]
    )
    assert by_character(pieces, [0, 2, 3, 4, 8, 11], theirs) == Tree(
        [2, 0, 2, 2, 5, 2, 2],
        ["nsubj", "inside", "root", "aux", "flat", "obj", "punct"],
        [[0, 1], [4, 5]],
    )


def test_any_two_ways_to_cut_a_text_give_one_tree():
    rng = random.Random(0)
    for _ in range(300):
        pieces = ["x" * rng.randint(1, 4) for _ in range(rng.randint(1, 9))]
        size = len("".join(pieces))
        starts = sorted({0, *rng.sample(range(size), rng.randint(1, size))})
        tree = by_character(pieces, starts, random_tree(len(starts), rng))
        tops = list(range(len(pieces)))
        for _ in pieces:
            tops = [tree.heads[word] for word in tops]
        assert len(set(tops)) == 1 and tree.heads[tops[0]] == tops[0]
        assert all(0 <= first <= last < len(pieces) for first, last in tree.entities)
