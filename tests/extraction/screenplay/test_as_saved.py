"""Scripts as people save them: Markdown, transcripts, other languages and word processors."""

import io
from pathlib import Path

import pytest
from odfdo import Document, Paragraph, Style

from extraction.decoding import decode
from extraction.errors import InputError
from extraction.screenplay.conventions import is_heading, parse_heading
from extraction.screenplay.doubts import doubts_about
from extraction.screenplay.plain import read_plain
from extraction.screenplay.sentences import sentences_of

FILES = Path(__file__).parent / "files"
INCHES = {"cue": 2.2, "parenthetical": 1.6, "dialogue": 1, "transition": 4.5}


def short(paragraphs):
    return " | ".join(f"{kind[0].upper()} {text}" for kind, text in paragraphs)


@pytest.mark.parametrize("heading", ["**INT. SHED - DAY**", "## Scene 1\n\n### INT. SHED - DAY"])
@pytest.mark.parametrize(
    "speech",
    [
        "**{}**\n{}",
        "**{}**  \n*{}*",
        "**{}**\n\n{}",
        "**{}:** {}",
        "__{}__: {}",
        "- **{}**: {}",
        "> **{}**\n> {}",
        "> **{}:** {}",
        "{}\n> {}",
        "**{}**\n\n> {}",
        "#### {}\n{}",
        "<center>{}</center>\n\n> {}",
        "**{}**<br>{}",
        "{}: {}",
        "{}\n{}",
        "```\n          {}\n    {}\n```",
    ],
)
def test_markdown(read, heading, speech):
    lines = [("MIA", "I shot him."), ("REX", "Run!"), ("MIA", "No."), ("REX", "Go.")]
    speeches = "\n\n".join(speech.format(*line) for line in lines)
    text = f"# The Jetty\n\n{heading}\n\n**Mia** lifts ~~drops~~ the *saw*.\n\n{speeches}\n\n"
    assert read(text + "*Rex runs.*\n\n---\n", "a.md") == [
        ("heading", "INT. SHED - DAY"),
        ("action", "Mia lifts the saw."),
        *(part for name, said in lines for part in [("cue", name), ("dialogue", said)]),
        ("action", "Rex runs."),
    ]


SPEECHES = "Mia: Go.\nRex: No.\nMia: Go.\n"
SPOKEN = "C Mia | D Go. | C Rex | D No. | C Mia | D Go."


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("[Shed]", "H Shed"),
        ("[Captain's quarters]", "H Captain's quarters"),
        ("[Door slams]", "A Door slams"),
        ("[Laughter]", "A Laughter"),
        ("(Mia drops\nthe saw.)", "A Mia drops the saw."),
        ("[Scene: A shed. Mia\nsaws.]", "H A shed | A Mia saws."),
        ("(Cut to the pier. Mia dives.)", "H the pier | A Mia dives."),
        ("[INT. SHED - DAY]", "H INT. SHED - DAY"),
        ("SCENE 2\nLocation: Pier\nTime: Night", "H SCENE 2"),
        ("Scene 2: The pier", "H Scene 2: The pier"),
        ("Location: Pier\nCharacters: Mia", "H Pier"),
        ("场次：3\n地点：码头", "H 场次：3"),
        ("Man on phone: Hello.", "C Man on phone | D Hello."),
        ("Mia and Rex (both): Hello.", "C Mia and Rex (both) | D Hello."),
        ("REX [on radio]: Hello.", "C REX [on radio] | D Hello."),
        ("Rex: (sighs) Yes. (He sits)", "C Rex | D (sighs) Yes. (He sits)"),
        ("Rex:\nHello.", "C Rex | D Hello."),
        ("Mia reads: Keep out.", "A Mia reads: Keep out."),
    ],
)
def test_transcripts(read, text, expected):
    found = read(f"Title: Pilot\n\n{SPEECHES}\n{text}\n\n{SPEECHES}")
    assert short(found) == f"{SPOKEN} | {expected} | {SPOKEN}"


def test_a_play_parts_names_from_speeches_with_a_stop(read):
    assert short(read("MIA.- Vete ya.\nREX.- No quiero.\n" * 2)).count("C MIA | D Vete ya.") == 2


def test_a_cue_run_into_its_speech(read, page):
    found = read(page * 3 + "\nMia I mean it.\n\nMia Cole's eyes shine as you watch.\n")
    assert short(found[-3:]) == "C Mia | D I mean it. | A Mia Cole's eyes shine as you watch."


