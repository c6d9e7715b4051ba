"""The token index: FTS5 on SQLite, a GIN-indexed array on PostgreSQL."""

from collections.abc import Collection, Mapping, Sequence
from typing import Any

import numpy as np
import orjson
from django.db import connection

from classify.parallel import batched
from webapp.database import execute_many, insert_rows
from webapp.search.models import Entry
from webapp.search.tokens import Tokens, page_tokens

Sql = tuple[str, list[Any]]
#: A page must have, for each inner list, all the tokens of one of its arrays.
Wanted = Sequence[Sequence[Tokens]]


class SqliteIndex:
    position = "instr"

    def encode(self, tokens: Tokens) -> str:
        return tokens.astype(">u4").tobytes().hex(" ", 4)

    def add(self, rows: Sequence[tuple[int, str]]) -> None:
        execute_many("INSERT INTO search_tokens (rowid, tokens) VALUES (%s, %s)", rows)

    def remove(self, entries: Sequence[tuple[int, str]]) -> None:
        # The index keeps no copy of a row, so it must be told which tokens to forget.
        rows = [(page_id, self.encode(page_tokens(text))) for page_id, text in entries]
        execute_many("INSERT INTO search_tokens (search_tokens, rowid, tokens) VALUES ('delete', %s, %s)", rows)

    def candidates(self, wanted: Wanted, latest_first: bool) -> Sql:
        """A FROM clause that names each candidate's row of the pages table `page`."""
        expression = " AND ".join(f"({' OR '.join(f'({self.encode(t)})' for t in options)})" for options in wanted)
        # FTS5 gives the latest first at no cost. CROSS JOIN keeps the index as the outer loop.
        hits = "SELECT rowid AS id FROM search_tokens WHERE search_tokens MATCH %s ORDER BY rowid DESC"
        return f"({hits}) hit CROSS JOIN pages_page page ON page.id = hit.id", [expression]


class PostgresIndex:
    position = "strpos"

    def encode(self, tokens: Tokens) -> str:
        return "{" + orjson.dumps(tokens.view(np.int32), option=orjson.OPT_SERIALIZE_NUMPY)[1:-1].decode() + "}"

    def add(self, rows: Sequence[tuple[int, str]]) -> None:
        execute_many("INSERT INTO search_tokens (page_id, tokens) VALUES (%s, %s)", rows)

    def remove(self, entries: Sequence[tuple[int, str]]) -> None:
        execute_many("DELETE FROM search_tokens WHERE page_id = %s", [[page_id] for page_id, _ in entries])

    def candidates(self, wanted: Wanted, latest_first: bool) -> Sql:
        condition = " AND ".join(f"({' OR '.join(['tokens @> %s::int[]'] * len(options))})" for options in wanted)
        order = "ORDER BY page_id DESC" if latest_first else ""
        # OFFSET 0 keeps the planner from turning this inside out.
        hits = f"SELECT page_id FROM search_tokens WHERE {condition} {order} OFFSET 0"
        page = "SELECT * FROM pages_page WHERE id = hit.page_id OFFSET 0"
        values = [self.encode(tokens) for options in wanted for tokens in options]
        return f"({hits}) hit, LATERAL ({page}) page", values


def index() -> SqliteIndex | PostgresIndex:
    return PostgresIndex() if connection.vendor == "postgresql" else SqliteIndex()


def index_pages(texts: Mapping[int, str]) -> None:
    """Add or replace pages' entries, given each one's `searchable_text` by id. Call it inside `writing`."""
    forget_pages(texts)
    entries, backend = sorted(texts.items()), index()
    insert_rows(Entry, ["page_id", "text"], entries)
    backend.add([(page_id, backend.encode(page_tokens(text))) for page_id, text in entries])


def forget_pages(page_ids: Collection[int]) -> None:
    for ids in batched(sorted(page_ids), 500):
        if entries := list(Entry.objects.filter(pk__in=ids).values_list("pk", "text")):
            index().remove(entries)
            Entry.objects.filter(pk__in=ids).delete()
