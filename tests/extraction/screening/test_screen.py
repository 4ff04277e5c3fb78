import json
import re

import pytest
from click.testing import CliRunner
from hypothesis import given, settings
from hypothesis import strategies as st

from extraction.commands import main
from extraction.errors import InputError
from extraction.schema import movie_schema
from extraction.screening.files import format_templates, parse_templates
from extraction.screening.pattern import parse, pattern_for
from extraction.screening.screen import Screen, Template, movie_templates


def found(pattern, text):
    return [text[m.start : m.end] for m in Screen([Template("T", pattern)]).matches(text)]


@pytest.mark.parametrize(
    ("pattern", "text", "expected"),
    [
        ("shoot", "Mia SHOOTS. Rex shot back, shooting wide.", ["SHOOTS", "shot", "shooting"]),
        ("shoots", "They shoot.", ["shoot"]),
        ("shoot", "A troubleshooter waits.", []),
        ("be hit", "Rex was hit.", ["was hit"]),
        ("teleport", "Mia teleported.", ["teleported"]),
        ("the", "A thing.", []),
        ("wound", "The wind wounds nobody.", ["wounds"]),
        ('"shot"', "He shoots. A Shot.", ["Shot"]),
        ("open fire", "They opened  fire.", ["opened  fire"]),
        ("kick, punch | slap or bite", "A kick, a slap, a bite.", ["kick", "slap", "bite"]),
        ("walk/run into", "She runs into it and walks on.", ["runs into"]),
        ("(take off, run) after", "He takes off after her.", ["takes off after"]),
        ("blow [up]", "It blows up. It blows.", ["blows up", "blows"]),
        ("blow ... up", "He blows the old barn up.", ["blows the old barn up"]),
        ("blow … up", "He blows the very old red barn up.", []),
        ("blow ... up", "He blows, looks up.", []),
        ("tie _ up", "She ties up. She ties Rex up.", ["ties Rex up"]),
        ("explo*", "An EXPLOSION; it explodes.", ["EXPLOSION", "explodes"]),
        ("hit <someone>", "She hits Rex, hits him, hits walls.", ["hits Rex", "hits him"]),
        ("<someone> hands", "The hands. Mia hands it on.", ["Mia hands"]),
        ("shoot but not shoot ... look", "She shoots him a look, then shoots him.", ["shoots"]),
        ("fire except fire escape, cease fire", "Cease fire by the fire escape.", []),
        ("head-butt", "Mia head-butts Rex.", ["head-butts"]),
        ("rex's gun", "Rex’s gun", ["Rex’s gun"]),
        ("“shot”", "A shot.", ["shot"]),
        ("zoë", "Rene\u0301e stabs Zoe\u0308.", ["Zoe\u0308"]),
        ("开枪，射击、打 ... 一拳", "他开枪了，又打了韩梅一拳。", ["开枪", "打了韩梅一拳"]),
        ("打 but not 打电话", "李雷打电话，又打了韩梅。", ["打"]),
    ],
)
def test_language(pattern, text, expected):
    assert found(pattern, text) == expected


def test_offsets_count_code_points_and_name_the_template():
    template = Template("Exchange of Fire", "shoot", 7)
    [match] = Screen([Template("Fight", "kick", 3), template]).matches("🔥 Mia shoots Rex.")
    assert match == ("Exchange of Fire", 6, 12, template)


def test_an_exception_binds_only_its_own_template():
    screen = Screen([Template("A", "fire but not fire escape"), Template("B", "fire")])
    assert [match.type for match in screen.matches("The fire escape.")] == ["B"]


@pytest.mark.parametrize(
    ("pattern", "cause"),
    [
        ("", "at least one word"),
        ("but not shoot", "at least one word"),
        ("shoot but not", "after 'but not'"),
        ("(shoot", "not closed"),
        ("[shoot)", "not closed"),
        ("shoot)", "never opened"),
        ("()", "empty"),
        ('"shoot', "not closed"),
        ("walk/", "each side"),
        ("...", "not a gap"),
        ("shoot, [up]", "not a gap"),
        ("(a but not b)", "outside all brackets"),
        ("<person>", "<someone>"),
        ("(a+)+b", "has no meaning"),
        ("(" * 11 + "a" + ")" * 11, "nest"),
        ("a " * 31, "at most 30 words"),
        ("a," * 1001, "limit is 2,000"),
        ("a\x00", "NUL"),
        ("a \x1b", "control character"),
    ],
)
def test_a_bad_pattern_names_its_fault(pattern, cause):
    with pytest.raises(InputError, match=re.escape(cause)):
        parse(pattern)


PIECES = [*"ab/,|()[]\"<>*_.' \n…打\x1b\x1c\u0301", "...", "but not", "or", "<someone>"]


@settings(derandomize=True, max_examples=400, deadline=None)
@given(st.lists(st.sampled_from(PIECES), max_size=10).map("".join), st.text(max_size=20))
def test_any_pattern_is_refused_or_gives_spans_inside_the_text(pattern, text):
    text = f"a b {text} a"
    try:
        screen = Screen([Template("T", pattern)])
    except InputError:
        return
    assert all(0 <= m.start < m.end <= len(text) for m in screen.matches(text))


