"""The cells of delimited text, before any column has a meaning."""

import csv
import io
import re
from collections import Counter, deque
from collections.abc import Callable, Iterable, Iterator
from contextlib import suppress
from functools import partial
from itertools import chain, islice
from typing import IO, Any

import orjson
from w3lib.encoding import to_unicode

from classify.errors import InputError, LimitError, Message, message
from classify.inputs.packed import DAMAGE
from classify.limits import MAX_DOCUMENT_BYTES, MEGABYTE, check_size
from classify.parsing.encodings import SHORT_BYTES, table_encoding

#: A row's line number and its cells.
type Cells = tuple[int, list[Any]]
#: How much a row looks like the header.
type HeaderScore = Callable[[list[str]], int]
#: Takes the line and the problem of a bad row.
type OnBadRow = Callable[[int, Message], None]

#: This and the limit on broken rows are judgements that docs/inputs.md states.
ROWS_ABOVE_HEADER = 30
SEPARATORS = ",\t;|，"
#: That of the Toutiao news corpus, and of corpora made like it. Nothing in them is quoted.
TOUTIAO_SEPARATOR = "_!_"
#: Each may make the reader go over the following lines again, so the limit bounds the time.
_MOST_BROKEN_ROWS = 100
#: Around a table that was copied from a chat or a README.
_FENCE = re.compile(r"```\w*\s*")
#: Exports put an apostrophe before text that Excel would run.
_GUARDED_FORMULA = re.compile(r"'(?:[\t\r\n]|\s*[=+\-@＝＋－＠])")


def cell_text(value: Any) -> str:
    if isinstance(value, str):
        return value
    if isinstance(value, float) and value.is_integer():
        return str(int(value))  # the label 1.0 is the label 1
    if isinstance(value, list) and all(isinstance(item, str) for item in value):
        return "\n".join(value)
    if isinstance(value, list | dict):
        return orjson.dumps(value).decode()
    return "" if value is None else str(value)


def is_toutiao(lines: Iterable[str]) -> bool:
    """By the first lines of a file, of which some may be titles. An article that quotes a row has more prose."""
    filled = [line for line in lines if line.strip()]
    return 2 * sum(line.count(TOUTIAO_SEPARATOR) > 1 for line in filled) > len(filled)


def is_comment(cells: list[str]) -> bool:
    """For a line above a table, such as "# Exported: 2024-05-16"."""
    return len(cells) == 1 and cells[0].startswith("# ")


def _chunks(stream: IO[bytes]) -> Iterator[bytes]:
    with suppress(*DAMAGE):  # it is reported when the lines reach it, after the rows before it
        yield from iter(partial(stream.read, SHORT_BYTES), b"")


def text_lines(stream: IO[bytes], on_bad_row: OnBadRow) -> Iterator[str]:
    """The decoded lines. One past the size limit is reported and replaced by an empty line."""
    encoding = table_encoding(_chunks(stream))
    stream.seek(0)
    # Excel writes € in GBK as a byte that only a browser's decoder knows. Latin-1 hands it the bytes of each line.
    is_unicode = encoding.startswith("utf")
    text = io.TextIOWrapper(stream, encoding if is_unicode else "latin-1", errors="replace")
    is_fenced = False
    for number, line in enumerate(iter(partial(text.readline, MAX_DOCUMENT_BYTES + 1), ""), 1):
        try:
            check_size(len(line))
        except LimitError as error:
            on_bad_row(number, error.message)
            while line and not line.endswith("\n"):
                line = text.readline(MEGABYTE)
            line = ""
        if not is_unicode:
            line = to_unicode(line.encode("latin-1"), encoding)
        line = line.lstrip("\ufeff\x1a")
        if (number == 1 or is_fenced) and _FENCE.fullmatch(line):
            is_fenced = True
            line = ""
        yield line or "\n"


