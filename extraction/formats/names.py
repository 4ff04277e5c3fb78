"""Match a file's names to a schema's when only their case or separators differ."""

import re
from collections import Counter
from collections.abc import Iterable

_SEPARATORS = re.compile(r"[\s_-]+")


class NameMatcher:
    def __init__(self, names: Iterable[str]) -> None:
        self.exact = set(names)
        uses = Counter(map(folded, self.exact))
        self.loose = {folded(name): name for name in self.exact if uses[folded(name)] == 1}

    def find(self, name: str) -> str | None:
        return name if name in self.exact else self.loose.get(folded(name))


def folded(name: str) -> str:
    return _SEPARATORS.sub("", name).casefold()
