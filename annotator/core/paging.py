"""Long lists, a page at a time. Pages count from 1."""

from typing import Any

from rest_framework import serializers


class PageQuery(serializers.Serializer[Any]):
    page = serializers.IntegerField(min_value=1, max_value=10**6, default=1)


def on_page(page: int, size: int) -> slice:
    return slice((page - 1) * size, page * size)


def page_count(total: int, size: int) -> int:
    return -(-total // size)
