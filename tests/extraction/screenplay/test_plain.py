import re
import textwrap

import pytest

from extraction.screenplay.reading import read_script

LAYOUTS = {
    "as typed": lambda page: page,
    "windows": lambda page: page.replace("\n", "\r\n"),
    "scraped twice": lambda page: page.replace("\n", "\r\r\n"),
    "old mac": lambda page: page.replace("\n", "\r"),
    "wide margin": lambda page: textwrap.indent(page, " " * 15),
    "tabs": lambda page: page.replace(" " * 5, "\t"),
    "hard spaces": lambda page: page.replace(" " * 5, "\xa0" * 5),
    "no indents": lambda page: re.sub(r"(?m)^ +", "", page),
    "double spaced": lambda page: page.replace("\n", "\n\n"),
    "gap under cues": lambda page: re.sub(r"(MIA|O\.S\.\))\n", r"\1\n\n", page),
    "no gap after speech": lambda page: page.replace("now.\n\n", "now.\n"),
    "revision stars": lambda page: re.sub(r"(?m)(?<=\S)$", "      *", page),
    "scene numbers": lambda page: re.sub(r"(?m)^((?:INT|EXT).*)", r"12A  \1      12A", page),
    "stray html": lambda page: "<b><!--\n</b>if (a) b\n<b>// -->\n</b>" + page + "</pre>",
    "title page": lambda page: "         THE JETTY\n\n     Written by\n\n     A. Writer\n\n" + page,
}


@pytest.mark.parametrize("layout", LAYOUTS)
def test_every_layout_reads_alike(read, page, scene, layout):
    assert read(LAYOUTS[layout](page)) == scene


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "utf-16-be", "cp1252"])
def test_encodings(read, page, encoding):
    text = page.replace("Mia rows away.", "Zoë’s boat drifts to the café.")
    assert read(text.encode(encoding))[-1] == ("action", "Zoë’s boat drifts to the café.")


def test_mojibake_is_mended(read):
    garbled = "Zoë’s gun — it fires.".encode().decode("cp1252")
    assert read(garbled) == [("action", "Zoë’s gun — it fires.")]


def test_lines_count_from_one_at_each_line_feed(tmp_path, page):
    path = tmp_path / "script.txt"
    path.write_bytes(page.replace("\n", "\r\r\n").encode())
    action = read_script(path)[2]
    assert (action.lines, action.scene) == ((5, 6), 1)


def test_a_page_break_inside_a_sentence_is_joined(read, page, scene):
    boilerplate = "\n\n      (CONTINUED)\n\n   Blue Rev. 3/4/99     17.\n\n4  CONTINUED: (2)  4\n\n"
    assert read(page.replace("grabs\n", "grabs" + boilerplate)) == scene


def test_running_heads_are_dropped(read, page, scene):
    pages = [f"THE JETTY - a film        {number}.\n\n{page}\n" for number in range(2, 7)]
    assert read("".join(pages)) == scene * 5


def test_a_sentence_that_comes_back_with_other_numbers_is_no_running_head(read, page):
    pages = [f"{page}\nRex opens door {number}.\n\n" for number in range(15)]
    assert sum(text.startswith("Rex opens") for _, text in read("".join(pages))) == 15


def test_cues_that_a_scraper_left_at_the_margin(read, page):
    text = page + "\nLT. COLE\nStop right there.\n\nVOICE ON THE RADIO (V.O.)\nAll boats.\n"
    assert [kind for kind, _ in read(text)[-4:]] == ["cue", "dialogue"] * 2


def test_an_alias_in_quotes_is_a_cue(read, page):
    assert read(page + '\n                    "REX"\n          Wait.\n')[-2:] == [
        ("cue", '"REX"'),
        ("dialogue", "Wait."),
    ]


def test_a_name_at_the_margin_over_action_is_no_cue(read, page):
    kinds = [kind for kind, _ in read(page * 2 + "\nMIA\nShe turns and looks into his boat.\n")]
    assert kinds[-2:] == ["action", "action"]


