"""The entries of a table of articles."""

import re
from collections import deque
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import IO

from classify.errors import InputError, Message, located, message
from classify.inputs.choices import Choices
from classify.inputs.entries import Entry, Note, as_note, row_entry
from classify.inputs.labels import cell_labels
from classify.inputs.tables import OnProblem, Row, choose_sheets, open_grids, sheet_name, sheet_rows
from classify.inputs.tabular.article_columns import COLUMNS
from classify.inputs.tabular.columns import Roles, listed
from classify.inputs.tabular.data_sheets import names_are_labels
from classify.inputs.tabular.dates import DateColumn
from classify.inputs.tabular.grids import Grid
from classify.inputs.tabular.table_formats import TableFormat

_FOOTER = re.compile(
    r"(?:[合总總小共] ?[计計]|total)[\s:：\d篇条條]*"
    r"|(?:[制製填][表报報]人?|[审審]核人?|[备備]?[注註]|[说說]明|.{0,2}[来來]源)[:：].*",
    re.IGNORECASE | re.DOTALL,
)


@dataclass(slots=True)
class FoundTable:
    """A table or sheet, for a preview. One that is ignored or in doubt has no roles."""

    file: str
    grid: Grid
    roles: Roles
    is_read: bool = True


def table_entries(
    name: str, stream: IO[bytes], format: TableFormat, folder: Path | None, choices: Choices
) -> Iterator[Entry | Message | FoundTable]:
    """`folder` is where the table's `file` cells point from."""
    waiting: deque[Message] = deque()  # the first rows are read ahead, and their problems wait for their turn
    has_told = False
    try:
        grids = open_grids(name, stream, format, COLUMNS, choices, waiting.append)
        sheets = choose_sheets(name, grids, COLUMNS, choices, lambda note: waiting.append(as_note(note)))
        for grid in grids:
            if not any(grid is sheet for sheet in sheets):
                yield FoundTable(name, grid, [], is_read=False)
                continue
            for found in _sheet_entries(name, grid, sheets, folder, choices, waiting.append):
                line = found.line if isinstance(found, Entry) else 0
                if isinstance(found, Message):
                    line = found.values.get("line", 0)
                while waiting and waiting[0].values.get("line", 0) <= line:
                    has_told = has_told or not isinstance(waiting[0], Note)
                    yield waiting.popleft()
                has_told = has_told or not isinstance(found, FoundTable | Note)
                yield found
        if not has_told:
            raise InputError("it has no rows")
    except InputError as error:
        is_explained = error.message.template in ("it is empty", "it has no rows")
        if not is_explained or all(isinstance(problem, Note) for problem in waiting):
            waiting.append(located(name, 0, error.message))
    yield from waiting


def _sheet_entries(
    file: str, grid: Grid, sheets: list[Grid], folder: Path | None, choices: Choices, on_problem: OnProblem
) -> Iterator[Entry | Message | FoundTable]:
    name = sheet_name(file, grid, sheets)
    try:
        roles, rows = sheet_rows(name, grid, COLUMNS, choices, on_problem, lambda note: on_problem(as_note(note)))
    except InputError as error:
        yield FoundTable(file, grid, [])
        yield located(name, 0, error.message)
        return
    yield FoundTable(file, grid, roles)
    positions = dict(roles)
    is_labelled = "label" in positions or "labels" in positions
    takes_name = bool(grid.sheet) and not is_labelled and names_are_labels(sheets, choices)
    if takes_name:
        yield as_note(located(name, 0, message("{name} is taken as the label", name=grid.sheet)))
    position = positions.get("published", len(grid.header))
    dates = DateColumn((cells[position] for cells in grid.sample if position < len(cells)), choices.date_order)
    has_ambiguous_date = False
    unknown_dates = 0
    footers = []
    for row in rows:
        if _is_footer(row):
            footers.append(str(row.line))
            continue
        try:
            entry = row_entry(name, row, folder)
        except InputError as error:
            yield located(name, row.line, error.message)
            continue
        if takes_name:
            entry.labels = cell_labels(grid.sheet)
        if "published" in row.values:
            try:
                entry.published = dates.read(row.values["published"])
                if not entry.published:
                    unknown_dates += 1
            except InputError as error:
                if not has_ambiguous_date:
                    yield located(name, row.line, error.message)
                has_ambiguous_date = True
        yield entry
    if footers:
        note = message("these lines hold totals or remarks, and were ignored: {lines}", lines=listed(footers))
        yield as_note(located(name, 0, note))
    if unknown_dates:
        yield as_note(
            located(name, 0, message("{count} dates could not be read, and were left out", count=unknown_dates))
        )


def _is_footer(row: Row) -> bool:
    """A total or a signature under a report's rows, and not an article's text that begins like one."""
    first = next((cell.strip() for cell in row.cells if cell.strip()), "")
    if not _FOOTER.fullmatch(first) or len(row.cells) < 2 or row.values.get("text") == first:
        return False
    cells = (cell.strip() for cell in row.cells)
    return all(not cell or cell.isdecimal() or _FOOTER.fullmatch(cell) for cell in cells)