def delimited_rows(stream: IO[bytes], header_score: HeaderScore, on_bad_row: OnBadRow) -> Iterator[Cells]:
    """The rows of CSV or TSV text. After a stray quote, reading starts again at the next line."""
    csv.field_size_limit(MAX_DOCUMENT_BYTES)
    lines = text_lines(stream, on_bad_row)
    unread = deque(islice(lines, ROWS_ABOVE_HEADER))
    if is_toutiao(unread):
        numbered = enumerate(chain(unread, lines), 1)
        yield from ((line, text.rstrip("\n").split(TOUTIAO_SEPARATOR)) for line, text in numbered)
        return
    separator = _separator(list(unread), header_score)
    width = _width(list(unread), separator, header_score)
    taken: list[str] = []  # the lines of the row that is being read

    def feed() -> Iterator[str]:
        while True:
            text = unread.popleft() if unread else next(lines, "")
            if not text:
                return
            if separator == "\t" and not taken and '"' in text:
                unread.extend(islice(lines, 0 if unread else 1))
                if _has_literal_quotes(text, unread[0] if unread else "", width):
                    text = "\t".join('"' + cell.replace('"', '""') + '"' for cell in text.rstrip("\n").split("\t"))
            taken.append(text)
            yield text

    line = 1
    for _ in range(_MOST_BROKEN_ROWS):
        try:
            for cells in csv.reader(feed(), delimiter=separator, skipinitialspace=True, strict=True):
                yield line, [cell[1:] if _GUARDED_FORMULA.match(cell) else cell for cell in cells]
                line += len(taken)
                taken.clear()
        except csv.Error:
            if taken[0].count('"') % 2:
                on_bad_row(line, message("a quote opens a cell and nothing closes it"))
            elif taken[0].count(separator) == width - 1 and not re.search(f'" +(?:{re.escape(separator)}|$)', taken[0]):
                yield line, taken[0].rstrip("\n").split(separator)  # its quotes are part of the text
            else:  # such as a space after the closing quote
                yield line, next(csv.reader(taken[:1], delimiter=separator, skipinitialspace=True))
            unread.extendleft(reversed(taken[1:]))
            taken.clear()
            line += 1
        else:
            return
    raise InputError("too many rows have stray quotes; reading stopped at line {line}", line=line)


def _separator(top: list[str], header_score: HeaderScore) -> str:
    """The one that Excel's first line announces, or else the one that makes the best header."""
    announced = re.match(r'"?sep=(.)', top[0], re.IGNORECASE) if top else None
    if announced:
        return announced[1]

    def best_header_score(separator: str) -> int:
        return max((header_score(line[:5000].split(separator)) for line in top), default=0)

    best = max(SEPARATORS, key=best_header_score)
    if best_header_score(best) > 1:
        return best
    # Without a header to go by, it is the first that most lines have. Text has commas, but hardly tabs.
    filled = [line for line in top if not line.isspace()]
    for separator in "\t,;|":
        if 2 * sum(separator in line.strip() for line in filled) > len(filled):
            has_header = best_header_score(best) > best_header_score(separator)
            return best if has_header else separator
    return best


def _width(top: list[str], separator: str, header_score: HeaderScore) -> int:
    """How many cells a row has: as many as the header, or else as most lines."""
    rows = [line.split(separator) for line in top]
    header = max(rows, key=header_score, default=[])
    if not rows or header_score(header):
        return len(header)
    return Counter(map(len, rows)).most_common(1)[0][0]


def _has_literal_quotes(line: str, following: str, width: int) -> bool:
    """Most programs write TSV without quoting. Then a line is a whole row, though its quotes do not pair up."""

    def is_row(text: str) -> bool:
        return text.count("\t") == width - 1 and not text.startswith("\t")

    if width < 2 or not is_row(line) or not (is_row(following) or not following):
        return False
    try:
        next(csv.reader([line], delimiter="\t", skipinitialspace=True, strict=True))
    except csv.Error:
        return True
    return False
