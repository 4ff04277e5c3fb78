"""Headings and speeches in the shapes that scraping and conversion leave."""

import pytest


@pytest.mark.parametrize(
    "heading",
    [
        "MINUTES LATER",
        "ANOTHER DAY",
        "THE HARBOUR. NIGHT.",
        "BACK ON THE JETTY -",
        "AT THE BOATHOUSE:",
        "14 3RD FLOOR 14",
        "WIDE EXTERIOR: TRUCK STOP",
    ],
)
def test_headings_without_int_or_ext(read, page, scene, heading):
    assert read(f"{page}\n{heading}\n\nRex waits.\n") == [
        *scene,
        ("heading", heading.strip("14 ")),
        ("action", "Rex waits."),
    ]


@pytest.mark.parametrize(
    "line", ["ON MIA", "ON THE AXE", "LATER...", "A title reads:\n\nONE WEEK LATER", "JETTY."]
)
def test_shots_and_captions_are_no_headings(read, page, line):
    kinds = [kind for kind, _ in read(f"{page}\n{line}\n\nRex waits.\n")]
    assert kinds.count("heading") == 2


@pytest.mark.parametrize(
    ("heading", "action"),
    [
        ("INT. SHED - DAY", "Mia waits by the door."),
        ("INT. SHED. NIGHT.", "MIA COLE waits by the door."),
        ("ANGLE INT. THE SHED.", "A man lifts the last of the crates and\ncarries it out."),
        ("INT. Mia's room at the top of the house.", ""),
        ("INT. MRS. Cole's room in the attic.", ""),
        ("INT. SHED - DAY (as it was before)", ""),
    ],
)
def test_action_on_a_heading_s_line(read, heading, action):
    wanted = [("heading", heading), ("action", action.replace("\n", " "))]
    assert read(f"{heading} {action}\n") == wanted[: 2 if action else 1]


def test_the_end_of_a_speech_that_a_scraper_centred(read, page, scene):
    page = page.replace("Put it down.", "Put it down before you hurt\n\n" + " " * 20 + "SOMEONE--")
    scene[8] = ("dialogue", "Put it down before you hurt SOMEONE--")
    assert read(page) == scene


def test_a_shot_that_is_laid_out_as_a_speech(read, page):
    more = "\nRex turns and walks into the shed. She looks at his boat.\n" * 3
    more += "\n{0}MIA\n{1}Turns and walks into the shed. She\n{1}looks at his boat.\n"
    more += "\n{0}REX\n{1}Looks like rain.\n"
    assert read(page + more.format(" " * 20, " " * 10))[-3:] == [
        ("action", "Turns and walks into the shed. She looks at his boat."),
        ("cue", "REX"),
        ("dialogue", "Looks like rain."),
    ]
