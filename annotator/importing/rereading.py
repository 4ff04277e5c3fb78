"""Recognise a script that came in another format, or that an earlier reader read differently.

Its digest differs, and so may its sentences: one has lost its Markdown stars, say, or is cut
elsewhere. Without this, what people have labelled would be queued again.
"""

import re
from bisect import bisect_right
from collections import Counter
from collections.abc import Iterable, Sequence
from itertools import accumulate

from django.db.models import Q

from annotator.corpus.film_text import letters
from annotator.corpus.models import Film, Script, Sentence, Visibility
from annotator.projects.models import Project
from extraction.screenplay.paragraphs import Paragraph

# Starts the digests of the scripts that this reader read. Change it when old files read anew.
READER = "2:"
_WORD = re.compile(r"[^\W\d_]+")
_SHORTEST_PART = 12  # letters; fewer may lie inside another sentence by chance


def read_earlier(project: Project, document: str, twin: Film | None) -> list[Script]:
    """The scripts of this film, or of one with much of its text, that an earlier reader read."""
    scripts = project.scripts.filter(Q(film__document=document) | Q(film=twin), film__isnull=False)
    scripts = scripts.exclude(visibility=Visibility.IMPORTING)
    return list(scripts.exclude(digest__startswith=READER))


def with_same_words(scripts: Sequence[Script], paragraphs: Sequence[Paragraph]) -> Script | None:
    words = _words(paragraph.text for paragraph in paragraphs) if scripts else None
    stored = ((script, script.paragraphs.values_list("text", flat=True)) for script in scripts)
    return next((script for script, texts in stored if _words(texts) == words), None)


def _words(texts: Iterable[str]) -> Counter[str]:
    return Counter(_WORD.findall(" ".join(texts).casefold()))


def other_readings(film: Film, earlier: Sequence[Script], texts: Sequence[str]) -> dict[str, int]:
    """For each text that the film or those scripts have in another form, that form's digest."""
    scripts = {*earlier, *film.scripts.filter(visibility=Visibility.LIVE)}
    if not scripts:
        return {}
    live = Sentence.objects.filter(script__in=scripts, visibility=Visibility.LIVE)
    stored, exact = dict(live.values_list("text", "digest")), set(texts)
    keys = [letters(text) for text in texts]
    digests = {letters(text): digest for text, digest in stored.items() if text not in exact}
    found = {text: digests[key] for text, key in zip(texts, keys, strict=True) if key in digests}
    # Only an earlier reader cut otherwise. In another draft, a longer sentence says more.
    cut_otherwise = set(
        map(letters, live.filter(script__in=earlier).values_list("text", flat=True))
    )
    whole, starts = "".join(keys), list(accumulate(map(len, keys), initial=0))
    for key in (digests.keys() & cut_otherwise) - set(keys):
        if len(key) >= _SHORTEST_PART and (start := whole.find(key)) >= 0:
            first, last = (bisect_right(starts, at) - 1 for at in (start, start + len(key) - 1))
            found |= dict.fromkeys(texts[first : last + 1], digests[key])
    return {text: digest for text, digest in found.items() if text not in stored}
