"""Divides a page's links to articles into the boxes that a reader sees, each with the doubt that rests on it."""

import re
from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import islice

from selectolax.lexbor import LexborNode

from crawler.lists.anchors import Anchor
from crawler.lists.scope import Scope
from crawler.lists.signs import Doubt, heading_doubt, is_advertisement, markup_doubt

_FILLER = re.compile(r"(查看)?更多|more|^[\W\d_]+|[\W_]+$", re.I)
_MAX_HEADING = 16
_MAX_NESTING = 300
_LONGEST_BOX = 40
#: A list longer than this with no pager is a dump for search engines, not what an editor shows to readers.
_LONGEST_PAGE = 100


@dataclass(eq=False, slots=True)
class Box:
    urls: list[str]
    doubt: Doubt


class Divider:
    def __init__(self, articles: list[Anchor], scope: Scope, pager: Anchor | None, title: LexborNode | None) -> None:
        """The pager or, without one, the page's title shows which column is the main one."""
        self._paged = pager is not None
        self._scope = scope
        self._urls_under: dict[int, dict[str, None]] = defaultdict(dict)
        for anchor in articles:
            if len(lineage := list(islice(_lineage(anchor.node), _MAX_NESTING))) < _MAX_NESTING:
                for node in lineage:
                    self._urls_under[node.mem_id][anchor.url] = None
        self._total = len({anchor.url for anchor in articles})
        self._main = {node.mem_id for node in _lineage(pager.node if pager else title)}

    def divide(self, node: LexborNode, doubt: Doubt = Doubt.NONE) -> Iterator[Box]:
        """A child that holds one article is an item of this node's box. One that holds more is divided in turn."""
        children = list(self._children(node))
        if len(children) == 1 and self._paged and node.mem_id in self._main:
            self._main.add(children[0][0].mem_id)  # the list that the pager turns, whatever its heading
        parts = [(child, self._urls_under[child.mem_id], self._doubt(child, heading)) for child, heading in children]
        largest = max((len(urls) for _, urls, own in parts if own <= Doubt.SLIGHT), default=0)
        has_main = any(child.mem_id in self._main for child, _ in children)
        items: dict[Doubt, list[str]] = defaultdict(list)
        for child, urls, own in parts:
            if len(urls) == 1:
                items[max(doubt, own)] += urls
            else:
                is_main = own == Doubt.SLIGHT and len(urls) == largest and not has_main
                yield from self.divide(child, doubt if is_main else max(doubt, own))
        yield from (Box(urls, own) for own, urls in items.items())

    def _doubt(self, node: LexborNode, heading: Doubt) -> Doubt:
        size = len(self._urls_under[node.mem_id])
        if node.mem_id in self._main:
            return Doubt.NONE
        named = markup_doubt(node, holds_everything=size == self._total)
        if size > max(_LONGEST_BOX, self._total / 2):  # what stands above most of the page is not its heading
            return named
        if size > 1:
            return max(heading, named)
        if is_advertisement(node):
            return Doubt.CERTAIN
        if node.css_first("ul, ol"):  # not an item, but a box with one link in it
            heading = max(heading, *(inner for _, inner in self._children(node)), Doubt.NONE)
        # An item may be called "hot" or "right" for its looks.
        return max(heading, named if named > Doubt.SOME else Doubt.NONE)

    def _children(self, node: LexborNode) -> Iterator[tuple[LexborNode, Doubt]]:
        """Those that hold articles, each with its heading's doubt. A heading covers the like elements after it."""
        heading, covered = Doubt.NONE, None
        for child in node.iter(include_text=True):
            if urls := self._urls_under.get(child.mem_id):
                kind = child.tag, len(urls) > 1 and child.tag == "div" and (child.attrs.get("class") or "").split()[:1]
                if covered not in (None, kind):
                    heading = Doubt.NONE
                covered = kind
                yield child, heading
            elif (found := self._read_heading(child)) is not None:
                heading, covered = found, None

    def _read_heading(self, node: LexborNode) -> Doubt | None:
        """None if the node is no heading."""
        if node.tag in ("script", "style", "-comment") or len(text := node.text(separator="\n")) > 1000:
            return None
        labels = [label for line in text.split("\n") if (label := _FILLER.sub("", line.strip()[:50]))]
        if not labels or len(labels) > 5 or len(labels[0]) > _MAX_HEADING:
            return None
        if node.is_element_node and is_advertisement(node) and node.css_first("img, iframe, ins, script"):
            return None  # a banner with its label
        label = labels[0]  # of several tabs, the first is the one that is shown
        if self._scope.is_own_name(label):
            return Doubt.NONE
        foreign = len(labels) == 1 and self._scope.is_other_channel(label)
        return max(heading_doubt(label), Doubt.STRONG if foreign else Doubt.NONE)


def _lineage(node: LexborNode | None) -> Iterator[LexborNode]:
    while node is not None:
        yield node
        node = node.parent


def own_links(boxes: list[Box], scope: Scope, paged: bool) -> list[list[str]]:
    """The addresses of the channel's own articles, box by box."""
    plain = [box for box in boxes if not box.doubt]
    longest = max(plain, key=lambda box: len(box.urls), default=None)

    def own(box: Box) -> list[str]:
        inside = [url for url in box.urls if scope.contains(url)]
        share = len(inside) / len(box.urls)
        if box.doubt:
            return inside if box.doubt < Doubt.CERTAIN and scope.is_exact and share >= 1 / 2 else []
        # An editor may list another channel's article among the channel's own, and that is a claim to it.
        is_edited = box is longest and (paged or len(box.urls) <= _LONGEST_PAGE)
        if share >= 2 / 3 or (is_edited and (inside or len(plain) == 1 or not scope.is_exact)):
            return box.urls
        return inside if any(map(scope.is_elsewhere, box.urls)) else box.urls

    possible = (box.urls for box in boxes if box.doubt <= Doubt.SOME and not any(map(scope.is_elsewhere, box.urls)))
    return [urls for box in boxes if (urls := own(box))] or list(possible)
