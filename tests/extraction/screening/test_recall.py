import random

import pytest

from extraction.screening.recall import Share, Stratum, estimate_recall


def test_each_stratum_is_scaled_to_its_size():
    hits = Stratum(1000, passed=Share(150, 200), positive=Share(40, 100))  # 300 positives
    rest = Stratum(5000, passed=Share(100, 100), positive=Share(2, 100))  # 100 positives
    recall = estimate_recall(hits, rest)
    assert recall.estimate == pytest.approx(0.75)
    assert 0.4 < recall.low < 0.6 and 0.88 < recall.high < 0.97


def test_no_miss_in_a_small_sample_does_not_prove_full_recall():
    hits = Stratum(100, Share(50, 50), Share(25, 50))
    recall = estimate_recall(hits, Stratum(900, Share(5, 5), Share(0, 5)))
    assert recall.estimate == recall.high == 1
    assert recall.low < 0.2


def test_there_is_no_figure_from_nothing():
    labelled, waiting = Stratum(9, Share(4, 4), Share(2, 4)), Stratum(9, Share(0, 0), Share(0, 0))
    without_the_type = Stratum(9, Share(4, 4), Share(0, 4))
    assert estimate_recall(labelled, waiting) is None
    assert estimate_recall(waiting, labelled) is None
    assert estimate_recall(without_the_type, without_the_type) is None


def test_the_interval_holds_the_truth_about_95_times_in_100():
    generator = random.Random(1)

    def sample(share, size):
        return Share(sum(generator.random() < share for _ in range(size)), size)

    truth = 3000 * 0.7 * 0.2 / (3000 * 0.7 * 0.2 + 7000 * 0.015)
    covered = 0
    for _ in range(100):
        hits = Stratum(3000, sample(0.7, 400), sample(0.2, 200))
        recall = estimate_recall(hits, Stratum(7000, Share(300, 300), sample(0.015, 300)))
        covered += recall.low <= truth <= recall.high
    assert 90 <= covered < 100
