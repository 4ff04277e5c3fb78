import torch
from hypothesis import given, settings
from hypothesis import strategies as st

from extraction.networks.offsets import offsets
from extraction.networks.srcgat.trees import ancestry, children, shortest_paths
from tests.extraction.networks.helpers import path_between, random_tree


@settings(derandomize=True, max_examples=40, deadline=None)
@given(st.integers(1, 20), st.randoms(use_true_random=False), st.booleans())
def test_paths_equal_those_found_by_climbing(size, rng, as_chain):
    heads = [max(w - 1, 0) for w in range(size)] if as_chain else random_tree(size, rng).heads
    source = rng.randrange(size)
    paths = shortest_paths(ancestry(torch.tensor([heads])), torch.tensor([source]))
    for word in range(size):
        nodes, top = path_between(heads, source, word)
        assert set(paths.nodes[0, word].nonzero().flatten().tolist()) == nodes
        assert paths.top[0, word] == top
        assert paths.up[0, word] == len(path_between(heads, source, top)[0]) - 1
        assert paths.down[0, word] == len(path_between(heads, word, top)[0]) - 1


def test_a_root_is_not_its_own_child():
    assert children(torch.tensor([[1, 1, 1]]))[0].int().tolist() == [[0, 0, 0], [1, 0, 1], [0] * 3]


def test_heads_that_form_a_cycle_still_give_each_word_a_path():
    paths = shortest_paths(ancestry(torch.tensor([[1, 0, 2, 2]])), torch.tensor([3]))
    assert paths.nodes[0].diagonal().all()
    assert paths.nodes[0, :2, 3].all()


def test_offsets_count_from_the_nearer_end_of_the_span():
    assert offsets(8, torch.tensor([3]), torch.tensor([4]), 2).tolist() == [
        [0, 0, 1, 2, 2, 3, 4, 4]
    ]