def test_a_place_alone_opens_a_scene(read, page):
    found = read(page + "\nBACK IN THE BOATHOUSE\n\nRex waits.\n\nTHE DOOR\n\nbursts open.\n")
    assert short(found[-3:]) == "H BACK IN THE BOATHOUSE | A Rex waits. | A THE DOOR bursts open."


@pytest.mark.parametrize(
    ("heading", "parts", "transition"),
    [
        ("SÉQUENCE 2 - EXT. RUE - NUIT", ("exterior", "RUE", "NUIT"), "FONDU AU NOIR."),
        ("1 - INT. JOUR - CUISINE", ("interior", "CUISINE", "JOUR"), "FONDU ENCHAINE"),
        ("SEC. 2 - CALLE - EXT/NOCHE", ("exterior", "CALLE", "NOCHE"), "CORTE A:"),
        ("ESC. 1. INT. COCINA - DIA", ("interior", "COCINA", "DIA"), "FUNDIDO A NEGRO."),
        ("INNEN. KÜCHE - TAG", ("interior", "KÜCHE", "TAG"), "SCHNITT AUF:"),
        ("2. HOF - AUSSEN/NACHT", ("exterior", "HOF", "NACHT"), "ABBLENDE."),
        ("SCENA 3 - EST. STRADA - NOTTE", ("exterior", "STRADA", "NOTTE"), "STACCO SU:"),
        ("CUCINA - INTERNO GIORNO", ("interior", "CUCINA", "GIORNO"), "DISSOLVENZA."),
        ("221 BAKER STREET - DAY", ("", "221 BAKER STREET", "DAY"), "CUT TO:"),
    ],
)
def test_headings_and_transitions_in_each_language(read, heading, parts, transition):
    found = read(f"{heading}\n\nRex.\n\n{transition}\n")
    assert [kind for kind, _ in found] == ["heading", "action", "transition"]
    assert parse_heading(found[0][1]) == parts


@pytest.mark.parametrize(
    "text",
    ["Est-ce Rex ?", "EST. 1952", "Innen ist es dunkel.", "Scene 2 is over.", "Bild 3 fällt."],
)
def test_sentences_that_start_as_headings_do(text):
    assert not is_heading(text)


@pytest.mark.parametrize(
    "sentences",
    [
        ["Mme Gil dit « Non ! Jamais ! » et sort.", "M. Le Goff crie « Stop ! »", "Il court."],
        ["La Sra. Gil huye.", "¿Quién llama?", "El Sr. Ruiz."],
        ["Er kommt am 3. Mai, z.B. Montag.", "Sie ruft „Halt! Komm!“ und geht.", "Er zählt bis 3."],
        ["Il dott. Neri e la sig.ra Bo escono.", "Piove."],
        ["He drops the rag.", "Mia counts to 3.", "Rex runs."],
    ],
)
def test_sentence_ends_in_each_language(sentences):
    assert [text for _, text in sentences_of(" ".join(sentences))] == sentences


@pytest.mark.parametrize(
    "text",
    ["Zoë hits Rex.", "Él golpeó a Iñigo. ¿Quién está ahí? ¡Tú!", "Niccolò è già lì, perché “più”"],
)
def test_short_windows_1252(text):
    assert decode(text.encode("cp1252")) == text


@pytest.mark.parametrize(
    ("source", "expected"),
    [
        (
            "An open [[ stays.\n\nSo does this ]] one.",
            "A An open [[ stays. | A So does this ]] one.",
        ),
        ("Mia [[a\n  \nnote]] runs.", "A Mia runs."),
        ("Episode: 3\nShowrunner: A. Writer\n\nMia runs.", "A Mia runs."),
        ("Mia thinks: why not?", "A Mia thinks: why not?"),
        (".45 shells roll away.", "A .45 shells roll away."),
        (".2 YEARS LATER", "H 2 YEARS LATER"),
        (".**THE ROOF**", "H THE ROOF"),
        ("int shed - day", "H int shed - day"),
        ("MIA\n(sighs) No. (She sits)", "C MIA | D (sighs) No. (She sits)"),
    ],
)
def test_fountain(read, source, expected):
    assert short(read(source, "a.fountain")) == expected


