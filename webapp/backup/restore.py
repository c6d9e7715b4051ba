"""Restoring a backup: load it into the schema that it was taken from, migrate forward, and index it."""

from collections.abc import Collection, Iterator
from contextlib import contextmanager
from pathlib import Path

from django.db import connection
from django.db.migrations.executor import MigrationExecutor
from django.db.migrations.loader import MigrationLoader

from classify.errors import InputError, message
from classify.parallel.batches import batched
from classify.parallel.processes import map_batches
from webapp.backup.container import Manifest, Reader
from webapp.backup.scratch_database import empty_database
from webapp.backup.tables import fields_of, holds_data, kept_models, tables
from webapp.core.database import execute, id_batches, id_list, load_rows, quote
from webapp.ingest.upkeep.repairs import repair_after_upgrade
from webapp.jobs.runs import Observer
from webapp.pages.models import Content
from webapp.search.engine.index import index_pages
from webapp.search.engine.tokens import Searchable, searchables

#: The share of the time that loading takes. Indexing takes the rest.
LOADING = 0.1
#: Pages in a batch. A judgement: larger batches cost less to hand to a process, and take more memory.
READ_AT_ONCE = 250
#: Those of about 2,000 articles.
INDEXED_TOKENS = 2_500_000


def restore(path: Path, overwrite: bool, progress: Observer) -> Manifest:
    with path.open("rb") as file:
        reader = Reader(file, path)
        graph = MigrationLoader(None).graph
        if not set(reader.manifest.migrations) <= graph.nodes.keys():
            raise reader.too_new()
        if not overwrite and holds_data():
            raise InputError("There is an archive here already. To replace it with the backup, add --overwrite")
        with empty_database():
            _migrate(reader.manifest.migrations)
            _load(reader, progress)
            _migrate(graph.leaf_nodes())
            _index(progress)
            repair_after_upgrade()
    return reader.manifest


def _migrate(targets: list[tuple[str, str]]) -> None:
    executor = MigrationExecutor(connection)
    graph = executor.loader.graph
    applied = executor.loader.applied_migrations
    steps = dict.fromkeys(step for target in targets for step in graph.forwards_plan(target) if step not in applied)
    executor.migrate(None, plan=[(graph.nodes[step], False) for step in steps])


@contextmanager
def _without_indexes(names: Collection[str]) -> Iterator[None]:
    statements = tables().drop_indexes(names)
    yield
    for statement in statements:
        execute(statement)


def _load(reader: Reader, progress: Observer) -> None:
    database = tables()
    models = kept_models(reader.manifest.migrations)
    listed = reader.manifest.tables
    total = sum(table.chunks for table in listed.values())
    done = 0
    with _without_indexes(models):
        for name in sorted(models.keys() & listed):
            execute(f"DELETE FROM {quote(name)}")  # rows that a migration put there
            columns = fields_of(models[name])
            for rows in reader.chunks(name, columns):
                load_rows(name, columns, rows)
                done += 1
                progress(LOADING * done / total, message("Loading the archive"))
            last_id = listed[name].last_id
            if last_id:
                database.set_last_id(models[name], last_id)


def _token_count(page: tuple[int, Searchable]) -> int:
    return len(page[1].tokens)


def _index(progress: Observer) -> None:
    packed = Content.objects.values_list("pk", "packed")
    contents = (dict(packed.filter(pk__in=id_list(ids))) for ids in id_batches(packed, READ_AT_ONCE))
    total = Content.objects.count()
    done = 0
    pages = (page for batch in map_batches(searchables, contents) for page in batch.items())
    for batch in batched(pages, INDEXED_TOKENS, _token_count):
        index_pages(dict(batch))
        done += len(batch)
        progress(LOADING + (1 - LOADING) * done / total, message("Indexing for search"))
