from collections.abc import Callable
from typing import TypeVar

_MOST_ENTRIES = 50_000
_LONGEST_KEY = 30

Key = TypeVar("Key")
Value = TypeVar("Value")


class BoundedCache(dict[Key, Value]):
    """A cache with a dictionary's speed and bounded memory. It starts afresh when full."""

    def __init__(self, compute: Callable[[Key], Value]) -> None:
        self.compute = compute

    def __missing__(self, key: Key) -> Value:
        value = self.compute(key)
        if not (isinstance(key, str) and len(key) > _LONGEST_KEY):
            if len(self) >= _MOST_ENTRIES:
                self.clear()
            self[key] = value
        return value
