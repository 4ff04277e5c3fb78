"""An encoder that needs no download: a vocabulary and vectors made from the text at hand."""

from collections.abc import Collection, Iterable, Sequence
from pathlib import Path
from typing import Any

import torch
from safetensors.torch import load_file, save_file
from tokenizers import Regex, Tokenizer, models, normalizers, pre_tokenizers, trainers
from torch import Tensor, nn

from extraction.networks.encoder import TextTrainedEncoder
from extraction.networks.maskdg.word2vec import learn_vectors
from extraction.progress import Progress

WIDTH = 128
MOST_WORDS = 24_000
LEAST_COUNT = 3  # a rarer word is read as commoner tokens
MAX_CHARACTERS = 20
SPECIAL = {"pad_token": "[PAD]", "unk_token": "[UNK]", "mask_token": "[MASK]"}
VECTORS, VOCABULARY = "vectors.safetensors", "tokenizer.json"


class WordVectors(TextTrainedEncoder):
    def __init__(self, vocabulary: Tokenizer, vectors: Tensor) -> None:
        from transformers import PreTrainedTokenizerFast  # slow to import

        tokenizer: Any = PreTrainedTokenizerFast(tokenizer_object=vocabulary, **SPECIAL)
        super().__init__(tokenizer.backend_tokenizer, vectors.shape[1])
        self.tokenizer = tokenizer
        self.table = nn.Embedding.from_pretrained(vectors, freeze=False)

    @classmethod
    def from_texts(
        cls, texts: Sequence[str], without: Collection[str], progress: Progress
    ) -> "WordVectors":
        encoder = cls.random(texts)
        if "wvem" not in without:
            rows = encoder.tokenizer(list(texts), add_special_tokens=False, verbose=False)
            learn_vectors(encoder.table.weight, rows["input_ids"], progress)
        return encoder

    @classmethod
    def random(cls, texts: Iterable[str]) -> "WordVectors":
        """Make a vocabulary from these texts, with a random vector for each word.

        The vocabulary comes from byte-pair encoding, which needs neither spaces nor a dictionary,
        and so also segments Chinese.
        """
        vocabulary = Tokenizer(models.BPE(unk_token=SPECIAL["unk_token"]))
        vocabulary.normalizer = normalizers.Sequence(
            [normalizers.NFKC(), normalizers.Lowercase(), normalizers.Replace(Regex(r"\d"), "0")]
        )
        runs = Regex(r"\p{Han}+|[^\W\p{Han}]+|\S")
        vocabulary.pre_tokenizer = pre_tokenizers.Split(runs, "removed", invert=True)
        trainer = trainers.BpeTrainer(
            vocab_size=MOST_WORDS,
            min_frequency=LEAST_COUNT,
            special_tokens=list(SPECIAL.values()),
            max_token_length=MAX_CHARACTERS,
            show_progress=False,
        )
        vocabulary.train_from_iterator(texts, trainer)
        return cls(vocabulary, torch.randn(vocabulary.get_vocab_size(), WIDTH) * WIDTH**-0.5)

    @classmethod
    def load(cls, folder: Path) -> "WordVectors":
        try:
            vocabulary = Tokenizer.from_file(str(folder / VOCABULARY))
        except Exception as error:  # the library raises nothing narrower
            raise ValueError(f"its {VOCABULARY} is damaged: {error}") from error
        return cls(vocabulary, load_file(folder / VECTORS)["vectors"])

    def save(self, folder: Path) -> None:
        folder.mkdir()
        self.tokenizer.backend_tokenizer.save(str(folder / VOCABULARY))
        save_file({"vectors": self.table.weight.detach()}, folder / VECTORS)

    def layers(self) -> list[nn.Module]:
        return [self.table]

    def forward(self, input_ids: Tensor, mask: Tensor) -> list[Tensor]:
        return [self.table(input_ids)]
