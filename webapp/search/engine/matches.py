"""The SQL that finds the pages matching a query and filters."""

from dataclasses import dataclass, replace
from datetime import date, datetime, time
from typing import Any

import numpy as np
import orjson
from django.db import connection
from django.db.models import QuerySet
from django.utils import timezone

from webapp.core.database import select_rows
from webapp.pages.models import Claim, Page
from webapp.search.engine.lookup import pages_with
from webapp.search.engine.query_sql import Sql, is_exact, joined, text_conditions, token_query
from webapp.search.engine.tokens import Tier
from webapp.search.models import PageIds
from webapp.search.query import Query
from webapp.sources.models import Source

#: As `Filters.category`: the pages that have none.
UNCATEGORIZED = 0
COLUMNS = "page.id, page.filed_under, page.site, page.date"
NEWEST_FIRST = "ORDER BY page.date DESC, page.id DESC"
#: So many ids are gathered in a few milliseconds. Testing a hit against them is quicker than looking up its page.
SMALL_CATEGORY = 5000
# Left to itself, the planner would read whole tables, compile a one-off query,
# or start parallel workers that take longer to start than the query takes.
_PLANNER_SETTINGS = (
    "SET LOCAL enable_seqscan = off; SET LOCAL jit = off; SET LOCAL work_mem = '64MB'; "
    "SET LOCAL max_parallel_workers_per_gather = 0"
)


@dataclass(frozen=True)
class Filters:
    category: int | None = None
    site: str = ""
    #: Both days are included, in the site's time zone.
    since: date | None = None
    until: date | None = None
    #: A source's pages are those that it brought, and those in its own list that another brought first.
    source: int | None = None
    group: str = ""

    @property
    def category_id(self) -> int:
        """For SQL, in which a larger number would overflow. 0 without a category."""
        return max(-1, min(self.category or 0, 2**63 - 1))

    def sources(self) -> QuerySet[Source]:
        """Those that `source` and `group` allow."""
        sources = Source.objects.in_group(self.group) if self.group else Source.objects.all()
        return sources.filter(pk=self.source) if self.source else sources

    def date_lookups(self) -> dict[str, datetime]:
        """The days, as arguments to the ORM's `filter`."""
        lookups = {}
        for lookup, day, moment in (("date__gte", self.since, time.min), ("date__lte", self.until, time.max)):
            if day:
                day = min(max(day, date(2, 1, 1)), date(9998, 1, 1))  # leaves room to shift the time zone
                lookups[lookup] = timezone.make_aware(datetime.combine(day, moment))
        return lookups

    def conditions(self, date_column: str = "page.date") -> list[Sql]:
        conditions: list[Sql] = []
        if self.category == UNCATEGORIZED:
            conditions.append(("page.filed_under IS NULL", []))
        elif self.category is not None:
            conditions.append(("page.filed_under LIKE %s", [f"%,{self.category},%"]))
        if self.site:
            conditions.append(("page.site = %s", [self.site.replace("\0", "")]))
        for lookup, bound in self.date_lookups().items():
            operator = ">=" if lookup == "date__gte" else "<="
            conditions.append((f"{date_column} {operator} %s", [connection.ops.adapt_datetimefield_value(bound)]))
        if self.source or self.group:
            brought = Page.objects.filter(source__in=self.sources()).values("pk")
            listed = Claim.objects.filter(source__in=self.sources()).values("page")
            statement, values = brought.union(listed, all=True).query.sql_with_params()
            # With the 0, the ids are gathered once and only tested. They never drive the query.
            conditions.append((f"page.id + 0 IN ({statement})", list(values)))
        return conditions


def _select(source: Sql, conditions: list[Sql], ending: str = "") -> Sql:
    condition, values = joined(conditions, " AND ")
    return f"SELECT {COLUMNS} FROM {source[0]} WHERE {condition} {ending}", [*source[1], *values]


def _newest_pages(filters: Filters, limit: int | None = None) -> Sql:
    ending = f"LIMIT {limit:d}" if limit else ""
    if not filters.category:
        return _select(("pages_page page", []), filters.conditions(), f"{NEWEST_FIRST} {ending}")
    conditions: list[Sql] = [("place.category_id = %s AND page.id = place.page_id", [filters.category_id])]
    conditions += replace(filters, category=None).conditions("place.date")
    source = "pages_placement place CROSS JOIN pages_page page"
    return _select((source, []), conditions, f"ORDER BY place.date DESC, place.page_id DESC {ending}")


def _in_small_category(ids: PageIds, filters: Filters) -> PageIds:
    """Those that are in the category if it has few pages, and else all."""
    if not filters.category or len(ids) <= SMALL_CATEGORY:
        return ids
    placed = f"SELECT page_id FROM pages_placement WHERE category_id = {filters.category_id:d}"
    if select_rows(f"{placed} LIMIT 1 OFFSET {SMALL_CATEGORY}"):
        return ids
    return ids[np.isin(ids, [page_id for (page_id,) in select_rows(placed)])]


def _listed_pages(ids: PageIds) -> Sql:
    """The pages in the order of the ids, each looked up only when it is needed."""
    listed = orjson.dumps(np.ascontiguousarray(ids), option=orjson.OPT_SERIALIZE_NUMPY).decode()
    if connection.vendor == "postgresql":
        page = f"SELECT {COLUMNS} FROM pages_page page WHERE id = hit OFFSET 0"  # OFFSET keeps it from being a join
        return f"unnest(%s::bigint[]) hit, LATERAL ({page}) page", ["{" + listed[1:-1] + "}"]
    return "json_each(%s) hit CROSS JOIN pages_page page INDEXED BY page_facets ON page.id = hit.value", [listed]


def by_index(query: Query, filters: Filters, tier: Tier | None = None, limit: int | None = None) -> Sql:
    """The matches, in no promised order. With a tier, those in which the terms look prominent, latest first."""
    parts = query.expression.parts
    ending = f"LIMIT {limit:d}" if limit else ""
    wanted = token_query(query.expression, tier)
    if wanted is None:
        source, values = _newest_pages(filters)
        return _select((f"({source}) page", values), text_conditions(parts), ending)
    ids = _in_small_category(pages_with([wanted])[0], filters)
    conditions = filters.conditions() + text_conditions([part for part in parts if tier or not is_exact(part)])
    if limit and not conditions:
        ids = ids[: 2 * limit]  # with room for pages that are deleted meanwhile
    return _select(_listed_pages(ids), conditions, ending)


def by_scan(query: Query, filters: Filters, pages: int, limit: int) -> Sql:
    """The first matches among the newest `pages` pages, newest first. For a common word this beats the index."""
    source, values = _newest_pages(filters, pages)
    return _select(
        (f"({source}) page", values), text_conditions(query.expression.parts), f"{NEWEST_FIRST} LIMIT {limit:d}"
    )


def fetch(matches: Sql, columns: str, order: str = "") -> list[Any]:
    source, values = matches
    statement = f"SELECT {columns} FROM ({source}) page {order}"
    with connection.cursor() as cursor:
        if connection.vendor != "postgresql":
            return cursor.execute(statement, values).fetchall()
        # Statements that are sent together share a transaction, which the settings last for.
        cursor.execute(f"{_PLANNER_SETTINGS}; {statement}", values)
        return cursor.set_result(-1).fetchall()
