"""Django's SQLite backend, with each write taking the fair `WriteLock` first."""

import re
from collections.abc import Callable
from typing import Any

from django.db.backends.sqlite3 import base

from annotator.core.sqlite.write_lock import WriteLock

WRITE = re.compile(r"\s*(BEGIN IMMEDIATE|INSERT|UPDATE|DELETE|REPLACE)\b", re.IGNORECASE)


class CursorWrapper(base.SQLiteCursorWrapper):
    def convert_query(self, query: str, *, param_names: Any = None) -> str:
        """The same result as Django's, without a regular expression where none is needed."""
        if param_names is None and "%%" not in query:
            return query.replace("%s", "?")
        return super().convert_query(query, param_names=param_names)


class DatabaseWrapper(base.DatabaseWrapper):
    write_lock: WriteLock

    def __init__(self, *args: Any, **kwargs: Any) -> None:
        super().__init__(*args, **kwargs)
        self.execute_wrappers.append(self._under_lock)

    def get_new_connection(self, conn_params: dict[str, Any]) -> Any:
        self.write_lock = WriteLock(self.settings_dict["NAME"])
        return super().get_new_connection(conn_params)

    def create_cursor(self, name: Any = None) -> Any:
        return self.connection.cursor(factory=CursorWrapper)

    def _under_lock(self, execute: Callable[..., Any], sql: str, *rest: Any) -> Any:
        if self.connection.in_transaction or not WRITE.match(sql):
            return execute(sql, *rest)
        try:
            self.write_lock.acquire()
            return execute(sql, *rest)
        finally:
            self._release()

    def _release(self) -> None:
        if self.connection is not None and not self.connection.in_transaction:
            self.write_lock.release()

    def commit(self) -> None:
        super().commit()  # Django follows a failed commit with a rollback
        self._release()

    def rollback(self) -> None:
        super().rollback()  # and a failed rollback with a close
        self._release()

    def close(self) -> None:
        was_open = self.connection is not None
        super().close()
        if was_open:
            self.write_lock.close()
