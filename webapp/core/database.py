"""The few things that the archive needs from its database beyond the ORM."""

from collections.abc import Callable, Collection, Iterable, Iterator, Sequence
from contextlib import contextmanager
from functools import cache, partial
from itertools import chain
from typing import Any

from django.db import connection, connections, transaction
from django.db.models import CharField, DateTimeField, Field, JSONField, Model, QuerySet
from django.db.models.expressions import RawSQL

from classify.parallel.batches import batched

#: The key of PostgreSQL's advisory lock: "MENL" in ASCII. Any number would do.
_WRITE_LOCK = 0x4D454E4C


def id_list(ids: Iterable[int]) -> RawSQL | list[int]:
    """For an `__in` lookup. The ORM takes longer to prepare an id as a parameter than the database to find it."""
    listed = ",".join([f"{pk:d}" for pk in ids])
    return RawSQL(listed, []) if listed else []  # for an empty list, the ORM asks nothing


def text_list(texts: Collection[str]) -> RawSQL:
    """As `id_list`."""
    return RawSQL(",".join(["%s"] * len(texts)) or "NULL", list(texts))


def id_batches(rows: QuerySet[Any], size: int) -> Iterator[list[int]]:
    """Walk a table by primary key, holding no cursor open between batches."""
    last = 0
    while True:
        ids = list(rows.filter(pk__gt=last).order_by("pk").values_list("pk", flat=True)[:size])
        if not ids:
            return
        yield ids
        last = ids[-1]


@contextmanager
def writing() -> Iterator[None]:
    """A transaction that runs while no other `writing` block does. Keep it short.

    SQLite has one writer anyway. On PostgreSQL an advisory lock gives the same guarantee.
    """
    with transaction.atomic():
        if connection.vendor == "postgresql":
            execute("SELECT pg_advisory_xact_lock(%s)", _WRITE_LOCK)
        yield


def select_rows(sql: str, *values: Any) -> list[tuple[Any, ...]]:
    """For the queries that every API request makes: the ORM takes ten times as long to write one as it takes to run."""
    with connection.cursor() as cursor:
        return cursor.execute(sql, values).fetchall()


def execute(statement: str, *values: Any) -> None:
    with connection.cursor() as cursor:
        cursor.execute(statement, values or None)  # with None, a % in the statement is left alone


def execute_many(statement: str, rows: Iterable[Sequence[Any]]) -> None:
    rows = list(rows)
    if rows:
        with connection.cursor() as cursor:
            cursor.executemany(statement, rows)


def load_rows(table: str, columns: Collection[str], rows: Iterable[Sequence[Any]], tail: str = "") -> None:
    """Insert values that the driver takes as they are, in the quickest way. `tail` may be ON CONFLICT."""
    target = f"{quote(table)} ({', '.join(map(quote, columns))})"
    rows = list(rows)  # no query can run during a COPY
    if connection.vendor == "postgresql" and rows and not tail:
        statement = f"COPY {target} FROM STDIN"
        with connection.cursor() as cursor, connection.wrap_database_errors, cursor.copy(statement) as copy:
            for row in rows:
                copy.write_row(row)
    else:
        execute_many(f"INSERT INTO {target} VALUES ({', '.join(['%s'] * len(columns))}) {tail}", rows)


def insert_rows(model: type[Model], columns: Sequence[str], rows: Iterable[Sequence[Any]], tail: str = "") -> None:
    """`bulk_create` without the model instances, which cost more than the insert. `tail` is as for `load_rows`."""
    load_rows(model._meta.db_table, columns, _adapted(model, columns, rows), tail)


def insert_dicts(model: type[Model], rows: Sequence[dict[str, Any]]) -> None:
    """`insert_rows` for rows that name their columns, all alike. The other columns get their defaults."""
    if not rows:
        return
    required = [field for field in model._meta.concrete_fields if not (field.null or field.primary_key)]
    defaults = {field.attname: field.get_default() for field in required}
    columns = list(defaults | rows[0])
    insert_rows(model, columns, (list((defaults | row).values()) for row in rows))


def update_rows(model: type[Model], columns: Sequence[str], rows: Iterable[Sequence[Any]]) -> None:
    """`bulk_update` without its CASE for every cell. Each row is the new values, then a distinct primary key."""
    table = quote(model._meta.db_table)
    key = quote(model._meta.pk.attname)
    rows = _adapted(model, columns, rows)
    if connection.vendor != "postgresql":
        changes = ", ".join(f"{quote(column)} = %s" for column in columns)
        execute_many(f"UPDATE {table} SET {changes} WHERE {key} = %s", rows)
        return
    # PostgreSQL takes longer to plan a statement for one row than to run it.
    types = {field.attname: _cast_type(field) for field in model._meta.concrete_fields}
    changes = ", ".join(f"{quote(column)} = new.column{at}::{types[column]}" for at, column in enumerate(columns, 1))
    slots = f"({', '.join(['%s'] * (len(columns) + 1))})"
    for batch in batched(rows, 500):
        listed = f"(VALUES {', '.join([slots] * len(batch))}) new"
        statement = f"UPDATE {table} SET {changes} FROM {listed} WHERE {key} = new.column{len(columns) + 1}"
        execute(statement, *chain.from_iterable(batch))


def _cast_type(field: Field[Any, Any]) -> str | None:
    """A cast to `varchar(n)` would cut a text that is too long, where storing it is refused."""
    return "text" if isinstance(field, CharField) else field.cast_db_type(connection)


def quote(name: str) -> str:
    return connection.ops.quote_name(name)


def _adapted(model: type[Model], columns: Sequence[str], rows: Iterable[Sequence[Any]]) -> Iterable[Sequence[Any]]:
    """Convert times and JSON for the database. The drivers take numbers, text and bytes as they are."""
    database = connections["default"]
    converters: list[tuple[int, Callable[[Any], Any]]] = []
    for at, field in enumerate(map(model._meta.get_field, columns)):
        if isinstance(field, DateTimeField):
            # A batch repeats its times, and converting one takes longer than storing it.
            converters.append((at, cache(database.ops.adapt_datetimefield_value)))
        elif isinstance(field, JSONField):
            converters.append((at, partial(field.get_db_prep_save, connection=database)))
    if not converters:
        return rows
    adapted = list(map(list, rows))
    for at, convert in converters:
        for row in adapted:
            row[at] = convert(row[at])
    return adapted
