"""Order the queue before there is a model: each type in turn, and within it each film."""

from collections import Counter, defaultdict
from collections.abc import Collection, Hashable, Iterator, Sequence


def spread(sentences: Sequence[tuple[Hashable, Collection[str]]]) -> Iterator[int]:
    """Yield positions, given each sentence's film and matched types. Ties keep the given order."""
    waiting: dict[str, dict[Hashable, list[int]]] = defaultdict(lambda: defaultdict(list))
    for position, (film, types) in enumerate(sentences):
        for name in sorted(types) or [""]:
            waiting[name][film].append(position)
    by_type: Counter[str] = Counter()
    by_film: Counter[Hashable] = Counter()
    given: set[int] = set()
    while waiting:
        name = min(waiting, key=by_type.__getitem__)
        films = waiting[name]
        film = min(films, key=by_film.__getitem__)
        position = films[film].pop(0)
        if not films[film]:
            del films[film]
        if not films:
            del waiting[name]
        if position not in given:
            given.add(position)
            by_type.update(sentences[position][1] or [""])
            by_film[film] += 1
            yield position
