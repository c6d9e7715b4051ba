"""Files of records with named fields: JSON Lines, JSON, and the corpus formats of fastText and Sogou."""

import json
import re
from collections.abc import Iterator
from html import unescape
from itertools import chain
from typing import Any

import orjson

from classify.errors import InputError, message
from classify.inputs.tabular.cells import Cells, OnBadRow
from classify.inputs.tabular.columns import Columns
from classify.inputs.tabular.json_tables import tables_in
from classify.limits import check_size

#: Each record with its line number, or with its position in an array.
type Records = Iterator[tuple[int, Any]]

_BETWEEN_OBJECTS = re.compile(r"^\}\s*\n\{", re.MULTILINE)
_FASTTEXT_LABEL = re.compile(r"__label__([^\s,]+)(?:\s*,(?=\s))?")
_DOC_START = re.compile(r"<doc(?: [^<>]*)?>", re.IGNORECASE)
_DOC_FIELD = re.compile(r"<(\w{1,30})>((?:(?!</?\1>).)*+)</\1>", re.DOTALL)
_DOC_ATTRIBUTE = re.compile(r' (\w+)="([^"]*)"')
_DOC_NAMES = {"docno": "id", "contenttitle": "title"}
#: More fields than any such corpus has. The limit bounds the time that unclosed ones take.
_MOST_DOC_TAGS = 1000


def json_records(lines: Iterator[str], columns: Columns, on_bad_row: OnBadRow) -> dict[str, Records]:
    """The file's records under "", or those of each array in an object that only wraps them, under its key."""
    numbered = ((number, text) for number, text in enumerate(lines, 1) if not text.isspace())
    first = next(numbered, None)
    if first is None:
        return {"": iter(())}
    opening = first[1].strip()
    if opening.startswith("[") or opening == "{" or opening.endswith(("[", "{")):
        whole = _whole(text for _, text in chain([first], numbered))
    else:
        second = next(numbered, None)
        if second:
            return {"": _json_lines(chain([first, second], numbered), on_bad_row)}
        whole = next((value for _, value in _json_lines(iter([first]), on_bad_row)), [])
    tables = tables_in(whole, columns)
    return {key: enumerate(table, 1) for key, table in tables.items()} or {"": iter([(first[0], whole)])}


def _json_lines(numbered: Iterator[tuple[int, str]], on_bad_row: OnBadRow) -> Records:
    for line, text in numbered:
        try:
            yield line, _value(text)
        except InputError as error:
            on_bad_row(line, error.message)


def _whole(lines: Iterator[str]) -> Any:
    """One value cannot be streamed, so the whole of it is under the limit of one document."""
    texts = []
    size = 0
    for text in lines:
        size += len(text)
        check_size(size)
        texts.append(text)
    whole = "".join(texts)
    # Indented objects one after another, as jq and mongoexport write them.
    if whole.startswith("{") and _BETWEEN_OBJECTS.search(whole):
        whole = "[" + _BETWEEN_OBJECTS.sub("},{", whole) + "]"
    return _value(whole)


def _value(text: str) -> Any:
    try:
        return orjson.loads(text)
    except orjson.JSONDecodeError as error:
        reason = error.msg
    try:  # Python's own module writes NaN for a missing value, and half a surrogate pair for a cut emoji
        lenient = json.loads(text, strict=False, parse_constant=lambda name: None)
        return orjson.loads(json.dumps(lenient, ensure_ascii=False).encode(errors="replace"))
    except ValueError, RecursionError:
        raise InputError("it is not valid JSON: {reason}", reason=reason) from None


def fasttext_records(lines: Iterator[str]) -> Records:
    for line, text in enumerate(lines, 1):
        if not text.isspace():
            yield line, {"labels": _FASTTEXT_LABEL.findall(text), "text": _FASTTEXT_LABEL.sub("", text).strip()}


def spaced_rows(lines: Iterator[str]) -> Iterator[Cells]:
    """A label, a space, and a text that may hold more spaces."""
    return ((line, text.strip().split(maxsplit=1)) for line, text in enumerate(lines, 1) if not text.isspace())


def doc_records(lines: Iterator[str], on_bad_row: OnBadRow) -> Records:
    """One <doc> after another. This is not XML: it has no root, and its text is not escaped."""
    unclosed: list[str] = []
    start = 0
    size = 0
    for line, text in enumerate(lines, 1):
        for piece in re.split(r"(?i)(?=<doc[ >])", text):
            if _DOC_START.match(piece):
                if unclosed:
                    on_bad_row(start, message("it is damaged or cut short"))
                unclosed = []
                start = line
                size = 0
            elif not unclosed:
                continue
            unclosed.append(piece)
            size += len(piece)
            check_size(size)
            if "</doc>" in piece or "</DOC>" in piece:
                yield start, _doc_fields("".join(unclosed))
                unclosed = []
    if unclosed:
        on_bad_row(start, message("it is damaged or cut short"))


def _doc_fields(doc: str) -> dict[str, str]:
    opening, _, rest = doc.partition(">")
    inner = rest.rpartition("</")[0]
    fields = _DOC_FIELD.findall(inner) if inner.count("<") < _MOST_DOC_TAGS else []
    # Sogou's corpora part paragraphs with a character from the private-use area.
    return {
        _DOC_NAMES.get(name.lower(), name): unescape(value).replace("\ue40c", "\n")
        for name, value in _DOC_ATTRIBUTE.findall(opening) + (fields or [("text", inner)])
    }
