import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from extraction.screenplay.limits import MAX_SENTENCE_LENGTH
from extraction.screenplay.sentences import cut_sentences


@pytest.mark.parametrize(
    "marked",
    [
        "Mia runs.|Rex waits!|Why?|Nobody knows.",
        "Dr. Kimble runs past Mrs. Ames and Lt. Cole.",
        "In the b.g. Mia climbs a fence.",
        "Rex waits in the b.g.|Mia climbs a fence.",
        "A car idles in the b.g. while Rex waits.",
        "MIA'S P.O.V. SHOT of the yard.",
        "We see it from her P.O.V.|The door opens.",
        "An F.B.I. Agent and J. R. Ames enter.",
        "MIA (O.S.) SCREAMS.",
        "Mia turns -- Rex is gone -- and she runs.",
        "Mia waits... and waits... then fires.",
        "Mia waits...|Rex fires.",
        "Mia opens the door to reveal... Rex.",
        "Mia waits . . . and fires.",
        'A sign reads "Keep out. No dogs." in red.|Mia climbs in.',
        'Mia shouts "Stop!"|Rex stops.',
        '"Stop!" she shouts.',
        "Rex (40. Tired.) pays $3.50 for a .38 in room No. 5.",
        "1. Mia runs.",
        "李雷打了韩梅。|韩梅跑了！|他喊：“站住！别跑！”|她没有停……",
    ],
)
def test_cuts(marked):
    text = marked.replace("|", " " if marked.isascii() else "")
    assert [text[start:end] for start, end in cut_sentences(text)] == marked.split("|")


def test_an_endless_sentence_is_parted_at_a_pause():
    text = "Mia runs down the hill and over the road -- " * 60
    pieces = [text[start:end] for start, end in cut_sentences(text)]
    assert len(pieces) == 3
    assert all(piece.endswith("--") for piece in pieces)


PIECES = st.sampled_from([*' .!?"()。”-', "...", "Dr", "Mia", "b.g", "The", "e\u0301", "x" * 700])


@settings(derandomize=True, max_examples=300, deadline=None)
@given(st.lists(PIECES, max_size=30).map("".join))
def test_sentences_hold_all_the_text_once_and_fit_the_limit(text):
    pieces = [text[start:end] for start, end in cut_sentences(text)]
    assert "".join(pieces).replace(" ", "") == text.replace(" ", "")
    assert all(0 < len(piece) <= MAX_SENTENCE_LENGTH and piece == piece.strip() for piece in pieces)
    assert not any(piece.startswith("\u0301") for piece in pieces)
