"""Find the entries of an INPUT: a file, a folder, a zip or WARC file, or a table."""

import os
import posixpath
import re
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from functools import partial
from pathlib import Path, PurePath, PurePosixPath
from typing import IO, cast

from classify.errors import InputError, Message, located, message
from classify.inputs.choices import Choices
from classify.inputs.entries import Entry, Note, as_note, read_original, unreadable
from classify.inputs.labels import cell_labels
from classify.inputs.packed import DAMAGE, Gunzipped, open_zip, zip_members
from classify.inputs.table_entries import FoundTable, table_entries
from classify.inputs.tabular.article_columns import COLUMNS
from classify.inputs.tabular.data_sheets import could_be_category
from classify.inputs.tabular.table_formats import TABLE_SUFFIXES, WORKBOOK_SUFFIXES, table_format
from classify.parsing.encodings import short_text_encoding
from classify.parsing.formats import SUFFIXES

#: Entries, a message in place of each one that cannot be read, notes, and the tables that were met.
type Found = Iterator[Entry | Message | FoundTable]

_CLUTTER_NAMES = {"__macosx", "thumbs.db", "desktop.ini"}
_ASSETS = {".css", ".js", ".png", ".jpg", ".jpeg", ".gif", ".webp", ".svg", ".ico", ".woff", ".woff2", ".ttf", ".mp4"}
_UNSUPPORTED = {".ppt", ".pptx", ".ofd", ".rar", ".7z", ".tar", ".tgz"}
#: A file with one of these is one document, and need not be opened to find that out.
_DOCUMENTS = SUFFIXES.keys() - WORKBOOK_SUFFIXES - {".xml"}
_READ_ME = re.compile(r"read ?_?me(?:[._-]\w+)?|licen[cs]e", re.IGNORECASE)
#: An article may be called so too, but not one that lies beside the categories' folders.
_CHINESE_READ_ME = re.compile(r".{0,6}(?:[说說]明|必[读讀看]|[须須]知)(?:文[件档])?|[请請]先?[读讀看]我?")


@dataclass(slots=True)
class File:
    name: str
    open: Callable[[], IO[bytes]]
    #: Only a file on disk has one.
    path: Path | None = None
    in_zip: bool = False


def path_entries(path: Path, content_type: str, choices: Choices) -> Found:
    if not path.is_dir():
        yield from file_entries(_on_disk(path), content_type, choices)
        return
    seen = set()  # a link may lead back to its own folder
    errors: list[OSError] = []
    is_empty = True
    for parent, folders, names in os.walk(path, followlinks=True, onerror=errors.append):
        folder = Path(parent)
        seen.add(folder.resolve())
        folders[:] = sorted(f for f in folders if not _is_clutter(f) and (folder / f).resolve() not in seen)
        label = next(iter(folder.relative_to(path).parts), None)
        for name in sorted(name for name in names if not _is_clutter(name)):
            is_empty = False
            file = _on_disk(folder / name)
            if _is_read_me(name, is_above_folders=bool(folders) and not label):
                yield _read_me_note(file.name)
            else:
                yield from _labelled(file_entries(file, content_type, choices), label, choices)
    for error in errors:
        yield located(error.filename, 0, unreadable(error))
    if is_empty:
        yield located(str(path), 0, message("it is empty"))


def file_entries(file: File, content_type: str, choices: Choices) -> Found:
    suffix = PurePath(file.name).suffix.lower()
    try:
        if suffix in _UNSUPPORTED | _ASSETS:
            raise InputError(
                "{suffix} files cannot be read; use HTML, XML, text, PDF, Word, CSV, Excel or zip", suffix=suffix
            )
        if file.path and suffix in _DOCUMENTS:
            yield Entry(file.name, file.path)
            return
        with file.open() as stream:
            if suffix == ".zip":
                yield from _zip_entries(file, stream, content_type, choices)
            elif suffix == ".gz":
                name = file.name[: -len(suffix)]
                if name.lower().endswith((".gz", ".zip", *WORKBOOK_SUFFIXES)):
                    raise InputError("it is packed twice; unpack it first")
                unpacked = File(name, lambda: cast(IO[bytes], Gunzipped(stream)))
                yield from file_entries(unpacked, content_type, choices)
            elif suffix == ".warc":
                from classify.inputs.warc import warc_entries

                yield from warc_entries(file.name, stream)
            else:
                format = None if suffix in _DOCUMENTS else table_format(file.name, stream, COLUMNS, choices)
                if format:
                    yield from table_entries(file.name, stream, format, file.path and file.path.parent, choices)
                elif file.path and suffix == ".xml":
                    yield Entry(file.name, file.path)
                else:
                    yield Entry(file.name, read_original(file.name, stream, content_type))
    except InputError as error:
        yield located(file.name, 0, error.message)
    except DAMAGE:
        yield located(file.name, 0, message("it is damaged or cut short"))
    except OSError as error:
        yield located(file.name, 0, unreadable(error))


