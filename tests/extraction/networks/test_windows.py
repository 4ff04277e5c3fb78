import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from extraction.errors import InputError
from extraction.networks.pretrained import Pretrained
from extraction.networks.windows import WindowSplitter
from extraction.words import word_spans

WORDS = st.sampled_from(
    ["Mia ", "hits ", "zebra ", "x" * 40 + " ", "李", "🔥", "\u200b", "e\u0301", ", "]
)


@pytest.fixture(scope="module")
def tokenizer(tiny_encoder):
    return Pretrained.load(tiny_encoder).tokenizer


@settings(derandomize=True, max_examples=100, deadline=None)
@given(st.lists(WORDS, max_size=60), st.integers(4, 30))
def test_every_word_belongs_to_exactly_one_window(tokenizer, words, limit):
    text = "Rex " + "".join(words)
    windows = WindowSplitter(tokenizer.backend_tokenizer, limit)([text])
    assert [window.words[index] for window in windows for index in window.own] == word_spans(text)
    for window in windows:
        assert len(window.input_ids) <= limit
        assert window.first_tokens.min() >= 1
        assert window.last_tokens.max() <= len(window.input_ids) - 2


def test_words_point_at_their_first_and_last_piece(tokenizer):
    (window,) = WindowSplitter(tokenizer.backend_tokenizer, 30)(["MIA hits Bob."])
    tokens = tokenizer.convert_ids_to_tokens(window.input_ids)
    assert tokens == ["[CLS]", "mia", "hits", "b", "##o", "##b", ".", "[SEP]"]
    assert window.first_tokens.tolist() == [1, 2, 3, 6]
    assert window.last_tokens.tolist() == [1, 2, 5, 6]
    assert window.shapes.tolist() == [1, 0, 2, 3]


def test_a_word_has_context_on_both_sides_in_its_window(tokenizer):
    windows = WindowSplitter(tokenizer.backend_tokenizer, 22)(["mia " * 100])
    assert all(window.own.start >= 5 for window in windows[1:])
    assert all(len(window.words) - window.own.stop >= 5 for window in windows[:-1])


def test_text_with_nothing_to_read_has_no_window(tokenizer):
    assert [
        window.source
        for window in WindowSplitter(tokenizer.backend_tokenizer, 30)(["", " \n", "Mia", "\u200b"])
    ] == [2]


def test_an_encoder_with_pickled_weights_is_refused(tiny_encoder, tmp_path):
    for file in tiny_encoder.glob("*.json"):
        (tmp_path / file.name).write_bytes(file.read_bytes())
    (tmp_path / "pytorch_model.bin").write_bytes(b"")
    with pytest.raises(InputError, match=r"could not be loaded.*safetensors"):
        Pretrained.load(tmp_path)
