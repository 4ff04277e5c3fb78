"""Whatever the input, a reader gives storable paragraphs or an InputError."""

from contextlib import suppress

from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

from extraction.errors import InputError
from extraction.screenplay.conventions import parse_heading
from extraction.screenplay.fountain import read_fountain
from extraction.screenplay.html import read_html
from extraction.screenplay.markdown import read_markdown
from extraction.screenplay.plain import read_plain
from extraction.text import check_text

SEEDED = settings(
    derandomize=True, max_examples=200, deadline=None, suppress_health_check=list(HealthCheck)
)
PIECES = [
    *"\n\n\n\r\f\t ()[]*_#=>~@!.:^-\x00\ufeff：。",
    *["\n\n", "          ", "MIA", "REX:", "INT. ", "12", "(MORE)", "CUT TO:", "runs", "by", "/*"],
    *["*/", "[[", "]]", "<pre>", "</p>", "<b>", "&amp;", "日内", "李雷", "[Scene ", "Title:", "Ã©"],
]
TEXTS = st.lists(st.sampled_from(PIECES), max_size=60).map("".join)
SUFFIXES = ["txt", "fountain", "fdx", "html", "pdf", "docx", "md", "rtf", "odt"]
WORDS = [
    "MIA",
    "Rex runs.",
    "(softly)",
    "INT. BARN",
    "and then",
    "Go!",
    "REX (V.O.)",
    "(he",
    "sits)",
]
LINES = st.tuples(st.sampled_from([0, 1, 10, 20]), st.sampled_from([*WORDS, "", "", "7."]))


def check(paragraphs):
    for paragraph in paragraphs:
        assert paragraph.text.strip()
        check_text(paragraph.text)
        parse_heading(paragraph.text)


@SEEDED
@given(TEXTS)
def test_any_text(text):
    for paragraph in [*read_plain(text), *read_fountain(text), *read_markdown(text)]:
        check([paragraph])
        assert 1 <= paragraph.lines[0] <= paragraph.lines[1] <= text.count("\n") + 1
    with suppress(InputError):
        check(read_html(text, "a.html"))


@SEEDED
@given(st.lists(LINES, max_size=40))
def test_plain_text_loses_and_repeats_no_word(lines):
    text = "\n".join(" " * indent + words for indent, words in lines)
    read = " ".join(paragraph.text for paragraph in read_plain(text))
    assert sorted(read.split()) == sorted(text.split())


@SEEDED
@given(st.binary(max_size=200), st.sampled_from(SUFFIXES))
def test_any_bytes(read, content, suffix):
    with suppress(InputError):
        for _, text in read(content, f"a.{suffix}"):
            check_text(text)
