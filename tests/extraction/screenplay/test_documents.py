"""Final Draft, HTML, Word and PDF."""

import io
import zipfile
import zlib

import docx
import pytest
from docx.enum.style import WD_STYLE_TYPE
from docx.shared import Inches

from extraction.errors import InputError
from extraction.screenplay import limits

STYLES = {"heading": "Scene Heading", "cue": "Character"}
INDENTS = {"cue": 2.2, "parenthetical": 1.6, "dialogue": 1, "transition": 4.5}


def style(kind):
    return STYLES.get(kind, kind.title())


def test_final_draft_joins_runs_and_leaves_out_notes(read, scene):
    note = "<ScriptNote><Paragraph><Text>Cut this.</Text></Paragraph></ScriptNote>"
    body = [
        f'<Paragraph Type="{style(kind)}">{note}<Text>{text[:2]}</Text><Text>{text[2:]}</Text>'
        "</Paragraph>"
        for kind, text in scene
    ]
    body[7:9] = ["<Paragraph><DualDialogue>", *body[7:9], "</DualDialogue></Paragraph>"]
    xml = '<?xml version="1.0" encoding="UTF-16"?><FinalDraft><Content>{}</Content></FinalDraft>'
    assert read(xml.format("".join(body)).encode("utf-16"), "a.fdx") == scene


def test_final_draft_reads_no_other_file(read, tmp_path):
    (tmp_path / "other.txt").write_text("ZEBRA")
    xml = (
        f'<!DOCTYPE FinalDraft [<!ENTITY e SYSTEM "{(tmp_path / "other.txt").as_uri()}">]>'
        '<FinalDraft><Content><Paragraph Type="Action"><Text>Mia runs.&e;</Text></Paragraph>'
        "</Content></FinalDraft>"
    )
    assert read(xml, "a.fdx") == [("action", "Mia runs.")]


def test_html_in_pre_leaves_out_the_site(read, page, scene):
    bold = page.replace("MIA\n", "<b>MIA\n</b>")
    html = f"<html><script>go()</script><p>Home | Log in</p><pre>{bold}</pre><p>Comments</p></html>"
    assert read(html, "a.html") == scene


def test_html_with_classes(read, scene):
    blocks = "".join(f'<p class="{style(k).replace(" ", "-")}">\n{text}</p>' for k, text in scene)
    assert read("<font>" * 400 + blocks, "a.htm") == scene


def test_html_with_line_breaks(read, page, scene):
    html = page.replace("  ", "&nbsp;&nbsp;").replace("\n", "<br>\n")
    assert read(f"<body>{html}</body>", "a.html") == scene


def saved(document):
    file = io.BytesIO()
    document.save(file)
    return file.getvalue()


@pytest.mark.parametrize("marked_by", ["styles", "indents", "nothing"])
def test_word(read, scene, marked_by):
    document = docx.Document()
    for kind, text in scene:
        paragraph = document.add_paragraph(text)
        if marked_by == "styles":
            if style(kind) not in document.styles:
                document.styles.add_style(style(kind), WD_STYLE_TYPE.PARAGRAPH)
            paragraph.style = style(kind)
        elif marked_by == "indents":
            paragraph.paragraph_format.left_indent = Inches(INDENTS.get(kind, 0))
    assert read(saved(document), "a.docx") == scene


def test_word_takes_tracked_changes_as_accepted(read):
    document = docx.Document()
    paragraph = document.add_paragraph()
    for tag, text in [(None, "Mia "), ("del", "walks"), ("ins", "runs.")]:
        run = paragraph.add_run(text)._r
        if tag:
            change = docx.oxml.OxmlElement(f"w:{tag}")
            run.addprevious(change)
            change.append(run)
    assert read(saved(document), "a.docx") == [("action", "Mia runs.")]


def test_word_that_unpacks_past_the_limit(read, monkeypatch):
    monkeypatch.setattr(limits, "MAX_UNPACKED_DOCUMENT_BYTES", limits.MB)
    file = io.BytesIO()
    with zipfile.ZipFile(file, "w", zipfile.ZIP_DEFLATED) as archive:
        archive.writestr("word/document.xml", " " * 2 * limits.MB)
    with pytest.raises(InputError, match="unpacks to 2 MB; the limit is 1 MB"):
        read(file.getvalue(), "a.docx")


COURIER = "/Subtype/Type1/BaseFont/Courier/Encoding/WinAnsiEncoding"
NAMELESS = (
    "/Subtype/Type0/BaseFont/X/Encoding/Identity-H/DescendantFonts[<</Type/Font/Subtype"
    "/CIDFontType2/BaseFont/X/CIDSystemInfo<</Registry(Adobe)/Ordering(Identity)>>>>]"
)


def pdf(*streams, trailer="", font=COURIER):
    """A PDF in Courier with a page for each content stream."""
    pages = range(4, 4 + 2 * len(streams), 2)
    objects = [
        "<</Type/Catalog/Pages 2 0 R>>",
        f"<</Type/Pages/Count {len(pages)}/Kids[{' '.join(f'{n} 0 R' for n in pages)}]>>",
        f"<</Type/Font{font}>>",
    ]
    for number, stream in zip(pages, streams, strict=True):
        objects += [
            "<</Type/Page/Parent 2 0 R/MediaBox[0 0 800 800]/Resources<</Font<</F 3 0 R>>>>"
            f"/Contents {number + 1} 0 R>>",
            f"<</Length {len(stream)}>>stream\n{stream}\nendstream",
        ]
    body = "".join(f"{n} 0 obj\n{text}\nendobj\n" for n, text in enumerate(objects, 1))
    return f"%PDF-1.4\n{body}trailer<</Root 1 0 R{trailer}>>\n%%EOF".encode()