def test_final_draft_leaves_out_what_is_not_the_script(read):
    xml = """<FinalDraft><Content>
    <Paragraph Type="Outline Body"><Text>A plan.</Text></Paragraph>
    <Paragraph Type="Scene Heading"><Text>Omitted</Text><OmittedScene>
      <Paragraph Type="Action"><Text>Rex dies.</Text></Paragraph></OmittedScene></Paragraph>
    <Paragraph Type="Action"><Text>Mia </Text><Text Style="Bold+Strikeout">walks</Text>
      <Text>runs.</Text></Paragraph>
    <Paragraph Type="Signed"><Text>Stop.</Text></Paragraph></Content>
    <ElementSettings Type="Signed"><Behavior PaginateAs="Dialogue"/></ElementSettings>
    </FinalDraft>"""
    assert short(read(xml, "a.fdx")) == "A Mia runs. | D Stop."


@pytest.mark.parametrize("name", ["a.rtf", "a.txt", "a.doc"])
def test_rich_text_by_its_indents(read, scene, name):
    body = "".join(
        rf"\pard\li{int(INCHES.get(kind, 0) * 1440)} {text}\par" + "\n" for kind, text in scene
    )
    head = r"{\rtf1\ansi{\fonttbl{\f0\fcharset0 Courier;}}{\*\generator Me;}{\header\pard 1.\par}"
    assert read(head + body + "}", name) == scene


def test_rich_text_by_its_styles(read):
    source = (
        r"{\rtf1\ansi{\stylesheet{\s1\sb240 Action;}{\s2\li1440\snext1 Dialogue;}}"
        r"\pard\s1 Zo\'eb {\strike walks }runs\u8230? \{fast\}\par\pard\s2 STOP.\par}"
    )
    assert short(read(source, "a.rtf")) == "A Zoë runs… {fast} | D STOP."


@pytest.mark.parametrize("marked_by", ["styles", "indents"])
def test_open_document(read, scene, marked_by):
    document = Document("text")
    document.body.clear()
    names = {"heading": "Scene_20_Heading", "cue": "Character"}
    for number, (kind, text) in enumerate(scene):
        name = names.get(kind, kind) if marked_by == "styles" else f"P{number}"
        style = Style("paragraph", name=name)
        style.set_properties({"fo:margin-left": f"{INCHES.get(kind, 0) * 2.54:.2f}cm"})
        document.insert_style(style)
        document.body.append(paragraph := Paragraph(text, style=name))
        paragraph.insert_note(note_id=f"n{number}", citation="1", body="Cut this.")
    document.save(file := io.BytesIO())
    assert read(file.getvalue(), "a.odt") == scene


def test_dual_dialogue_in_a_pdf(read):
    assert short(read((FILES / "dual-dialogue.pdf").read_bytes(), "a.pdf")[-5:-1]) == (
        "C NORA | D Give me the saw before you hurt yourself. | "
        "C ELOI | D You never gave back my hammer."
    )


def test_dual_dialogue_in_text(read, page):
    dual = f"\n{'MIA':>13}{'REX':>30}\n{'Give me':<30}Not now.\nthe axe.\n"
    assert short(read(page + dual)[-4:]) == "C MIA | D Give me the axe. | C REX | D Not now."


def test_a_header_drawn_twice_counts_once(read):
    found = short(read((FILES / "header-drawn-twice.pdf").read_bytes(), "a.pdf"))
    assert found.count("CONT'D") == 1
    assert "C NORA | D Go and fetch" in found


@pytest.mark.parametrize(
    ("name", "content", "what"),
    [
        ("a.xmi", "Mia runs.", "XML"),
        ("a.txt", '<?xml version="1.0"?><a>Mia runs.</a>', "XML"),
        ("a.txt", "<doc><s>Mia runs.</s></doc>", "XML"),
        ("a.txt", '{"text": "Mia runs."}', "JSON"),
        ("a", "#Version 3\n#Begin-Config\n", "a Trelby file"),
        ("a.txt", "1\n00:00:01,000 --> 00:00:02,000\nRun!", "subtitles"),
        ("a.txt", "Mia B-PER\nruns O\n. O", "a file of annotations"),
        ("a.txt", "id,film,text\n1,barn,Mia runs.\n2,barn,Rex hides.", "a table"),
        ("a.md", "name: barn\nscenes:\n  - place: shed\n", "data or source code"),
    ],
)
def test_markup_and_data_are_refused_by_name(read, name, content, what):
    with pytest.raises(InputError, match=f"{name} is {what}"):
        read(content, name)


def test_a_doubtful_reading_is_told(page):
    assert not doubts_about(read_plain(page * 20))
    doubts = doubts_about(read_plain("Why did you shoot him?\n\n" * 60))
    assert all(part in doubts for part in ("no speaker", "one scene", "100% of its action"))