# Each is a pattern beside a regular expression for the same one-letter words.
PHRASES = st.recursive(
    st.sampled_from([("x", "x"), ("y", "y"), ("z", "z"), ("_", "."), ("...", ".{0,4}")]),
    lambda inner: st.one_of(
        st.tuples(inner, inner).map(lambda p: (f"{p[0][0]} {p[1][0]}", p[0][1] + p[1][1])),
        st.tuples(inner, inner).map(
            lambda p: (f"({p[0][0]}, {p[1][0]})", f"(?:{p[0][1]}|{p[1][1]})")
        ),
        inner.map(lambda p: (f"[{p[0]}]", f"(?:{p[1]})?")),
    ),
    max_leaves=3,
)


@settings(derandomize=True, max_examples=300, deadline=None)
@given(PHRASES, PHRASES, st.text("xyz", max_size=12))
def test_matches_are_the_leftmost_longest_of_a_reference(before, after, letters):
    reference = re.compile(f"{before[1]}x{after[1]}")
    expected, start = [], 0
    while start < len(letters):
        ends = [e for e in range(start, len(letters) + 1) if reference.fullmatch(letters, start, e)]
        expected += [(2 * start, 2 * ends[-1] - 1)] if ends else []
        start = ends[-1] if ends else start + 1
    matches = Screen([Template("T", f"{before[0]} x {after[0]}")]).matches(" ".join(letters))
    assert [(match.start, match.end) for match in matches] == expected


@pytest.mark.parametrize(
    ("trigger", "pattern"),
    [
        ("Opens fire", "open fire"),
        ("U-turns", '"u-turns"'),
        ("开枪", "开枪"),
        ("or (else)", '"or" "(else)"'),
    ],
)
def test_a_trigger_gives_a_pattern_that_matches_it(trigger, pattern):
    assert pattern_for(trigger) == pattern
    assert found(pattern, f"Mia {trigger} now") == [trigger]


def test_a_templates_file_groups_patterns_under_types():
    source = "# Fight\nkick\n  but not kick off\n\npunch\n# Dining\neat\n"
    assert parse_templates(source) == [
        Template("Fight", "kick but not kick off"),
        Template("Fight", "punch"),
        Template("Dining", "eat"),
    ]
    with pytest.raises(InputError, match="Line 3: A \\( is not closed"):
        parse_templates("# Fight\nkick\n(punch\n")
    with pytest.raises(InputError, match="Line 1: name the event type"):
        parse_templates("kick\n")
    with pytest.raises(InputError, match="no template"):
        parse_templates("")


EXAMPLES = {
    "Exchange of Fire": "Mia shoots at the lock.",
    "Fight": "Rex punched the guard.",
    "Death": "The old king dies.",
    "Chase": "Two dogs chase the van.",
    "Capture": "A deputy handcuffs Rex.",
    "Destruction": "The barn explodes.",
    "Travel": "Mia walks to the pier.",
    "Conversation": "The twins whisper.",
    "Handover": "Mia hands Rex the key.",
    "Intimacy": "They kiss.",
    "Dining": "Rex sips his tea.",
    "Outburst": "The baby is sobbing.",
}


def test_the_movie_templates_catch_every_type_and_leave_figures_of_speech():
    screen = Screen(movie_templates())
    assert {t.type for t in screen.templates} == set(EXAMPLES) == set(movie_schema().event_types)
    for event_type, text in EXAMPLES.items():
        assert {match.type for match in screen.matches(text)} == {event_type}
    for text in ("Mia shoots him a look.", "A wide shot.", "Her hands are cold.", "We move in."):
        assert screen.matches(text) == []


def test_templates_written_to_a_file_match_the_same_when_read_back():
    templates = [Template("#1", "kick\npunch\nbut not kick off"), Template("Tag", "#tag")]
    again = parse_templates(format_templates(templates))
    text = "A kick, a punch, a #tag; kick off."
    spans = [[match[:3] for match in Screen(own).matches(text)] for own in (templates, again)]
    assert spans[0] == spans[1] == [("#1", 2, 6), ("#1", 10, 15), ("Tag", 19, 23)]


def test_the_command_prints_each_sentence_with_its_matches(tmp_path):
    script, templates = tmp_path / "barn.fountain", tmp_path / "templates.txt"
    script.write_text("INT. BARN - DAY\n\nMia shoots. Rex waits.\n\nMIA\nI shoot.\n")
    templates.write_text("# Waiting\r\nwait\r\n", "utf-16")

    def run(*options):
        lines = CliRunner().invoke(main, ["screen", str(script), *options]).stdout.splitlines()
        return [(line["text"], line["matches"]) for line in map(json.loads, lines)]

    shot = {"type": "Exchange of Fire", "start": 4, "end": 10}
    assert run() == [("Mia shoots.", [shot]), ("Rex waits.", [])]
    assert run("--templates", str(templates))[1][1] == [{"type": "Waiting", "start": 4, "end": 9}]
