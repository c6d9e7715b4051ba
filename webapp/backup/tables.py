"""Whole tables in and out of either database, as plain values that mean the same to both."""

from collections.abc import Collection, Generator, Iterable, Iterator
from contextlib import contextmanager
from typing import Any

from django.apps import apps
from django.db import connection, transaction
from django.db.migrations.loader import MigrationLoader
from django.db.models import Field, ForeignKey, Model

from webapp.backup.container import Row
from webapp.core.database import execute, quote, select_rows

#: Short-lived, or rebuilt from the rest. Every other table is kept, so a new one cannot be forgotten.
#: `jobs_pulse` is what `jobs_heartbeat` is called in a 0.1.0 database, which is backed up without being migrated.
LEFT_OUT = {
    "django_session",
    "ingest_stagedupload",
    "jobs_heartbeat",
    "jobs_pulse",
    "search_bucket",
    "search_entry",
    "search_segment",
}
#: A row in any of these means that the archive is in use.
USER_DATA_TABLES = ("accounts_user", "pages_category", "pages_page", "sources_source")
#: SQLite's own values are the common form. For the types that differ, SQL that makes PostgreSQL's the same.
AS_IN_SQLITE = {
    "DateField": "{}::text",
    "DateTimeField": "replace(to_char({} AT TIME ZONE 'UTC', 'YYYY-MM-DD HH24:MI:SS.US'), '.000000', '')",
    "JSONField": "{}::text",
    "TimeField": "{}::text",
    "UUIDField": "replace({}::text, '-', '')",
}


def kept_models(migrations: Iterable[tuple[str, str]]) -> dict[str, type[Model]]:
    """By table name, as they were after those migrations."""
    models = MigrationLoader(None).project_state(list(migrations)).apps.get_models(include_auto_created=True)
    return {model._meta.db_table: model for model in models if model._meta.db_table not in LEFT_OUT}


def fields_of(model: type[Model]) -> dict[str, Field[Any, Any]]:
    return {str(field.column): field for field in model._meta.local_concrete_fields}


def type_of(field: Field[Any, Any]) -> str:
    return type_of(field.target_field) if isinstance(field, ForeignKey) else field.get_internal_type()


class SqliteTables:
    @contextmanager
    def snapshot(self) -> Iterator[None]:
        execute("BEGIN DEFERRED")  # `atomic` would take the write lock
        try:
            yield
        finally:
            connection.connection.rollback()

    def read(self, model: type[Model]) -> Generator[Row]:
        # An expression has no declared type, so Django's converters leave it alone.
        columns = ", ".join(f"+{quote(column)}" for column in fields_of(model))
        yield from connection.connection.execute(f"SELECT {columns} FROM {quote(model._meta.db_table)}")

    def last_id(self, model: type[Model]) -> int | None:
        return select_rows("SELECT max(seq) FROM sqlite_sequence WHERE name = %s", model._meta.db_table)[0][0]

    def set_last_id(self, model: type[Model], last_id: int) -> None:
        execute("DELETE FROM sqlite_sequence WHERE name = %s", model._meta.db_table)
        execute("INSERT INTO sqlite_sequence VALUES (%s, %s)", model._meta.db_table, last_id)

    def drop_indexes(self, names: Collection[str]) -> list[str]:
        """Returns the statements that put them back: building one whole is quicker than keeping it up to date."""
        every = select_rows("SELECT tbl_name, name, sql FROM sqlite_master WHERE type = 'index' AND sql IS NOT NULL")
        indexes = [(name, statement) for table, name, statement in every if table in names]
        for name, _ in indexes:
            execute(f"DROP INDEX {quote(name)}")
        return [statement for _, statement in indexes]


class PostgresTables:
    @contextmanager
    def snapshot(self) -> Iterator[None]:
        with transaction.atomic():
            execute("SET TRANSACTION ISOLATION LEVEL REPEATABLE READ, READ ONLY")
            yield

    def read(self, model: type[Model]) -> Generator[Row]:
        from psycopg import Cursor

        forms = {column: AS_IN_SQLITE.get(type_of(field), "{}") for column, field in fields_of(model).items()}
        columns = ", ".join(form.format(quote(column)) for column, form in forms.items())
        yield from Cursor(connection.connection).stream(
            f"SELECT {columns} FROM {quote(model._meta.db_table)}", binary=True
        )

    def last_id(self, model: type[Model]) -> int | None:
        query = "SELECT pg_sequence_last_value(pg_get_serial_sequence(%s, %s))"
        return select_rows(query, model._meta.db_table, model._meta.pk.column)[0][0]

    def set_last_id(self, model: type[Model], last_id: int) -> None:
        execute(
            "SELECT setval(pg_get_serial_sequence(%s, %s), %s)", model._meta.db_table, model._meta.pk.column, last_id
        )

    def drop_indexes(self, names: Collection[str]) -> list[str]:
        """As for SQLite. Foreign keys are dropped too, because they are checked quicker all at once."""
        keys = select_rows(
            "SELECT conrelid::regclass::text, conname, pg_get_constraintdef(oid) FROM pg_constraint "
            "WHERE contype = 'f' AND conrelid = ANY(%s::regclass[])",
            list(names),
        )
        indexes = select_rows(
            "SELECT indexrelid::regclass::text, pg_get_indexdef(indexrelid) FROM pg_index "
            "WHERE NOT indisunique AND indrelid = ANY(%s::regclass[])",
            list(names),
        )
        for table, name, _ in keys:
            execute(f"ALTER TABLE {table} DROP CONSTRAINT {quote(name)}")
        for name, _ in indexes:
            execute(f"DROP INDEX {name}")
        return [
            *(statement for _, statement in indexes),
            *(f"ALTER TABLE {table} ADD CONSTRAINT {quote(name)} {rule}" for table, name, rule in keys),
        ]


def own_tables() -> list[str]:
    """A database may hold other people's tables too."""
    prefixes = ("django_", *(f"{app.label}_" for app in apps.get_app_configs()))
    return [name for name in connection.introspection.table_names() if name.startswith(prefixes)]


def tables() -> SqliteTables | PostgresTables:
    return PostgresTables() if connection.vendor == "postgresql" else SqliteTables()


def holds_data() -> bool:
    present = set(connection.introspection.table_names())
    return any(select_rows(f"SELECT 1 FROM {name} LIMIT 1") for name in USER_DATA_TABLES if name in present)
