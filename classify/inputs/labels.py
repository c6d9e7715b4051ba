"""The labels in a table's cells."""

import ast
import re
from collections.abc import Mapping
from typing import NamedTuple

import orjson

from classify.errors import InputError

_SEPARATOR = re.compile("[;；]")
#: What people type for a page that belongs in no category, as the site words it in each language.
_NONE_OF_THESE = {"none of these", "都不是", "以上都不是"}
#: Keeps a hostile cell from the Python parser. It allows some hundred labels.
_MAX_LIST_LENGTH = 10_000


class RowLabels(NamedTuple):
    names: list[str]
    off_topic: bool


def clean_name(cell: str) -> str:
    """Programs that hold a column of numbers with gaps write 1 as 1.0."""
    if cell.endswith(".0") and cell[:-2].isdigit():
        return cell[:-2]
    return " ".join(cell.split())


def cell_labels(cell: str) -> list[str]:
    """One label, several with semicolons between them, or a list as JSON or Python writes it. Each comes once."""
    if not cell:
        return []
    items = _list_items(cell)
    if items is None:
        items = _SEPARATOR.split(cell)
    names = [clean_name(item.strip()) for item in items]
    return list(dict.fromkeys(filter(None, names)))


def _list_items(cell: str) -> list[str] | None:
    """None for a cell that is no list, such as "[转载]"."""
    if not (cell.startswith("[") and cell.endswith("]")):
        return None
    if len(cell) > _MAX_LIST_LENGTH:
        raise InputError("its list of labels is longer than {limit} characters", limit=_MAX_LIST_LENGTH)
    try:
        items = ast.literal_eval(cell)
    except ValueError, TypeError, SyntaxError, RecursionError, MemoryError:
        return None
    if not isinstance(items, list) or not all(isinstance(item, str | int | float) for item in items):
        raise InputError("its list of labels holds something other than names")
    return [str(item) for item in items]


def row_labels(values: Mapping[str, str]) -> RowLabels:
    """From the `label`, `labels` and `category_from` cells. An export's guesses are no labels."""
    origin = values.get("category_from", "").lower()
    if origin == "model":
        return RowLabels([], off_topic=False)
    listed = cell_labels(values.get("labels", ""))
    whole = clean_name(values.get("label", ""))
    first = [whole] if whole in listed else cell_labels(values.get("label", ""))  # a name may hold a semicolon
    # An export gives the first label in a column of its own too. Where that has been edited, it wins.
    names = list(dict.fromkeys(first + listed)) if set(first) <= set(listed) else first
    if len(names) == 1 and names[0].lower() in _NONE_OF_THESE:
        return RowLabels([], off_topic=True)
    guesses = _guesses(values.get("exported_as", ""))
    return RowLabels([name for name in names if name not in guesses], off_topic=not names and origin == "person")


def _guesses(exported_as: str) -> set[str]:
    """The model's categories, which a page keeps beside one that a person added."""
    if '"model"' not in exported_as:
        return set()
    try:
        return {name for name, origin in orjson.loads(exported_as)["from"].items() if origin == "model"}
    except ValueError, KeyError, TypeError, AttributeError:
        raise InputError("its exported_as cell has been changed; export the page again") from None


class LabelSpellings:
    """Labels that differ only in case, width, traditional form or spaces are one, spelled as it first was."""

    def __init__(self) -> None:
        self._usual: dict[str, str] = {}
        self._by_key: dict[str, str] = {}

    def is_new(self, label: str) -> bool:
        return label not in self._usual

    def usual(self, label: str) -> str:
        if label not in self._usual:
            self._usual[label] = self._by_key.setdefault(label_key(label), label)
        return self._usual[label]


def label_key(label: str) -> str:
    """Equal for two spellings of one label."""
    squeezed = "".join(label.split())
    if squeezed.isascii():
        return squeezed.lower()
    from classify.text.folding import fold

    return fold(squeezed)
