"""An input that has been found but not parsed yet, and how it becomes an `Example`."""

import re
from dataclasses import dataclass, field
from datetime import datetime
from pathlib import Path, PurePath
from typing import IO, TYPE_CHECKING

from classify.document import Unreadable
from classify.errors import InputError, Message, located, message
from classify.example import Example, Format, Original
from classify.inputs.labels import clean_name, row_labels
from classify.limits import MAX_DOCUMENT_BYTES, MAX_FILE_BYTES, check_size
from classify.parsing.formats import FILE_FORMATS, file_format
from classify.parsing.originals import parse_original
from classify.sites import site_of

if TYPE_CHECKING:  # a worker, which only parses, does not load the readers of tables
    from classify.inputs.tables import Row

#: The cells by which an archive knows a row of its own export, and sees what was edited.
_EXPORT_CELLS = ("label", "labels", "category_from", "reference", "fetched_at", "story", "exported_as", "subtitle")
_CELL_FORMATS: tuple[Format, ...] = ("html", "xml", "text")
#: A cell of text that was copied with its markup has tags that close, or breaks. Text about a tag has neither.
_MARKUP = re.compile(r"</(?:p|div|span|section|li|td|h\d|strong|font|a)>|<br ?/?>|^<p[ >]", re.IGNORECASE)
_NOT_TEXT = re.compile("[\ufffd\x01-\x08\x0e-\x19]")


class Note(Message):
    """Something that the reader decided or passed over. It is no fault."""


def as_note(text: Message) -> Note:
    return Note(text.template, text.values)


@dataclass(slots=True)
class Entry:
    #: The file, and the line in it, to name in a problem.
    name: str
    #: A file is read by the process that parses it.
    content: Original | Path
    line: int = 0
    id: str = ""
    labels: list[str] = field(default_factory=list)
    off_topic: bool = False
    extra: dict[str, str] = field(default_factory=dict)
    site: str = ""
    url: str = ""
    split: str = ""
    title: str = ""
    subtitle: str = ""
    published: datetime | None = None


def read_original(name: str, stream: IO[bytes], content_type: str) -> Original:
    body = stream.read(MAX_DOCUMENT_BYTES + 1)
    if len(body) > MAX_DOCUMENT_BYTES and file_format(body, name, content_type) in FILE_FORMATS:
        body += stream.read(MAX_FILE_BYTES + 1 - len(body))
        check_size(len(body), MAX_FILE_BYTES)
    else:
        check_size(len(body))
    return Original(body, file_format(body, name, content_type) or "text", content_type)


def row_entry(name: str, row: Row, folder: Path | None) -> Entry:
    """`folder` is where the table's `file` cells point from. A table without one may not name files."""
    values = row.values
    content: Original | Path
    format = next((format for format in _CELL_FORMATS if format in values), None)
    if format:
        cell = values[format]
        is_exported = "fetched_at" in values and ("story" in values or "exported_as" in values)
        if format == "text" and not is_exported and "<" in cell and _MARKUP.search(cell):
            cell = _without_markup(cell)
        content = Original(cell.encode(errors="replace"), format, encoding="utf-8")
    elif "file" in values:
        if folder is None:
            raise InputError("a table that is uploaded or packed may not name files")
        content = folder / values["file"].replace("\\", "/")
    elif "title" in values:
        content = Original(b"", "text", encoding="utf-8")
    else:
        raise InputError("it has no text, html, xml or file")
    labels = row_labels(values)
    return Entry(
        name,
        content,
        row.line,
        id=clean_name(values.get("id", "")),
        labels=labels.names,
        off_topic=labels.off_topic,
        extra={name: values[name] for name in _EXPORT_CELLS if name in values},
        site=values.get("site", ""),
        url=values.get("url", ""),
        split=values.get("split", "").lower(),
        title=values.get("title", ""),
        subtitle=values.get("subtitle", ""),
    )


def _without_markup(cell: str) -> str:
    from classify.parsing.html.article import build_tree
    from classify.parsing.html.layout import lay_out

    body = build_tree(cell).body
    return "\n".join(line.text for line in lay_out(body).lines) if body else ""


def parse_entry(entry: Entry, *, content_type: str, keep_originals: bool, units: bool) -> Example | Message:
    """The example, or the problem that kept it out."""
    try:
        original = entry.content
        if isinstance(original, Path):
            with original.open("rb") as stream:
                original = read_original(original.name, stream, content_type)
        original.title = entry.title
        original.subtitle = entry.subtitle
        original.published = entry.published
        document = parse_original(original, units=units)
        if original.format in FILE_FORMATS and not document.headline:
            original.title = PurePath(entry.content if isinstance(entry.content, Path) else entry.name).stem
            document.headline = original.title
        text = document.headline + document.text[:2000]
        if not text and (original.format == "text" or not original.body.strip()):
            raise InputError("it is empty")
        # A judgement: text may have a few damaged characters, up to about 2%. Binary data has far more.
        if len(_NOT_TEXT.findall(text)) > 3 + len(text) // 50:
            raise InputError("it is not text, or its encoding is damaged; save it as UTF-8")
    except InputError as error:
        return located(entry.name, entry.line, error.message)
    except OSError as error:
        return located(entry.name, entry.line, unreadable(error))
    return Example(
        entry.id or (f"{entry.name}:{entry.line}" if entry.line else entry.name),
        document,
        entry.labels[0] if entry.labels else None,
        entry.site or site_of(entry.url),
        entry.url,
        entry.split,
        original=original if keep_originals else None,
        other_labels=tuple(entry.labels[1:]),
        off_topic=entry.off_topic,
        extra=entry.extra,
    )


def no_text_cause(unreadable: Unreadable) -> Message:
    if unreadable == "encrypted":
        return message("it has no readable text, since it is protected by a password")
    if unreadable == "damaged":
        return message("it has no readable text, since it is damaged or past a limit")
    return message("it has no readable text; it may be a scan")


def no_text_note(example: Example) -> Note:
    return as_note(located(example.id, 0, no_text_cause(example.document.unreadable)))


def unreadable(error: OSError) -> Message:
    if isinstance(error, FileNotFoundError):
        return message("there is no file {path}", path=error.filename)
    return message("it cannot be read: {reason}", reason=error.strerror or str(error))
