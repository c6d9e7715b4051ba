"""A table of a person's decisions about pages that are in the archive."""

from collections import Counter, defaultdict
from functools import cache
from typing import IO

from django.utils import timezone

from classify.errors import InputError, located, message
from classify.inputs.labels import cell_labels, clean_name, row_labels
from classify.inputs.tables import Columns, OnProblem, Row, read_table
from classify.parallel.batches import batched
from webapp.core.database import writing
from webapp.ingest.importer.export_rows import ExportRow
from webapp.pages.categories import existing_category, find_category
from webapp.pages.labels import decide
from webapp.pages.models import Category, Page
from webapp.pages.opinions import BATCH_SIZE

COLUMNS = Columns(
    {
        "id": ["编号", "編號"],
        "label": ["category", "类别", "類別", "分类", "分類", "门类"],
        "labels": ["categories"],
        "category_from": [],
        "fetched_at": [],
        "exported_as": [],
    },
    needed=["id"],
    lists=("label", "labels"),
)


def _page_id(row: Row) -> int:
    cell = clean_name(row.values.get("id", ""))
    if not cell.isdecimal() or len(cell) > 18:
        raise InputError("its id is not a page's number")
    return int(cell)


def _names(row: Row, columns: set[str]) -> list[str]:
    """An export gives the first category twice, and only one of the two cells need have been edited."""
    exported = ExportRow.of(row.values)
    if not exported:
        cell = row.values.get("label", "")
        if len(cell_labels(cell)) > 1 and "labels" not in row.values and find_category(cell):
            return [cell]  # an existing category's name may hold a semicolon
        return row_labels({column: row.values.get(column, "") for column in ("label", "labels")}).names
    before = list(exported.as_written().origins)
    edited = exported.edited(before, columns)
    return before if edited is None else edited


def apply_decisions(name: str, stream: IO[bytes], on_problem: OnProblem) -> Counter[tuple[Category, ...]]:
    """Each row is a full decision. Returns how many pages got each set of categories."""
    table = read_table(name, stream, COLUMNS, on_problem=on_problem)
    rows = [Row(row.line, [], row.values) for row in table.rows]
    columns = {column for column, _ in COLUMNS.find(table.header)}
    if rows and not columns & {"label", "labels"}:
        raise InputError("it has no column named category or categories")
    category = cache(existing_category)
    wanted = {}
    for row in rows:
        try:
            wanted[_page_id(row)] = (row.line, tuple(dict.fromkeys(map(category, _names(row, columns)))))
        except InputError as error:
            on_problem(located(name, row.line, error.message))
    groups = defaultdict(list)
    for ids in batched(wanted, BATCH_SIZE):
        present = set(Page.objects.filter(pk__in=ids).values_list("pk", flat=True))
        for page_id in ids:
            line, categories = wanted[page_id]
            if page_id in present:
                groups[categories].append(page_id)
            else:
                on_problem(located(name, line, message("There is no page {number}", number=page_id)))
    now = timezone.now()
    with writing():
        return Counter(
            {categories: decide(ids, categories, None, now, asked=True) for categories, ids in groups.items()}
        )
