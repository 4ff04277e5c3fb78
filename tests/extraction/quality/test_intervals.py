import random
from functools import reduce

import pytest
from hypothesis import given
from hypothesis import strategies as st

from extraction.quality.intervals import Overlap, presence_alpha, share_of


def summed(sentences):
    return reduce(Overlap.plus, (Overlap.of(*counts) for counts in sentences), Overlap())


def test_wilsons_interval_matches_newcombes_examples():
    # Newcombe (1998), Statistics in Medicine 17, table II, method 3.
    for part, whole, low, high in [(81, 263, 0.2553, 0.3662), (0, 20, 0, 0.1611)]:
        found = share_of(part, whole)
        assert (found["low"], found["high"]) == pytest.approx((low, high), abs=1e-4)


def test_nothing_gives_no_figure():
    assert share_of(0, 0) is None
    assert summed([(0, 0), (0, 0)]).f1() is None
    assert presence_alpha(neither=0, one=0, both=9) is None


def test_perfect_agreement_on_little_is_not_certain():
    assert summed([(3, 6), (1, 2)]).f1() == {
        "value": 1,
        "low": pytest.approx(0.342, 0.01),
        "high": 1,
    }


@given(st.lists(st.tuples(st.integers(0, 9), st.integers(0, 9)), min_size=1))
def test_an_interval_holds_its_value(counts):
    if f1 := summed((shared, 2 * shared + apart) for shared, apart in counts).f1():
        assert 0 <= f1["low"] <= f1["value"] <= f1["high"] <= 1
        assert f1["low"] < f1["high"]


def test_intervals_cover_the_truth_though_a_sentences_items_fall_together():
    rng = random.Random(0)

    def sentence():
        items = rng.choice([0, 1, 2, 6])
        return items * (rng.random() < 0.8), 2 * items

    found = [summed(sentence() for _ in range(80)).f1() for _ in range(400)]
    assert 0.92 <= sum(f1["low"] <= 0.8 <= f1["high"] for f1 in found) / 400 <= 0.98


def test_alpha_matches_krippendorffs_binary_example():
    # "Computing Krippendorff's Alpha-Reliability" (2011), part A.
    assert presence_alpha(neither=5, one=4, both=1)["value"] == pytest.approx(0.095, abs=1e-3)
    assert presence_alpha(neither=5, one=0, both=5)["value"] == 1
