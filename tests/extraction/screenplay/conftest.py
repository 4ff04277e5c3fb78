import pytest

from extraction.screenplay.reading import read_script


@pytest.fixture
def read(tmp_path):
    """Save text or bytes under a name, and read it as (kind, text) pairs without boilerplate."""

    def read(content, name="script.txt"):
        path = tmp_path / name
        path.write_bytes(content if isinstance(content, bytes) else content.encode())
        return [(p.kind, p.text) for p in read_script(path) if p.kind != "other"]

    return read


@pytest.fixture
def scene():
    """One scene, as every format should give it."""
    return [
        ("transition", "FADE IN:"),
        ("heading", "INT. BOATHOUSE - NIGHT"),
        (
            "action",
            "Rain hammers the tin roof. Mia edges along the wall, grabs the fire axe and waits.",
        ),
        ("cue", "MIA"),
        ("parenthetical", "(whispering)"),
        ("dialogue", "If you are out there, Rex, I want you to say so now."),
        ("action", "Rex steps out of the dark."),
        ("cue", "REX (O.S.)"),
        ("dialogue", "Put it down."),
        ("transition", "CUT TO:"),
        ("heading", "EXT. JETTY - DAWN"),
        ("action", "Mia rows away."),
    ]


@pytest.fixture
def page():
    """The same scene, laid out."""
    return """\
FADE IN:

INT. BOATHOUSE - NIGHT

Rain hammers the tin roof.  Mia edges along the wall, grabs
the fire axe and waits.

                    MIA
               (whispering)
          If you are out there, Rex, I want
          you to say so now.

Rex steps out of the dark.

                    REX (O.S.)
          Put it down.

                                             CUT TO:

EXT. JETTY - DAWN

Mia rows away.
"""