def typeset(text):
    return "\n".join(
        f"BT /F 12 Tf {108 + 7.2 * (len(line) - len(line.lstrip()))} {720 - 12 * row} Td "
        f"({line.strip()}) Tj ET"
        for row, line in enumerate(text.split("\n"))
        if line.strip()
    )


WATERMARK = "\nBT /F 60 Tf .7 .7 -.7 .7 150 150 Tm (Not for copying) Tj ET"


@pytest.mark.parametrize("dress", ["{}", "{}" + WATERMARK, "0 1 -1 0 800 0 cm\n{}"])
def test_pdf_joins_pages(read, page, scene, dress):
    first, second = page.split("the fire")
    pages = [first, " " * 55 + "2.\n\nthe fire" + second]
    assert read(pdf(*(dress.format(typeset(text)) for text in pages)), "a.pdf") == scene


def test_pdf_keeps_a_hyphen_at_a_line_end(read):
    content = pdf(typeset("Mia waves across the road to a dark-\nhaired man."))
    assert read(content, "a.pdf") == [("action", "Mia waves across the road to a dark-haired man.")]


def with_second_page(stream, filters="/Filter[/ASCIIHexDecode/FlateDecode]"):
    """`stream` is compressed, or else comes with no `filters`."""
    stream = f"{stream.hex()}>" if filters else stream
    content = pdf(typeset("Mia runs."), stream, "", "q Q", typeset("Rex falls."))
    head, length, rest = content.partition(f"/Length {len(stream)}>>stream\n{stream}".encode())
    return head + filters.encode() + length + rest


SECOND = typeset("Mia hits Rex with a spade.\n\nRex drops the keys.")
PACKED = zlib.compress(SECOND.encode())


@pytest.mark.parametrize(
    "content",
    [
        with_second_page(PACKED[:-30]),
        with_second_page(b"??" + PACKED[2:]),
        with_second_page(PACKED[:-20] + bytes(4) + PACKED[-16:]),
        with_second_page(f"(({SECOND}", filters=""),
        with_second_page(PACKED).replace(b"/Contents 7 0 R", b"/Contents 99 0 R"),
    ],
    ids=["cut short", "header", "middle", "open string", "lost"],
)
def test_a_pdf_with_a_damaged_page_is_refused_and_the_page_named(read, content):
    with pytest.raises(InputError, match=r"a\.pdf is damaged on page 2, so"):
        read(content, "a.pdf")


def test_blank_pages_and_streams_without_a_checksum_are_no_damage(read):
    packer = zlib.compressobj()
    for stream in PACKED, packer.compress(SECOND.encode()) + packer.flush(zlib.Z_SYNC_FLUSH):
        assert "Rex drops the keys." in str(read(with_second_page(stream), "a.pdf"))


PICTURE = "q 600 0 0 700 0 0 cm BI /W 1 /H 1 /CS /G /BPC 8 /F /AHx ID 80> EI Q\n"
LOCK = f"/ID[<00><00>]/Encrypt<</Filter/Standard/V 1/R 2/P -4/O<{'1' * 64}>/U<{'2' * 64}>>>"


@pytest.mark.parametrize(
    ("name", "content", "cause"),
    [
        ("a.pdf", pdf(PICTURE), "is a scan"),
        ("a.pdf", pdf(PICTURE + typeset("Scanned by the archive")), "is a scan"),
        ("a.pdf", pdf(typeset("Mia runs."), trailer=LOCK), "is locked"),
        ("a.pdf", pdf(*[""] * 2001), "2,001 pages; the limit is 2,000"),
        ("a.pdf", pdf("BT /F 12 Tf 99 99 Td <000100040005> Tj ET", font=NAMELESS), "hide their"),
        ("a.pdf", b"%PDF-1.4 and no more", "damaged"),
        ("a.docx", b"\xd0\xcf\x11\xe0" + bytes(600), "locked with a password, damaged"),
        ("a.docx", b"PK\x05\x06" + bytes(18), "damaged"),
        ("a.doc", b"\xd0\xcf\x11\xe0", "Save it as Word"),
        ("a.fdx", b"<FinalDraft>\n<Content>", "damaged"),
        ("a.fdx", b"<notes/>", "not a Final Draft script"),
        ("a.txt", b"", "empty"),
        ("a.txt", b" \n\n", "no text"),
        ("a.txt", b"\x89PNG\r\n\x1a\n" + bytes(range(256)), "not text"),
        ("a.txt", b"Mia runs. " * 500_001, "5,000,000 characters"),
    ],
    ids=lambda value: "" if isinstance(value, bytes) else None,
)
def test_a_bad_file_is_refused_with_its_cause(read, name, content, cause):
    with pytest.raises(InputError, match=f"^{name}.*{cause}"):
        read(content, name)
