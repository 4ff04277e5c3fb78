from collections import Counter

from extraction.events import Sentence
from extraction.starter.lines import SHIPPED
from extraction.starter.marks import parse_marked, read_marked
from extraction.starter.varying import varied
from extraction.words import word_spans


def test_new_text_keeps_every_event_on_whole_words():
    def described(sentences):
        return Counter(
            (e.type, s.text[slice(*e.trigger)].lower(), tuple(a.role for a in e.arguments))
            for s in sentences
            for e in s.events
        )

    sentences = read_marked(SHIPPED)[::5]
    made = varied(sentences, "seed")
    assert described(made) == described(sentences)
    assert len({s.text for s in made} - {s.text for s in sentences}) > len(made) / 3
    for sentence in made:
        starts, ends = zip(*word_spans(sentence.text), strict=True)
        spans = [a.span for event in sentence.events for a in event.arguments]
        assert all(span.start in starts and span.end in ends for span in spans), sentence.text


def test_a_new_name_is_labelled_whole_and_without_its_article():
    sentence = Sentence("", "", *parse_marked("[Mia|Attacker] [hits|=Fight] [Rex|Victim]."))
    made = [each for seed in range(60) for each in varied([sentence], str(seed))]
    assert any(each.text.startswith("The ") for each in made)
    for each in made:
        attacker, victim = (each.text[slice(*a.span)] for a in each.events[0].arguments)
        assert each.text.removeprefix("The ").replace(" the ", " ") == f"{attacker} hits {victim}."
