import pytest

from extraction.screenplay.fountain import read_fountain

SOURCE = """\
Title: The Jetty
Author: A. Writer

# Act one
= Mia gets away.

FADE IN:

INT. BOATHOUSE - NIGHT #1#

Rain hammers the **tin** roof. [[Too much rain?]] Mia edges along the wall, grabs the fire
axe and _waits_.

/* Rex coughs.

EXT. ROOF - DAY */

MIA
(whispering)
If you are out there, Rex,
\x20\x20
I want you to say so now.

Rex steps out of the dark.

===

REX (O.S.) ^
Put it down.

CUT TO:

EXT. JETTY - DAWN

Mia rows away.
"""


@pytest.mark.parametrize("name", ["a.fountain", "A.FOUNTAIN", "a.txt"])
@pytest.mark.parametrize("line_end", ["\n", "\r\n", "\r"])
def test_a_script(read, scene, name, line_end):
    assert read(SOURCE.replace("\n", line_end), name) == scene


def test_notes_and_boneyard_keep_the_line_numbers():
    lines = {paragraph.text: paragraph.lines for paragraph in read_fountain(SOURCE)}
    assert lines["Rex steps out of the dark."] == (24, 24)


@pytest.mark.parametrize(
    ("source", "expected"),
    [
        (".THE ROOF", [("heading", "THE ROOF")]),
        ("...and she falls.", [("action", "...and she falls.")]),
        ("!BANG\nMia ducks.", [("action", "BANG Mia ducks.")]),
        ("@McCoy\nHello.", [("cue", "McCoy"), ("dialogue", "Hello.")]),
        ("> Burn to white.", [("transition", "Burn to white.")]),
        ("> TEN YEARS LATER <", [("action", "TEN YEARS LATER")]),
        ("~La la la", [("dialogue", "La la la")]),
        ("BANG", [("action", "BANG")]),
        ("INT. A - DAY\nMia runs.", [("heading", "INT. A - DAY"), ("action", "Mia runs.")]),
        (r"She dials \*69 for my_file_name.", [("action", "She dials *69 for my_file_name.")]),
        ("An open /* or [[ stays.", [("action", "An open /* or [[ stays.")]),
    ],
)
def test_marks(read, source, expected):
    assert read(source, "a.fountain") == expected
