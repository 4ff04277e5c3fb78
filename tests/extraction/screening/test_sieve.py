import pytest

from extraction.screening.screen import Screen, Template, movie_templates
from extraction.screening.sieve import Sieve


@pytest.mark.parametrize(
    ("pattern", "text"),
    [
        ("shoot", "Mia SHOT him."),
        ("[slowly] walk/run into", "She ran into it."),
        ("explo*", "An Explosion."),
        ("<someone> ... fall", "Rex falls."),
        ('"c++" | "a-b" | "#"', "We see # and C++."),
        ("kick", "Rex ｋｉｃｋｓ."),
        ("开枪", "他开枪了。"),
    ],
)
def test_a_text_that_matches_passes_and_another_does_not(pattern, text):
    templates = [Template("Fight", pattern)]
    assert Screen(templates).matches(text)
    assert Sieve(templates).passes([text, "Nothing."]) == [True, False]


def test_everything_passes_where_no_word_is_needed_or_too_many_may_be():
    for templates in [Template("Fight", "<someone>")], movie_templates():
        assert Sieve(templates).passes(["Nothing."]) == [True]
    assert Sieve([]).passes(["Nothing."]) == [False]
