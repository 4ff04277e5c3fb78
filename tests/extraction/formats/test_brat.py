import re

import pytest

from extraction.formats.schemas import load_schema

TEXT = "Night.\nZoë and Mia shoot the tall, grey guard.\n"
ANN = (
    "T1\tExchange_of_Fire 19 24\tshoot\n"
    "T2\tPerson 7 10\tZoë\n"
    "T3\tPerson 15 18\tMia\n"
    "E1\tExchange_of_Fire:T1 Attacker:T2 Attacker2:T3\n"
)
SHOT = [("Exchange of Fire", "shoot", {("Attacker", "Zoë"), ("Attacker", "Mia")})]


@pytest.mark.parametrize(
    "saved",
    [
        str.encode,
        lambda text: text.replace("\n", "\r\n").encode(),
        lambda text: text.encode("utf-8-sig"),
        lambda text: text.encode("utf-16"),
        lambda text: text.encode("cp1252"),
        lambda text: text.replace("\t", "    ").encode(),
    ],
)
def test_every_way_of_saving_reads_alike(read, save, saved):
    save("a.txt", saved(TEXT))
    got = read(save("a.ann", saved(ANN)))
    assert (got.problems, got.events) == ([], SHOT)
    assert [(s.id, s.text) for s in got.sentences] == [("a-1", "Night."), ("a-2", TEXT[7:-1])]


def test_what_events_cannot_hold_is_counted(read, save):
    save("a.txt", TEXT)
    save("b.txt", "Never opened in brat.")
    more = (
        "T4\tPerson 25 33;40 45\tthe tall guard\nT5\tTime 0 5\tNight\nT6\tDeath 35 39\tgrey\n"
        "E2\tDeath:T6 Victim:T4 Weapon:E1\nA1\tSpeculation E1\nR1\tKnows Arg1:T2 Arg2:T3\n"
        "#1\tAnnotatorNotes E1\tsure?\n"
    )
    got = read(save("a.ann", ANN, more).parent)
    assert got.events[1][2] == {("Victim", "the tall"), ("Victim", "guard"), ("Weapon", "shoot")}
    assert set(got.losses.values()) == {1}
    assert [what.split()[0] for what in got.losses] == [
        *("text", "note", "argument", "event", "attribute"),
        "'Exchange_of_Fire'",
    ]


@pytest.mark.parametrize(
    ("line", "cause"),
    [
        ("T4\tPerson 8 11\tZoë", "The offsets of T4 cut 'oë ' from a.txt, not 'Zoë'."),
        ("T1\tPerson 7 10\tZoë", "The id T1 is used twice."),
        ("E2\tDeath:T9", "No span has the id T9."),
        ("Zoë shoots", "This is not a line of brat standoff."),
    ],
)
def test_problems_are_named_by_line(read, save, line, cause):
    save("a.txt", TEXT)
    assert read(save("a.ann", ANN, line)).problems == [f"a.ann, line 5: {cause}"]


def test_an_entity_s_attributes_normalisations_and_notes_are_written_back(read, save, export):
    save("in/a.txt", TEXT)
    more = [
        "A1\tFamous T{}\n",
        "A2\tMention T{} Name\n",
        "N1\tReference T{} Wiki:53\tZoë Smith\n",
        "#1\tAnnotatorNotes T{}\tsure?\n",
    ]
    rows = read(save("in/a.ann", ANN, *(line.format(2) for line in more))).sentences
    folder, losses = export("brat", *rows)
    assert "".join(line.format(1) for line in more) in (folder / "train/a.ann").read_text("utf-8")
    assert "Mention\tArg:<ENTITY>, Value:Name" in (folder / "annotation.conf").read_text()
    assert (losses, sum(export("textee", *rows)[1].values())) == ({}, 4)


def test_an_ann_needs_its_text(read, save):
    assert read(save("a.ann", ANN)).problems == ["a.ann needs its text, a.txt, beside it."]


def test_a_conf_gives_a_schema(save):
    conf = (
        "[entities]\nPerson\nTown\n[events]\n<WHO>=Person|Town\n!Violence\n"
        "\tDuel Arg1{2}:<WHO>, Site?:Town\n\t-----\nRumour Topic+:<EVENT>\n"
        "[attributes]\nNo Arg:<EVENT>"
    )
    schema = load_schema(save("annotation.conf", conf))
    assert schema.event_types == {"Duel": ("Arg1", "Site"), "Rumour": ("Topic",)}
    assert schema.roles == {"Arg1": "Person", "Site": "Town", "Topic": "other"}


def test_written_standoff_follows_the_format(export, labelled):
    shot = "Exchange of Fire", "fires", ("Weapon", "flare\ngun"), ("Weapon", "bow")
    folder, _ = export("brat", labelled("Rain."), labelled("🔥 Mia fires a flare\ngun, bow.", shot))
    assert (folder / "train/00001-harbour.ann").read_text("utf-8") == (
        "T1\tExchange_of_Fire 12 17\tfires\n"
        "T2\titem 20 25;26 29\tflare gun\n"
        "T3\titem 31 34\tbow\n"
        "E1\tExchange_of_Fire:T1 Weapon:T2 Weapon2:T3\n"
    )
    conf = (folder / "annotation.conf").read_text()
    assert re.findall(r"\[(.*)\]", conf) == ["entities", "relations", "events", "attributes"]
    assert "\nExchange_of_Fire\tAttacker*:person, Victim*:person, Weapon*:item" in conf


def test_an_export_keeps_its_ids_when_git_changes_its_line_ends(read, export, labelled):
    rows = [labelled("Rain.", id="a"), labelled("Mia hits Rex.", ("Fight", "hits"), id="b")]
    folder, _ = export("brat", *rows)
    for path in (folder / "train").iterdir():
        path.write_bytes(path.read_bytes().replace(b"\n", b"\r\n"))
    assert read(folder).sentences == rows
