"""Django's SQLite backend, with each write waiting for its turn."""

import re
from collections.abc import Callable
from typing import Any

from django.db.backends.sqlite3 import base

from annotator.core.sqlite.turns import Turns

WRITE = re.compile(r"\s*(BEGIN IMMEDIATE|INSERT|UPDATE|DELETE|REPLACE)\b", re.IGNORECASE)


class DatabaseWrapper(base.DatabaseWrapper):
    turns: Turns

    def __init__(self, *args: Any, **kwargs: Any) -> None:
        super().__init__(*args, **kwargs)
        self.execute_wrappers.append(self._in_turn)

    def get_new_connection(self, conn_params: dict[str, Any]) -> Any:
        self.turns = Turns(self.settings_dict["NAME"])
        return super().get_new_connection(conn_params)

    def _in_turn(self, execute: Callable[..., Any], sql: str, *rest: Any) -> Any:
        if self.connection.in_transaction or not WRITE.match(sql):
            return execute(sql, *rest)
        try:
            self.turns.take()
            return execute(sql, *rest)
        finally:
            self._end_turn()

    def _end_turn(self) -> None:
        if self.connection is not None and not self.connection.in_transaction:
            self.turns.give_back()

    def commit(self) -> None:
        super().commit()  # Django follows a failed commit with a rollback
        self._end_turn()

    def rollback(self) -> None:
        super().rollback()  # and a failed rollback with a close
        self._end_turn()

    def close(self) -> None:
        was_open = self.connection is not None
        super().close()
        if was_open:
            self.turns.close()
