from extraction.events import Argument, Event, Sentence, Span
from extraction.networks.config import ModelConfig
from extraction.networks.pretrained import Pretrained
from extraction.networks.windows import WindowSplitter
from extraction.training.examples import add_labels, encoder_texts, fit_to_labels, hold_out
from tests.extraction.toy import SCHEMA, toy_sentences


def labels(tiny_encoder, sentence, limit=60):
    windows = WindowSplitter(Pretrained.load(tiny_encoder).windows.vocabulary, limit)(
        [sentence.text]
    )
    add_labels(windows, [sentence], SCHEMA)
    return [window.events for window in windows]


def test_spans_grow_to_whole_words_and_lose_their_spaces(tiny_encoder):
    event = Event("Fight", Span(5, 7), (Argument("Victim", Span(8, 13)),))
    sentence = Sentence("1", "toy", "Mia hits Rex  .", (event,))
    assert labels(tiny_encoder, sentence) == [{(1, 1, 0): [(2, 2, 1)]}]


def test_a_window_holds_only_the_spans_that_lie_in_it(tiny_encoder):
    text = "Mia hits " + "the " * 8 + "Rex"
    arguments = Argument("Attacker", Span(0, 3)), Argument("Victim", Span(len(text) - 3, len(text)))
    sentence = Sentence("1", "toy", text, (Event("Fight", Span(4, 8), arguments),))
    assert labels(tiny_encoder, sentence, limit=10) == [{(1, 1, 0): [(0, 0, 0)]}, {}]


def test_held_out_text_is_never_trained_on():
    train, dev = hold_out(toy_sentences(200))
    assert dev and not {s.text for s in train} & {s.text for s in dev}


def test_word2vec_reads_each_text_once_and_none_of_dev():
    train, dev = [Sentence("1", "toy", "a"), Sentence("2", "toy", "a")], [Sentence("3", "toy", "b")]
    assert encoder_texts(train, dev, ["c", "b", "a", "c"]) == ["a", "c"]


def test_bare_arguments_are_allowed_only_where_the_labels_have_them(tiny_encoder):
    def allowed(span):
        event = Event("Travel", Span(4, 8), (Argument("Destination", span),))
        sentence = Sentence("1", "toy", "Mia runs into the barn", (event,))
        windows = Pretrained.load(tiny_encoder).windows([sentence.text])
        add_labels(windows, [sentence], SCHEMA)
        return fit_to_labels(ModelConfig(SCHEMA, "src-gat", "tiny"), windows).bare_arguments

    assert allowed(Span(9, 13)) and not allowed(Span(9, 22))
