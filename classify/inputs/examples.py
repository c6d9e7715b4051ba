"""The one reader behind every command and upload."""

import io
from collections.abc import Iterable, Iterator, Mapping
from pathlib import Path
from typing import Any

from classify.errors import InputError, Message, located, message
from classify.example import Example
from classify.inputs.choices import Choices
from classify.inputs.entries import Entry, as_note, parse_entry, row_entry
from classify.inputs.labels import LabelSpellings
from classify.inputs.packed import DAMAGE
from classify.inputs.parsed_entries import as_it_is, parse_entries
from classify.inputs.paths import File, Found, file_entries, path_entries
from classify.inputs.tables import OnProblem, Row, ignore, read_table
from classify.inputs.tabular.article_columns import COLUMNS
from classify.limits import within_row_limit


def _raise_problem(problem: Message) -> None:
    raise InputError(problem.template, **problem.values)


def read_examples(
    paths: str | Path | Iterable[str | Path],
    *,
    on_problem: OnProblem = _raise_problem,
    on_note: OnProblem = ignore,
    choices: Mapping[str, Any] | None = None,
    content_type: str = "",
    keep_originals: bool = False,
    units: bool = False,
    fold_labels: bool = True,
) -> Iterator[Example]:
    """Stream the examples of one or several files, folders, zip or WARC files and tables, in order.

    By default, iterating raises `InputError` at the first bad row or file, with its name and line. With `on_problem`,
    each such message goes to that function, and reading goes on.
    `on_note` is told what was ignored or decided. `choices` overrides such decisions: see `Choices`.
    `content_type` is the HTTP header that saved pages came with. `fold_labels` makes IT, it and ＩＴ one label.
    """
    found = input_entries(paths, choices, content_type, fold_labels)
    return parse_entries(found, on_problem, on_note, as_it_is, content_type, keep_originals, units)


def input_entries(
    paths: str | Path | Iterable[str | Path], choices: Mapping[str, Any] | None, content_type: str, fold_labels: bool
) -> Found:
    if isinstance(paths, str | Path):
        paths = [paths]
    paths = list(paths)
    if "" in paths:  # as a `Path`, it would be the whole current folder
        raise InputError("The path is empty")
    chosen = Choices.from_json(choices)
    found = (entry for path in paths for entry in path_entries(Path(path), content_type, chosen))
    return _with_usual_labels(found) if fold_labels else found


def read_upload(
    name: str,
    data: bytes,
    *,
    on_problem: OnProblem,
    on_note: OnProblem = ignore,
    choices: Mapping[str, Any] | None = None,
    content_type: str = "",
    keep_originals: bool = False,
    units: bool = False,
) -> Iterator[Example]:
    """`read_examples` for one file from someone who may not read this machine's disk."""
    found = upload_entries(name, data, choices, content_type)
    return parse_entries(found, on_problem, on_note, as_it_is, content_type, keep_originals, units)


def upload_entries(name: str, data: bytes, choices: Mapping[str, Any] | None, content_type: str = "") -> Found:
    file = File(name, lambda: io.BytesIO(data))
    return _with_usual_labels(file_entries(file, content_type, Choices.from_json(choices)))


def _with_usual_labels(found: Found) -> Found:
    spellings = LabelSpellings()
    for entry in found:
        if isinstance(entry, Entry) and entry.labels:
            for label in filter(spellings.is_new, entry.labels):
                usual = spellings.usual(label)
                if usual != label:
                    yield as_note(message("The label {label} is taken as {usual}", label=label, usual=usual))
            entry.labels = list(dict.fromkeys(map(spellings.usual, entry.labels)))
        yield entry


def read_uploaded_table(
    name: str, data: bytes, *, on_problem: OnProblem, choices: Mapping[str, Any] | None = None, units: bool = False
) -> tuple[list[str], list[tuple[Row, Example | None]]]:
    """The header, and each row beside its example, or beside None where `on_problem` was told why not.

    Raises `InputError` for a file that is no table.
    """
    try:
        table = read_table(name, io.BytesIO(data), COLUMNS, on_problem=on_problem, choices=Choices.from_json(choices))
        read = list(within_row_limit(table.rows))
    except DAMAGE:
        raise InputError("it is damaged or cut short") from None
    rows: list[tuple[Row, Example | None]] = []
    for row in read:
        padding = [""] * (len(table.header) - len(row.cells))
        row.cells += padding
        row.typed_cells += padding
        try:
            result = parse_entry(row_entry(name, row, None), content_type="", keep_originals=False, units=units)
        except InputError as error:
            result = located(name, row.line, error.message)
        if isinstance(result, Message):
            on_problem(result)
        rows.append((row, result if isinstance(result, Example) else None))
    return table.header, rows
