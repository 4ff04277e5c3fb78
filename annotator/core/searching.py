"""Search text regardless of letter case, quote style, character width and Unicode form."""

import unicodedata

from django.db.models import Q

from extraction.languages import CHINESE

_WIDER = {code: code + 0xFEE0 for code in range(ord("!"), ord("~") + 1)}
_WIDTHS = (
    _WIDER,
    {wide: narrow for narrow, wide in _WIDER.items()},
    {narrow: wide for narrow, wide in _WIDER.items() if chr(narrow) in ",:;!?()"},
)


def containing(field: str, words: str, language: str = "") -> Q:
    """SQLite ignores the case of ASCII letters alone, so the other spellings are listed."""
    if words.isascii() and "'" not in words and language != CHINESE:
        return Q(**{f"{field}__icontains": words})
    cases = {words, words.lower(), words.upper(), words.title()}
    if language == CHINESE:  # where digits, letters and marks come in two widths
        cases |= {case.translate(table) for case in cases for table in _WIDTHS}
    quoted = {case.replace(a, b) for case in cases for a, b in ("'’", "’'")}
    forms = {unicodedata.normalize(form, each) for each in quoted for form in ("NFC", "NFD")}
    return Q(*((f"{field}__icontains", form) for form in sorted(forms)), _connector=Q.OR)