def test_a_number_that_ends_a_sentence_is_kept(read):
    assert read("Mia runs down the corridor and stops at room\n237.\n") == [
        ("action", "Mia runs down the corridor and stops at room 237.")
    ]


def test_hyphens_at_line_ends(read):
    text = (
        "The archer waits by the gate while a tall and dark-\nhaired man calls another arch-\ner."
    )
    joined = "The archer waits by the gate while a tall and dark-haired man calls another archer."
    assert read(text) == [("action", joined)]


def test_action_that_runs_on_from_speech_at_one_margin(read):
    exchange = """\
               MIA
I told you that I would not go
back there, and I meant it.
Rex looks at her for a long moment, then turns and walks to the
door of the shed.

               REX
You will do what I say, and you
will do it tonight.

"""
    assert read("INT. SHED - DAY\n\n" + exchange * 12)[1:6] == [
        ("cue", "MIA"),
        ("dialogue", "I told you that I would not go back there, and I meant it."),
        (
            "action",
            "Rex looks at her for a long moment, then turns and walks to the door of the shed.",
        ),
        ("cue", "REX"),
        ("dialogue", "You will do what I say, and you will do it tonight."),
    ]


def test_mixed_case_cues_and_headings_without_int(read):
    text = "BARN\n\nMia waits.\n\n          Mia\n    Who is it?\n\nYARD\n\nRex runs.\n"
    assert [kind for kind, _ in read(text)] == [
        *("heading", "action", "cue", "dialogue", "heading", "action")
    ]


def test_cues_on_the_line_of_their_speech(read):
    text = "INT: BARN - DAY\n\nMIA: Who is\nthere?\n\nRex hides.\n\nREX (softly): Me.\n"
    assert read(text)[1:] == [
        ("cue", "MIA"),
        ("dialogue", "Who is there?"),
        ("action", "Rex hides."),
        ("cue", "REX (softly)"),
        ("dialogue", "Me."),
    ]


def test_a_name_set_as_a_shot_is_the_subject_of_its_action(read, page):
    assert read(page + "\nMIA\n\nducks under the jetty.\n")[-1] == (
        "action",
        "MIA ducks under the jetty.",
    )


def test_transcript_headings(read):
    assert read("[Scene: Dr. Ames's office. Mia knocks.]\n") == [
        ("heading", "Dr. Ames's office"),
        ("action", "Mia knocks."),
    ]


@pytest.mark.parametrize("encoding", ["utf-8", "gb18030"])
def test_chinese(read, encoding):
    text = "1.  车站日外\n李雷跑进车站。\n韩梅：你来晚了\n"
    text += "李雷喘着气：对不起。\n火车开走了。\n\n2.街道夜外\n下雨了。"
    assert read(text.encode(encoding)) == [
        ("heading", "车站日外"),
        ("action", "李雷跑进车站。"),
        ("cue", "韩梅"),
        ("dialogue", "你来晚了"),
        ("cue", "李雷喘着气"),
        ("dialogue", "对不起。"),
        ("action", "火车开走了。"),
        ("heading", "街道夜外"),
        ("action", "下雨了。"),
    ]


PROSE = [
    "The ferry left at six, as it had done every morning since the bridge came down in the flood.",
    '"Wait," said Mia: she had one shoe on. Nobody on the deck so much as turned to look at her.',
    "Interior walls had been painted green, and the smell of it followed her up the iron stairs.",
]


@pytest.mark.parametrize(
    "text",
    [
        "\n".join(PROSE),
        "\n\n".join(PROSE),
        "\n\n".join(textwrap.fill(paragraph, 60) for paragraph in PROSE),
        "\n".join(textwrap.fill(paragraph, 60, initial_indent="    ") for paragraph in PROSE),
    ],
)
def test_prose_is_read_as_paragraphs(read, text):
    assert read(text) == [("action", paragraph) for paragraph in PROSE]


@pytest.mark.parametrize(
    "text", ["=1+1 is on the board.", "- Run!", "<img src=x onerror=go()> blinks."]
)
def test_formulas_and_markup_stay_text(read, text):
    assert read(text) == [("action", text)]
