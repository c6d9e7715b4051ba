"""Tables as people save them: CSV, TSV, workbooks, JSON and corpus files, read row by row."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass, field
from typing import IO, Any

import orjson

from classify.errors import InputError, Message, located, message
from classify.inputs.choices import NO_CHOICES, Choices
from classify.inputs.tabular.cells import cell_text
from classify.inputs.tabular.columns import Columns, Roles, listed
from classify.inputs.tabular.data_sheets import data_sheets
from classify.inputs.tabular.grids import Grid, read_grids
from classify.inputs.tabular.table_formats import TableFormat, table_format

__all__ = ["Columns", "OnProblem", "Row", "Table", "located", "read_table"]

type OnProblem = Callable[[Message], None]


@dataclass(slots=True)
class Row:
    line: int
    #: Every cell, in the order of the table's header.
    cells: list[str]
    #: The known columns' cells that are not blank, by the columns' own names.
    values: dict[str, str]
    #: `cells` with the file's own types: the numbers and dates of a workbook are not text.
    typed_cells: list[Any] = field(default_factory=list)


@dataclass(slots=True)
class Table:
    #: As the file spells it. It grows as JSON records bring new keys, and further sheets new headings.
    header: list[str]
    rows: Iterator[Row]


def ignore(note: Message) -> None:
    """For a caller that shows no notes."""


def read_table(
    name: str,
    stream: IO[bytes],
    columns: Columns,
    *,
    on_problem: OnProblem,
    on_note: OnProblem = ignore,
    choices: Choices = NO_CHOICES,
) -> Table:
    """Read a seekable stream as a table, with a workbook's sheets of data one under the other. Empty rows are skipped.

    A bad row goes to `on_problem`, and the names of ignored columns and sheets to `on_note`. A table that cannot be
    read at all raises `InputError`.
    """
    format = table_format(name, stream, columns, choices) or "delimited"
    grids = open_grids(name, stream, format, columns, choices, on_problem)
    sheets = choose_sheets(name, grids, columns, choices, on_note)
    rows = [
        sheet_rows(sheet_name(name, grid, sheets), grid, columns, choices, on_problem, on_note)[1] for grid in sheets
    ]
    if len(sheets) == 1:
        return Table(sheets[0].header, rows[0])
    header: list[str] = []
    return Table(header, (_under(header, grid, row) for grid, own in zip(sheets, rows, strict=True) for row in own))


def _under(header: list[str], grid: Grid, row: Row) -> Row:
    """The row with its cells under the same headings in `header`, which gets those that it lacks."""
    typed = [""] * len(header)
    unused = list(header)
    for heading, cell in zip(grid.header, row.typed_cells, strict=False):
        if heading not in unused:
            header.append(heading)
            unused.append(heading)
            typed.append("")
        position = unused.index(heading)
        unused[position] = "\0"  # a heading may come twice
        typed[position] = cell
    return Row(row.line, list(map(cell_text, typed)), row.values, typed)


def open_grids(
    name: str, stream: IO[bytes], format: TableFormat, columns: Columns, choices: Choices, on_problem: OnProblem
) -> list[Grid]:
    grids = read_grids(stream, format, columns, choices, lambda line, problem: on_problem(located(name, line, problem)))
    if not grids:
        raise InputError("it is empty")
    return grids


def choose_sheets(name: str, grids: list[Grid], columns: Columns, choices: Choices, on_note: OnProblem) -> list[Grid]:
    sheets = data_sheets(grids, columns, choices)
    others = [grid.sheet for grid in grids if not any(grid is sheet for sheet in sheets)]
    if others:
        on_note(located(name, 0, message("these sheets were ignored: {names}", names=listed(others))))
    return sheets


def sheet_name(name: str, grid: Grid, sheets: list[Grid]) -> str:
    return f"{name} ({grid.sheet})" if len(sheets) > 1 else name


def sheet_rows(
    name: str, grid: Grid, columns: Columns, choices: Choices, on_problem: OnProblem, on_note: OnProblem
) -> tuple[Roles, Iterator[Row]]:
    """Raises `InputError` at once if the columns' roles are in doubt."""
    roles = columns.roles(grid.header, grid.sample, choices.columns, lambda note: on_note(located(name, 0, note)))
    decided = len(grid.header)

    def rows() -> Iterator[Row]:
        width = decided
        for line, cells in grid.rows:
            if len(grid.header) > width:  # a record has brought new keys
                found = columns.find(grid.header)
                roles[:0] = [(role, at) for role, at in found if at >= width and role not in choices.columns]
                width = len(grid.header)
            if len(cells) > width and not _fit(cells, width):
                problem = message("it has more cells than the header; put quotes around text that holds the separator")
                on_problem(located(name, line, problem))
            elif cells != grid.header:  # tables that were pasted together repeat it
                yield _row(line, cells + [""] * (width - len(cells)), roles, columns)
        used = {position for _, position in roles}
        ignored = [
            heading or str(position + 1)
            for position, heading in enumerate(grid.header)
            if position not in used
            and (heading or any("".join(cells[position : position + 1]) for cells in grid.sample))
        ]
        if ignored:
            on_note(located(name, 0, message("these columns were ignored: {names}", names=listed(ignored))))

    return roles, rows()


def _fit(cells: list[Any], width: int) -> bool:
    """Cut the row to `width` if that loses nothing."""
    if any(cell_text(cell).strip() for cell in cells[width:]):
        return False
    del cells[width:]
    return True


def _row(line: int, typed: list[Any], roles: Roles, columns: Columns) -> Row:
    cells = [cell if type(cell) is str else cell_text(cell) for cell in typed]
    values = {}
    for name, position in roles:
        cell = cells[position]
        if isinstance(typed[position], list) and name in columns.lists:
            cell = orjson.dumps(typed[position]).decode()
        value = cell.replace("\0", "").strip()
        if value:
            values[name] = value
    return Row(line, cells, values, typed)
