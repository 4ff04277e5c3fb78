import pytest

from extraction.screenplay.conventions import is_heading, is_transition, parse_heading


@pytest.mark.parametrize(
    ("heading", "parts"),
    [
        ("INT. MIA'S FLAT - KITCHEN - NIGHT", ("interior", "MIA'S FLAT - KITCHEN", "NIGHT")),
        ("EXT HIGHWAY- EARLY EVENING", ("exterior", "HIGHWAY", "EARLY EVENING")),
        ("12A INT./EXT. CAR -- MOMENTS LATER 12A", ("both", "CAR", "MOMENTS LATER")),
        ("I/E VAN (DAY)", ("both", "VAN", "DAY")),
        ("INT SHED DAY", ("interior", "SHED", "DAY")),
        ("INT. DAY ROOM", ("interior", "DAY ROOM", "")),
        ("EXT. PIER - NIGHT (1987)", ("exterior", "PIER", "NIGHT")),
        ("EXTERIOR - MOON - DAWN", ("exterior", "MOON", "DAWN")),
        ("int. barn - day", ("interior", "barn", "DAY")),
        ("3. 车站日外", ("exterior", "车站", "日")),
        ("第五场 夜 内 教室", ("interior", "教室", "夜")),
        ("内景 教室 - 白天", ("interior", "教室", "白天")),
    ],
)
def test_headings_give_setting_place_and_time(heading, parts):
    assert is_heading(heading)
    assert parse_heading(heading) == parts


@pytest.mark.parametrize(
    "text",
    ["INTO THE WATER", "Interior lights flicker.", "ext. 204 rings", "EXTRA COPS", "他在屋内。"],
)
def test_look_alikes_are_not_headings(text):
    assert not is_heading(text)


def test_transitions():
    assert all(map(is_transition, ["SMASH CUT TO:", "FADE OUT.", "Dissolve to:", "LAP DISSOLVE"]))
    assert not any(map(is_transition, ["HE CUTS THE ROPE", "Mia turns to:", "THE LIGHTS FADE"]))
