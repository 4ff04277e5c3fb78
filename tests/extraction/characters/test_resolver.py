import random

import pytest

from extraction.characters.resolver import Resolver
from extraction.characters.roles import acting_role, person_roles, sure_person_roles
from extraction.events import Argument, Event, Span
from extraction.schema import Schema, movie_schema
from extraction.screenplay.paragraphs import Kind, Paragraph
from tests.extraction.characters.scripts import linked, resolve, who


def test_forms_of_a_name_are_one_character_and_the_silent_are_in_the_cast():
    film = resolve(
        "Behind them Ferko waits. Nora nods at Ferko. The DOOR SLAMS. Sheriff Vance sits."
    )
    assert set(film.cast.characters) == {"NORA", "OTTO", "FERKO"}
    assert set(film.cast.characters["NORA"].forms) == {"NORA", "NORA VANCE", "SHERIFF VANCE"}


def test_a_fight_in_capitals_merges_nobody():
    film = resolve("NORA DECKS OTTO WITH A PAN, TACKLING OTTO TO THE FLOOR.")
    assert film.cast.characters["OTTO"].forms == ("OTTO",)


@pytest.mark.parametrize(
    ("edits", "nora", "vance"),
    [
        ({"NORA": "THE LAW"}, ("THE LAW",), ("THE LAW",)),
        ({"NORA": "OTTO"}, ("OTTO",), ("OTTO",)),
        ({"SHERIFF VANCE": "SHERIFF VANCE"}, ("NORA",), ("SHERIFF VANCE",)),
        ({"NORA": ""}, (), ()),
    ],
)
def test_an_admin_renames_merges_parts_and_removes(edits, nora, vance):
    film = resolve("Nora sits. Sheriff Vance stands.", edits)
    assert (who(film, "[Nora] sits"), who(film, "[Sheriff Vance] stands")) == (nora, vance)


@pytest.mark.parametrize(
    ("marked", "expected"),
    [
        ("Otto grabs Sheriff Vance. [She] kicks him.", "NORA"),
        ("Otto grabs Sheriff Vance. She kicks [him].", "OTTO"),
        ("GUS, 50, walks in. Gus punches [him].", "OTTO"),
        ("GUS, 50, walks in. Gus looks at Otto and shakes [his] head.", "GUS"),
        ("Otto hits [Nora's] jaw.", "NORA"),
        ("Otto hits [Nora's car].", ""),
        ("Otto stares at Nora. The [woman] laughs.", "NORA"),
        ("Otto stares at Nora. A [woman] laughs.", ""),
        ("Nora and Otto run. [They] fall.", "NORA OTTO"),
        ("The guards run. [They] fall.", ""),
    ],
)
def test_who_the_words_mean(marked, expected):
    film = resolve(marked.replace("[", "").replace("]", ""))
    assert who(film, marked) == tuple(expected.split())


@pytest.mark.parametrize(
    ("action", "trigger", "expected"),
    [
        ("Otto runs at Nora. She fires.", "She [fires]", [("Victim", "OTTO")]),
        ("Otto runs at Nora. She fires at the lock.", "She [fires]", []),
        ("Otto runs at Nora. She fires in the air.", "She [fires]", []),
        ("EXT. RANGE - DAY\n\nNora aims. She fires.", "She [fires]", []),
        ("GUS, 50, walks in. Otto and Gus run. She fires.", "She [fires]", []),
    ],
)
def test_who_is_the_implied_victim(action, trigger, expected):
    event = linked(resolve(action), "Exchange of Fire", trigger, Attacker="[She] fires")
    assert event.arguments[0].character == "NORA"
    assert [(each.role, each.character) for each in event.implied or ()] == expected


def test_chinese_names_and_pronouns():
    opening = ".1 仓库 夜 内\n\n@王小芳\n站住！\n\n@李建军\n别过来。\n"
    film = resolve("李建军抓住王小芳。她推开他。小芳跑了。", opening=opening)
    assert who(film, "[她]推开") == who(film, "[小芳]跑") == ("王小芳",)
    assert who(film, "推开[他]") == ("李建军",)


def test_person_roles_of_any_schema():
    movie = movie_schema()
    assert person_roles(movie, "Chase") == ("Pursuer", "Victim")
    roles = ("Victim", "Goods", "Robber")
    flat = Schema(("entity",), dict.fromkeys(roles, "entity"), {"Theft": roles})
    assert person_roles(flat, "Theft") == roles
    assert sure_person_roles(flat, "Theft") == ("Victim", "Robber")
    assert acting_role(flat, "Theft") == "Robber"


@pytest.mark.parametrize("seed", range(40))
def test_any_script_and_edits_give_links_within_the_cast(seed):
    chance, schema = random.Random(seed), movie_schema()
    names = ["Nora", "NORA VANCE", "Mr. Otto", "the man", "GUARD 2", "王小芳", "ß", '"', "?", ""]
    words = [
        *names,
        "he",
        "her",
        "they",
        "father",
        "'s",
        ",",
        ".",
        "and",
        "hits",
        "This is",
        "30",
        "*",
        "他",
    ]

    def paragraph(scene):
        kind = chance.choice([*Kind, Kind.ACTION, Kind.ACTION, Kind.CUE])
        text = " ".join(chance.choices(words, k=chance.randint(0, 14)))
        return Paragraph(kind, chance.choice(names) if kind is Kind.CUE else text, scene=scene)

    script = [paragraph(number // 12) for number in range(50)]
    film = Resolver(script, {chance.choice(names): chance.choice(names) for _ in range(seed % 4)})
    for index, each in enumerate(script):
        if len(each.text) > 2:
            spans = [Span(*sorted(chance.sample(range(len(each.text) + 1), 2))) for _ in range(2)]
            event = Event("Fight", spans[0], (Argument("Attacker", spans[1]),)[: index % 2])
            (event,) = film.link_events(index, 0, [event], schema)
            found = [name for a in event.arguments for name in a.who]
            found += [implied.character for implied in event.implied or ()]
            assert {*found, *film.candidates(index, spans[1])} <= film.cast.characters.keys()
            assert Event.from_json(event.to_json()) == event


def test_a_subject_that_is_left_out_goes_on_acting():
    event = linked(resolve("Otto drops the keys.\n\nRuns to the door."), "Travel", "[Runs]")
    assert [(each.role, each.character) for each in event.implied] == [("Traveler", "OTTO")]


def test_a_thing_that_breaks_has_no_implied_agent():
    film = resolve("Otto turns to the window as it suddenly...\n\nSHATTERS TO BITS.")
    assert not linked(film, "Destruction", "[SHATTERS]").implied


def test_a_call_goes_to_the_voice_and_not_to_the_room():
    for rest, expected in (("", []), ("\n\nGUS (V.O.)\nYes?", ["GUS"])):
        event = linked(
            resolve("Nora dials." + rest), "Conversation", "[dials]", Speaker="[Nora] dials"
        )
        assert [each.character for each in event.implied or ()] == expected


def test_a_trigger_with_no_word_implies_nobody():
    film = Resolver([Paragraph(Kind.ACTION, "*")])
    assert not film.link_events(0, 0, [Event("Fight", Span(0, 1))], movie_schema())[0].implied
