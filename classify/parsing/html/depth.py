"""Refuse HTML that would cost the parser quadratic time or memory, before it is parsed.

An HTML parser searches its open elements at each tag, compares each attribute with those before it, and copies every
unclosed <b> or <font> into each later block. This estimates that work from the tags alone.
"""

import re
from collections import Counter

from classify.errors import LimitError
from classify.limits import MAX_HTML_DEPTH, MAX_TAGS, check_tags, too_deep


def _names(names: str) -> frozenset[str]:
    return frozenset(names.split())


_FORMATTING = _names("b big code em font i nobr s small strike strong tt u")
_VOID = _names("area base br col embed hr img input link meta param source track wbr")
_SINGLE = _names("html head body")
#: Elements that the next start tag of the same name closes.
_OPTIONAL_END = _names("a dd dt li option p tbody td th tr")
_TABLE_PARTS = _names("table tbody td th tr")
_BLOCKS = _names("article blockquote center dd div dl dt form h1 h2 h3 h4 li ol p section ul")
#: The search for an element to close stops at these. They simplify the HTML standard's "has an element in scope".
_TABLE_SCOPE = _names("table template")
_BLOCK_SCOPE = _TABLE_SCOPE | _names("applet caption marquee object svg td th")
_INLINE_SCOPE = _BLOCK_SCOPE | _BLOCKS
_ITEM_SCOPE = _INLINE_SCOPE - {"div", "p"}

#: Those that can pile up: the parser keeps only three copies without attributes, and none that closes at once.
#: The look at the first two characters only saves time.
_DISTINCT_FORMATTING = re.compile(
    rb"<(?=[bcefinstuBCEFINSTU][\s/imotIMOT])((?i:%b))[\s/](?![^<>]*+>[^<]*+</\1>)"
    % "|".join(sorted(_FORMATTING)).encode()
)
_TAG = re.compile(
    r"<(?:!--.*?(?:-->|\Z)|(script|style|textarea)\b.*?(?:</\1|\Z)|(/?)([a-z][^\s/<>]*+)([^<>]*+))", re.I | re.S
)
_START_TAG = re.compile(rb"<[a-zA-Z][\w\x80-\xff-]{0,120}[\s/]")
#: Judgements: ordinary pages stay below these two, and so skip the slower estimate.
_HARMLESS_TAGS = 10_000
_HARMLESS_TAG_LENGTH = 16_000
#: The limits that docs/inputs.md states. They trade the worst page's parsing time against refusing a real one.
_MOST_COPIES = 2 * MAX_TAGS
_MOST_STEPS = 200_000_000
#: How far back an end tag looks for its start tag, so that the estimate itself takes linear time.
_FURTHEST_START_TAG = 40


def check_nesting(markup: bytes) -> None:
    """Raises `LimitError` for markup past the limits. It is in UTF-8."""
    tags = len(markup) - len(markup.replace(b"<", b"", MAX_TAGS + 1))  # four times as quick as `count`
    check_tags(tags)
    if tags < _HARMLESS_TAGS and not _may_need_many_copies(markup, tags) and not _may_have_long_tag(markup):
        return
    parser = _ParserModel()
    for _, closing, name, attributes in _TAG.findall(markup.decode(errors="replace")):
        if closing:
            parser.end_tag(name.lower())
        elif name:
            parser.start_tag(name.lower(), attributes)
        parser.steps += len(parser.open)
        if len(parser.open) > MAX_HTML_DEPTH:
            raise too_deep(MAX_HTML_DEPTH)
        if parser.copies > _MOST_COPIES or parser.steps > _MOST_STEPS:
            raise LimitError("it has too many nested or unclosed elements, or too many attributes")


def _may_need_many_copies(markup: bytes, tags: int) -> bool:
    if tags * tags / 4 < _MOST_COPIES:  # the worst case: half are formatting, copied into each of the other half
        return False
    return tags * len(_DISTINCT_FORMATTING.findall(markup)) >= _MOST_COPIES


def _may_have_long_tag(markup: bytes) -> bool:
    """A long stretch without ">" is nearly always a script or a style sheet, which no start tag leads into."""
    end = 0
    for start in range(0, len(markup), _HARMLESS_TAG_LENGTH):
        if start < end:
            continue
        end = markup.find(b">", start)
        if end < 0:
            end = len(markup)
        if end - start < _HARMLESS_TAG_LENGTH:
            continue
        if _START_TAG.search(markup, markup.rfind(b">", 0, start) + 1, end):
            return True
    return False


class _ParserModel:
    """Follows a parser's stack of open elements, and counts its `steps` and its `copies` of formatting elements."""

    def __init__(self) -> None:
        self.open: list[str] = []
        self.steps = self.copies = 0
        self._body_attributes = self._svg_at = 0
        self._unclosed: dict[str, list[str]] = {name: [] for name in _FORMATTING}
        self._distinct_unclosed: Counter[str] = Counter()

    def start_tag(self, name: str, attributes: str) -> None:
        if name in _SINGLE:  # a repeated one adds its attributes to the first
            count = len(attributes.split())
            self._body_attributes += count
            self.steps += count * self._body_attributes
            return
        if len(attributes) > 1000:
            self.steps += len(re.sub(r""""[^"]*"|'[^']*'""", "", attributes).split()) ** 2
        if name in _FORMATTING:
            self._unclosed[name].append(name + attributes)
            self._distinct_unclosed[name + attributes] += 1
        else:
            self.copies += len(self._distinct_unclosed)
        if name == "svg" and self.open[self._svg_at : self._svg_at + 1] != ["svg"]:
            self._svg_at = len(self.open)
        is_drawing = name == "svg" or self.open[self._svg_at : self._svg_at + 1] == ["svg"]
        if name in _OPTIONAL_END and not is_drawing:
            if name in _TABLE_PARTS:
                self._close(name, _TABLE_SCOPE)
            elif name == "a":
                self._close(name, _INLINE_SCOPE)
            else:
                self._close(name, _ITEM_SCOPE)
        if name not in _VOID and not (is_drawing and attributes.endswith("/")):
            self.open.append(name)

    def end_tag(self, name: str) -> None:
        if self._unclosed.get(name):
            tag = self._unclosed[name].pop()
            self._distinct_unclosed[tag] -= 1
            if not self._distinct_unclosed[tag]:
                del self._distinct_unclosed[tag]
        if name in _TABLE_PARTS:
            self._close(name, _TABLE_SCOPE)
        elif name in _BLOCKS:
            self._close(name, _BLOCK_SCOPE)
        else:
            self._close(name, _INLINE_SCOPE)

    def _close(self, name: str, scope: frozenset[str]) -> None:
        for depth, element in enumerate(self.open[:-_FURTHEST_START_TAG:-1], 1):
            if element == name:
                del self.open[-depth:]
            if element == name or element in scope:
                return
