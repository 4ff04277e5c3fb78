"""Hold out some scenes of training films to score on, until dev has enough labels."""

from collections import defaultdict
from collections.abc import Callable, Collection, Iterable, Sequence

from annotator.corpus.initial_stage import text_digest
from extraction.events import Sentence

SHARE = 0.15
LARGEST_SHARE = 0.3
MOST = 300


def hold_out_scenes(sentences: Sequence[Sentence], seen: Collection[str]) -> list[Sentence]:
    """Choose whole scenes, or single sentences where the scenes are too long or unknown.

    Those whose texts the live model has not `seen` go first, so that it can be scored on them too.
    """
    scenes = _hold_out(sentences, seen, _scene)
    if len(scenes) >= _wanted(sentences) and _events(scenes):
        return scenes
    return _hold_out(sentences, seen, lambda sentence: sentence.text)


def _wanted(sentences: Sequence[Sentence]) -> float:
    return min(SHARE * len(sentences), MOST)


def _scene(sentence: Sentence) -> str:
    scene = sentence.extra.get("scene")
    return sentence.text if scene is None else f"{sentence.document}\n{scene}"


def _hold_out(
    sentences: Sequence[Sentence], seen: Collection[str], key: Callable[[Sentence], str]
) -> list[Sentence]:
    groups = defaultdict(list)
    for sentence in sentences:
        groups[key(sentence)].append(sentence)
    events = _events(sentences)
    held: list[Sentence] = []
    for name in sorted(groups, key=lambda n: (any(s.text in seen for s in groups[n]), _draw(n))):
        enough = len(held) >= _wanted(sentences)
        if enough and _events(held):
            break
        more = held + groups[name]
        if enough and not _events(more):
            continue
        if len(more) <= LARGEST_SHARE * len(sentences) and _events(more) <= events / 2:
            held = more
    return held


def _draw(name: str) -> int:
    # Salted, since the plain digest decides which sentences are the sample and the control.
    return text_digest(f"held out\n{name}")


def _events(sentences: Iterable[Sentence]) -> int:
    return sum(len(sentence.events) for sentence in sentences)


def scenes_in(sentences: Iterable[Sentence]) -> set[tuple[str, int]]:
    """The film and number of each scene that these sentences come from."""
    return {(s.document, s.extra["scene"]) for s in sentences if type(s.extra.get("scene")) is int}
