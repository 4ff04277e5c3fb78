"""The languages that a project or a model can be in, by their BCP 47 codes."""

from collections.abc import Sequence

import regex

ENGLISH, CHINESE, OTHER = "en", "zh", "und"
LANGUAGES = {ENGLISH: "English", CHINESE: "Chinese", OTHER: "another language"}

_LETTER, _LATIN, _HAN = map(regex.compile, (r"\p{L}", r"[A-Za-z]", r"\p{Han}"))
_KANA = regex.compile(r"[\p{Hiragana}\p{Katakana}]")
# In English prose, these are a tenth of the words or more.
_ENGLISH_WORDS = frozenset("the of and to with his her is he she".split())  # noqa: SIM905
_WORDS_TO_TELL = 300


def language_of(texts: Sequence[str], stated: str | None = None) -> str:
    """Tell the texts' language from their letters. A short sample in Latin letters is English."""
    sample = " ".join(text[:200] for text in texts[:: len(texts) // 200 + 1])
    letters, latin, han, kana = (len(k.findall(sample)) for k in (_LETTER, _LATIN, _HAN, _KANA))
    if stated == OTHER or not letters:
        return stated or ENGLISH
    # A Chinese character holds about as much as three letters do.
    if 3 * han >= letters - han and kana <= 0.1 * han:
        return CHINESE
    words = regex.findall(r"\p{L}+", sample.lower())
    english = sum(word in _ENGLISH_WORDS for word in words)
    if stated is None and len(words) >= _WORDS_TO_TELL and english < 0.03 * len(words):
        return OTHER
    return ENGLISH if latin >= 0.9 * (letters - han) else OTHER