def may_be_table(name: str) -> bool:
    """By its suffix, it is no document and no packed file."""
    return PurePath(name).suffix.lower() not in _DOCUMENTS | _UNSUPPORTED | _ASSETS | {".zip", ".gz", ".warc"}


def _on_disk(path: Path) -> File:
    return File(_printable(path.as_posix()), lambda: path.open("rb"), path)


def _printable(name: str) -> str:
    """A Windows zip that was unpacked on Linux leaves names whose bytes are not UTF-8."""
    if not any("\udc80" <= character <= "\udcff" for character in name):
        return name
    parts = os.fsencode(name).split(b"/")
    return "/".join(part.decode(short_text_encoding(part), "replace") for part in parts)


def _is_clutter(name: str) -> bool:
    """What systems, Office and a browser's "save page" leave beside the user's own files."""
    name = name.lower()
    return (
        name in _CLUTTER_NAMES
        or name.startswith((".", "~$"))
        or name.endswith(("_files", ".files"))
        or PurePath(name).suffix in _ASSETS
    )


def _is_read_me(name: str, *, is_above_folders: bool) -> bool:
    stem = PurePath(_printable(name)).stem
    return bool(_READ_ME.fullmatch(stem) or (is_above_folders and _CHINESE_READ_ME.fullmatch(stem)))


def _labelled(found: Found, label: str | None, choices: Choices) -> Found:
    if choices.name_labels is False:
        label = None
    for entry in found:
        if label and isinstance(entry, Entry) and not entry.labels and not entry.off_topic:
            entry.labels = cell_labels(_printable(label))
        yield entry


def _read_me_note(name: str) -> Note:
    return as_note(located(name, 0, message("it describes the other files, and was ignored")))


def _zip_entries(file: File, stream: IO[bytes], content_type: str, choices: Choices) -> Found:
    if file.in_zip:
        raise InputError("it is packed twice; unpack it first")
    archive = open_zip(stream)
    members = {path: member for path, member in zip_members(archive) if not any(map(_is_clutter, path.parts))}
    if not members:
        raise InputError("it is empty")
    deepest = max(len(path.parts) for path in members)
    for path in list(members):
        if len(members) > 1 and _is_read_me(path.name, is_above_folders=len(path.parts) < deepest):
            yield _read_me_note(f"{file.name}/{path}")
            del members[path]
    wrappers = _wrapping_folders(list(members))
    only_label = _only_label(list(members), wrappers, PurePath(file.name).stem, choices)
    if only_label:
        yield as_note(located(file.name, 0, message("{name} is taken as the label", name=only_label)))
    for path in sorted(members, key=lambda path: (path.parent, path.name)):
        packed = File(f"{file.name}/{path}", partial(archive.open, members[path]), in_zip=True)
        label = next(iter(path.parts[wrappers:-1]), None)
        if only_label and len(path.parts) > wrappers:
            label = only_label
        yield from _labelled(file_entries(packed, content_type, choices), label, choices)


def _wrapping_folders(paths: list[PurePosixPath]) -> int:
    """How many levels of folders are around everything, but for loose files beside the outermost."""
    folders = [str(path.parent) for path in paths if len(path.parts) > 1]
    return len(PurePosixPath(posixpath.commonpath(folders)).parts) if folders else 0


def _only_label(paths: list[PurePosixPath], wrappers: int, zip_name: str, choices: Choices) -> str | None:
    """The category of a zip file without sub-folders: its one folder, unless that has a name such as "data"."""
    deepest = max(paths, key=lambda path: len(path.parts))
    if len(deepest.parts) > wrappers + 1 or choices.name_labels is False:
        return None
    name = deepest.parent.name
    if choices.name_labels:
        return name or zip_name
    has_only_tables = all(path.suffix.lower() in TABLE_SUFFIXES for path in paths)
    return name if could_be_category(name) and not (has_only_tables and name == zip_name) else None
