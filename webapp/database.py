"""The few things that the archive needs from its database beyond the ORM."""

from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager
from typing import Any

from django.db import connection, transaction
from django.db.models import Model, QuerySet

_WRITE_LOCK = 0x4D454E4C


def id_batches(rows: QuerySet[Any], size: int) -> Iterator[list[int]]:
    """Walk a table by primary key, holding no cursor open between batches."""
    last = 0
    while ids := list(rows.filter(pk__gt=last).order_by("pk").values_list("pk", flat=True)[:size]):
        yield ids
        last = ids[-1]


@contextmanager
def writing() -> Iterator[None]:
    """A transaction that has the pages and labels to itself, on PostgreSQL as on SQLite. Keep it short."""
    with transaction.atomic():
        if connection.vendor == "postgresql":
            with connection.cursor() as cursor:
                cursor.execute("SELECT pg_advisory_xact_lock(%s)", [_WRITE_LOCK])
        yield


def insert_rows(model: type[Model], columns: Sequence[str], rows: Iterable[Sequence[Any]], tail: str = "") -> None:
    """`bulk_create` without the model instances, for numbers, text and bytes. `tail` may be an ON CONFLICT clause."""
    quote = connection.ops.quote_name
    names, marks = ", ".join(map(quote, columns)), ", ".join(["%s"] * len(columns))
    with connection.cursor() as cursor:
        cursor.executemany(f"INSERT INTO {quote(model._meta.db_table)} ({names}) VALUES ({marks}) {tail}", list(rows))


def update_rows(model: type[Model], columns: Sequence[str], rows: Iterable[Sequence[Any]]) -> None:
    """`bulk_update` without its CASE for every cell. Each row is the new values, then the primary key."""
    quote = connection.ops.quote_name
    changes = ", ".join(f"{quote(column)} = %s" for column in columns)
    with connection.cursor() as cursor:
        key = quote(str(model._meta.pk.column))
        cursor.executemany(f"UPDATE {quote(model._meta.db_table)} SET {changes} WHERE {key} = %s", list(rows))
