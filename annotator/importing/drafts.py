"""Tell a new film from another draft of one that is here, and share work between drafts."""

from collections import defaultdict
from collections.abc import Collection, Iterator
from itertools import count

from django.db import transaction
from django.db.models import Q

from annotator.core.rows import among, chunks, set_each
from annotator.corpus.film_text import are_drafts
from annotator.corpus.initial_stage import text_digest
from annotator.corpus.models import Film, Script, Sentence, Split, Stage, Visibility
from annotator.importing.batches import GENERIC_NAMES, InputFile
from annotator.labelling.models import Label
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


@transaction.atomic
def hand_work_over(script: Script, worked_on: Q) -> None:
    """Before a script is archived, its sentences with work trade places with their repeats in the
    film's other drafts. The work then stays in use, and nobody has to do it again.
    """
    live = Sentence.objects.filter(film=script.film_id, visibility=Visibility.LIVE)
    repeats = live.filter(stage=Stage.DUPLICATE).exclude(paragraph=None).exclude(script=script)
    if not (first := {each.text: each for each in repeats.order_by("script", "-pk")}):
        return
    pairs = []
    for sentence in live.filter(worked_on, script=script).exclude(stage=Stage.DUPLICATE):
        if repeat := first.pop(sentence.text, None):
            pairs += [(sentence, repeat), (repeat, sentence)]
    for name in ("script", "scene", "paragraph", "start"):
        set_each(Sentence, name, [(one.pk, other.serializable_value(name)) for one, other in pairs])


@transaction.atomic
def hide_relabelled(film: Film) -> None:
    """Where two live drafts have each had a text labelled, only the later draft's label counts.

    The earlier sentence stays archived for as long as the later one is live.
    """
    labelled = film.sentences.filter(script__visibility=Visibility.LIVE, label__isnull=False)
    rows = labelled.exclude(paragraph=None).values_list("pk", "text", "script", "visibility")
    latest: dict[str, int] = {}
    changes = []
    for pk, text, script, visibility in rows.order_by("-script"):
        wanted = (
            Visibility.LIVE if latest.setdefault(text, script) == script else Visibility.ARCHIVED
        )
        if visibility != wanted:
            changes.append((pk, wanted))
    set_each(Sentence, "visibility", changes)
    Label.objects.filter(pk__in=among(pk for pk, _ in changes)).index_again()
