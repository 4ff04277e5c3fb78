"""Refuse a write that would replace content which its author has not seen.

A revision is a hash of the content, so it needs no column and survives a restore.
"""

import hashlib
import json
from collections.abc import Mapping

from rest_framework import serializers

from annotator.core.errors import ConflictError

Content = Mapping[str, object]


def revision_of(content: Content) -> str:
    return hashlib.sha256(json.dumps(content, sort_keys=True).encode()).hexdigest()[:16]


def revision_field() -> serializers.CharField:
    return serializers.CharField(
        required=False, help_text="The revision that you read. If it is stale, the answer is 409."
    )


def check_revision(named: str | None, current: Content, wanted: Content, what: str) -> None:
    """Call it with the row locked. A write that changes nothing, like a retry, passes."""
    if named not in (None, revision_of(current)) and wanted != current:
        raise ConflictError(
            f"Someone changed {what} after you opened this page, so your change was not saved.",
            code="stale",
            current=current,
            revision=revision_of(current),
        )
