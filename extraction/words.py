"""Cut text into words, the same way for the editor, the templates and the models."""

import regex

from extraction.events import Span

# Han and kana are written without spaces, so each character stands alone. Hyphens and
# apostrophes part words, because labels do: "Ruth" in "Ruth's", "gun" in "gun-metal".
_WORD = regex.compile(r"[\w--[\p{Han}\p{Hiragana}\p{Katakana}]]+|(?![\s\p{Cc}])\X", regex.V1)
_PUNCTUATION = regex.compile(r"[\p{P}\s]+")
_FUNCTION_WORD = regex.compile(
    "(?i)a|an|the|and|or|but|as|of|to|into|onto|in|on|at|by|with|from|for|towards?|through|across"
    "|along|against|around|behind|beside|between|over|under|off|up|down|out"
)


def is_bare(words: str) -> bool:
    """Whether this is only punctuation, or one English preposition, article or conjunction."""
    return bool(_FUNCTION_WORD.fullmatch(words) or _PUNCTUATION.fullmatch(words))


def word_spans(text: str) -> list[Span]:
    """Each word or punctuation mark. A letter keeps its accents, and an emoji stays whole."""
    return [Span(*match.span()) for match in _WORD.finditer(text)]
