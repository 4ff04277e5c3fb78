"""Cut text into words, the same way for the editor, the templates and the models."""

import regex

from extraction.events import Span

# Han and kana are written without spaces, so each character stands alone. Hyphens and
# apostrophes part words, because labels do: "Ruth" in "Ruth's", "gun" in "gun-metal".
_WORD = regex.compile(r"[\w--[\p{Han}\p{Hiragana}\p{Katakana}]]+|(?![\s\p{Cc}])\X", regex.V1)


def word_spans(text: str) -> list[Span]:
    """Each word or punctuation mark. A letter keeps its accents, and an emoji stays whole."""
    return [Span(*match.span()) for match in _WORD.finditer(text)]
