from tests.extraction.characters.scripts import linked, resolve, who


def test_names_and_pronouns_are_linked() -> None:
    film = resolve("Otto grabs Sheriff Vance. She kicks him.")
    assert who(film, "grabs [Sheriff Vance]") == who(film, "[She] kicks") == ("NORA",)
    assert who(film, "kicks [him]") == ("OTTO",)


def test_the_other_person_in_the_scene_is_the_implied_victim() -> None:
    film = resolve("Otto runs at Nora. She fires.")
    event = linked(film, "Exchange of Fire", "She [fires]", Attacker="[She] fires")
    assert event.arguments[0].character == "NORA"
    assert [(each.role, each.character) for each in event.implied or ()] == [("Victim", "OTTO")]
