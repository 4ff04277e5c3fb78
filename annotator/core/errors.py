from extraction.errors import InputError


class ConflictError(InputError):
    """The request is well formed, but the stored state does not allow it.

    Keyword arguments join `detail` in the 409's body: `code` names the cause for a program, and
    `current` holds the newer content that a stale write did not know of.
    """

    def __init__(self, detail: str, **extra: object) -> None:
        super().__init__(detail)
        self.extra = extra
