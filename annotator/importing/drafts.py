"""Tell a new film from another draft or format of one that the project has."""

from collections import defaultdict
from collections.abc import Collection, Iterator
from itertools import count

from annotator.core.rows import among, chunks
from annotator.corpus.film_text import are_drafts
from annotator.corpus.initial_stage import text_digest
from annotator.corpus.models import Film, Sentence, Split
from annotator.importing.batches import GENERIC_NAMES, InputFile
from annotator.projects.models import Project

LONG_SENTENCE = 40  # characters; a shorter one may be in two films by chance
FEWEST_LONG = 10
FEWEST_SHORT = 3


def document_for(project: Project, file: InputFile, texts: Collection[str]) -> str:
    """The name of a script's film: its file's stem, unless a different script has that too."""
    if not file.shares_stem and file.stem.casefold() not in GENERIC_NAMES:
        return file.stem
    for name in _names(file):
        film = project.films.filter(document=name).first()
        there = (
            film.sentences.exclude(paragraph=None).values_list("text", flat=True) if film else ()
        )
        if not there or are_drafts(there, texts):
            break
    return name


def _names(file: InputFile) -> Iterator[str]:
    stem, folder = file.stem[:120], file.folder[:120]
    if folder and file.shares_stem and stem.casefold() in GENERIC_NAMES:
        yield folder
    yield file.stem
    if folder:
        yield f"{folder}-{stem}"
    yield from (f"{stem}-{number}" for number in count(2))


def same_story(project: Project, texts: Collection[str]) -> Film | None:
    """A film, archived or not, that has much of this text. The two must share a split."""
    lengths = {text_digest(text): len(text) for text in texts}
    whole = sum(lengths.values())
    if len(lengths) > 10 * FEWEST_LONG:  # short ones recur in every film, and would add nothing
        lengths = {digest: n for digest, n in lengths.items() if n >= LONG_SENTENCE / 2}
    shared = defaultdict(list)
    rows = Sentence.objects.by_id(project.pk).values_list("film", "digest").distinct()
    for chunk in chunks(lengths):
        for film, digest in rows.filter(digest__in=among(chunk)):
            shared[film].append(lengths[digest])
    alike = [
        film
        for film, sizes in shared.items()
        if sum(size >= LONG_SENTENCE for size in sizes) >= FEWEST_LONG
        or (len(sizes) >= FEWEST_SHORT and sum(sizes) >= whole / 2)
    ]
    films = Film.objects.filter(pk__in=among(alike)).order_by("pk") if alike else ()
    return max(films, key=lambda film: Split.values.index(film.split), default=None)
