"""States of a project that the dashboard, browsing and quality tests share."""

from annotator.corpus.models import Film, Script, Sentence, Visibility
from annotator.importing.preparing import cut_script
from annotator.importing.storing import labelled_kinds, store_script
from extraction.screenplay.paragraphs import Kind, Paragraph
from tests.support import EXAMPLE, SHOOTS, accept, add_sentences, event, suggest

HALF = {**SHOOTS, "arguments": SHOOTS["arguments"][:2]}  # without the Weapon

SCRIPT = [
    (1, Kind.HEADING, "INT. BARN - NIGHT"),
    (1, Kind.ACTION, "Rain falls. Mia hits Rex. She hits him."),
    (1, Kind.CUE, "MIA (V.O.)"),
    (1, Kind.DIALOGUE, "Stay down."),
    (1, Kind.CUE, "REX"),
    (1, Kind.DIALOGUE, "Never."),
    (2, Kind.HEADING, "EXT. ROAD - DAY"),
    (2, Kind.ACTION, "The stranger shoots Mia. Mia hits Rex."),
    (2, Kind.CUE, "STRANGER"),
    (2, Kind.DIALOGUE, "That is for the barn."),
    (2, Kind.ACTION, "Rex dies."),
]


def both_answer(project, answers, text=EXAMPLE, **body):
    """A new sentence, which each person in `answers` gives their events.

    A repeated text gets a longer ending, since whoever saw its answers would not be offered it.
    """
    repeats = Sentence.objects.filter(project=project, text__startswith=text).count()
    [sentence] = add_sentences(project, text + "." * repeats)
    for person, events in answers.items():
        assert person.answer(*events, **body)["sentence"]["id"] == sentence.pk
    return sentence


def add_film(project, title="The Barn"):
    """Two scenes, with three accepted sentences, a repeat of one, and a suggestion."""
    film = Film.objects.create(
        project=project, document="barn", title=title, genre="Western", split="train"
    )
    script = Script.objects.create(
        project=project, film=film, name="barn", visibility=Visibility.LIVE
    )
    paragraphs = [Paragraph(kind, text, scene=scene) for scene, kind, text in SCRIPT]
    store_script(script, film, paragraphs, cut_script(paragraphs, labelled_kinds(project)), None)
    _, hits, pronouns, shoots, _, dies = film.sentences.order_by("pk")
    accept(hits, event(hits.text, "Fight", "hits", Attacker="Mia", Victim="Rex"))
    accept(pronouns, event(pronouns.text, "Fight", "hits", Attacker="She", Victim="him"))
    accept(shoots, event(shoots.text, SHOOTS["type"], "shoots", Attacker="stranger", Victim="Mia"))
    suggest(dies, {**event(dies.text, "Death", "dies", Victim="Rex"), "confidence": 0.75})
    return film
