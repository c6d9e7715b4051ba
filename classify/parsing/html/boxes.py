"""A page as a reader sees it: lines of text, and the nested boxes that hold them."""

import re
from dataclasses import dataclass, field
from functools import lru_cache

from selectolax.lexbor import LexborNode

from classify.parsing.html.elements import hides_block

_CELLS = ("td", "th")
_WORD_BREAK = re.compile(r"(?<=[a-z])(?=[A-Z])|[\W\d_]+")


@dataclass(slots=True, eq=False)
class Box:
    """A block element, which holds `lines[start:end]`."""

    node: LexborNode
    tag: str
    parent: Box | None
    start: int
    end: int = 0
    _names: str | None = None

    @property
    def names(self) -> str:
        """The words of its class and id, with "display:none" if it is not shown."""
        if self._names is None:
            attributes = self.node.attributes
            written = f"{attributes.get('class') or ''} {attributes.get('id') or ''}" if attributes else ""
            self._names = _words(written[:200]) + (" display:none" if attributes and hides_block(attributes) else "")
        return self._names


@dataclass(slots=True, eq=False)
class Line:
    text: str
    #: How many of its characters are in links.
    linked: int
    box: Box

    @property
    def row(self) -> Box | None:
        """Its table row, if it is in a small cell, as data is and a page's column is not."""
        cell = self.box
        if cell.tag not in _CELLS and cell.parent:
            cell = cell.parent  # word processors put a paragraph in each cell
        return cell.parent if cell.tag in _CELLS and cell.end - cell.start <= 4 else None


@dataclass(slots=True)
class Layout:
    lines: list[Line] = field(default_factory=list)
    #: The boxes that hold any text, each after those inside it.
    boxes: list[Box] = field(default_factory=list)
    #: The line number, tag and text of each emphasis that ends in the line where it starts.
    emphasis: list[tuple[int, str, str]] = field(default_factory=list)
    #: The <meta> and <title> elements that broken markup has left in the body.
    head: list[LexborNode] = field(default_factory=list)
    #: The numbers of the lines inside the elements that the caller chose.
    selected: list[int] = field(default_factory=list)


@lru_cache(maxsize=8192)
def _words(names: str) -> str:
    return _WORD_BREAK.sub(" ", names).lower().strip()
