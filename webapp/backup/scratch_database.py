"""An empty database to restore into, which takes the archive's place only if all goes well."""

import sqlite3
from collections.abc import Iterator
from contextlib import AbstractContextManager, closing, contextmanager
from pathlib import Path

from django.db import connection, transaction

from classify.errors import InputError
from classify.files import replacing
from webapp.backup.tables import own_tables
from webapp.core.database import execute, quote, select_rows
from webapp.jobs import locks


def _in_use() -> InputError:
    return InputError("The archive is in use. Stop `menlei up` or the services, then restore")


def _require_unused(path: Path) -> None:
    """Switch WAL mode off, which fails if another process has the file open.

    It also removes the write-ahead log, which SQLite would otherwise apply to the restored file.
    """
    try:
        with closing(sqlite3.connect(path, timeout=2)) as database:
            database.execute("PRAGMA journal_mode=DELETE")
    except sqlite3.DatabaseError as error:  # a damaged archive is the best reason to restore
        if error.sqlite_errorcode == sqlite3.SQLITE_BUSY:
            raise _in_use() from error


@contextmanager
def _new_file() -> Iterator[None]:
    settings = connection.settings_dict
    path = Path(settings["NAME"])
    connection.close()
    _require_unused(path)
    with locks.alone("restore"), replacing(path, private=True) as partial:
        # Nothing need survive a crash until the file is put in place.
        fast = "PRAGMA journal_mode=MEMORY; PRAGMA synchronous=OFF; PRAGMA cache_size=-64000; PRAGMA foreign_keys=OFF"
        options = {"init_command": f"{settings['OPTIONS']['init_command']}; {fast}"}
        connection.settings_dict = settings | {"NAME": partial, "OPTIONS": options}
        try:
            with transaction.atomic():
                yield
            execute("PRAGMA journal_mode=WAL")
        finally:
            connection.close()
            connection.settings_dict = settings
        _require_unused(path)
        for suffix in ("-wal", "-shm"):  # of a damaged archive
            Path(f"{path}{suffix}").unlink(missing_ok=True)


@contextmanager
def _one_transaction() -> Iterator[None]:
    others = "datname = current_database() AND application_name = 'menlei' AND pid <> pg_backend_pid()"
    if select_rows(f"SELECT 1 FROM pg_stat_activity WHERE {others}"):
        raise _in_use()
    with transaction.atomic():
        names = own_tables()
        if names:
            execute(f"DROP TABLE {', '.join(map(quote, names))} CASCADE")
        yield
        execute(f"ANALYZE {', '.join(map(quote, own_tables()))}")


def empty_database() -> AbstractContextManager[None]:
    return _one_transaction() if connection.vendor == "postgresql" else _new_file()
