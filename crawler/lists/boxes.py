"""Divides a page's links to articles into the boxes that a reader sees, each with the doubt that rests on it."""

import re
from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass

from selectolax.lexbor import LexborNode

from crawler.lists.anchors import Anchor
from crawler.lists.scope import Scope
from crawler.lists.signs import Doubt, heading_doubt, is_advertisement, markup_doubt

_FILLER = re.compile(r"(查看)?更多|more|^[\W\d_]+|[\W_]+$", re.I)
_MAX_HEADING = 16
_MAX_NESTING = 200
#: A list longer than this with no pager is a dump for search engines, not what an editor shows to readers.
_LONGEST_PAGE = 100


@dataclass(eq=False, slots=True)
class Box:
    urls: list[str]
    doubt: Doubt


class Divider:
    def __init__(self, articles: list[Anchor], landmark: LexborNode | None, scope: Scope) -> None:
        """`landmark` is known to be in the main column, as the link to the list's next page is."""
        self._scope = scope
        self._urls_under: dict[int, dict[str, None]] = defaultdict(dict)
        for anchor in articles:
            for node in _lineage(anchor.node):
                if anchor.url in (urls := self._urls_under[node.mem_id]):
                    break
                urls[anchor.url] = None
        self._total = len({anchor.url for anchor in articles})
        self._main = {node.mem_id for node in _lineage(landmark)}

    def divide(self, node: LexborNode, doubt: Doubt = Doubt.NONE, depth: int = 0) -> Iterator[Box]:
        """A child that holds one article is an item of this node's box. One that holds more is divided in turn."""
        parts = [(child, list(self._urls_under[child.mem_id]), heading) for child, heading in self._children(node)]
        doubts = [self._doubt(child, len(urls), heading) for child, urls, heading in parts]
        largest = max(
            (len(urls) for (_, urls, _), own in zip(parts, doubts, strict=True) if own <= Doubt.SLIGHT), default=0
        )
        has_main = any(child.mem_id in self._main for child, _, _ in parts)
        items: dict[Doubt, list[str]] = defaultdict(list)
        for (child, urls, _), own in zip(parts, doubts, strict=True):
            if len(urls) == 1 or depth == _MAX_NESTING:
                items[max(doubt, own)] += urls
            else:
                is_main = own == Doubt.SLIGHT and len(urls) == largest and not has_main
                yield from self.divide(child, doubt if is_main else max(doubt, own), depth + 1)
        yield from (Box(urls, own) for own, urls in items.items())

    def _doubt(self, node: LexborNode, size: int, heading: Doubt) -> Doubt:
        if node.mem_id in self._main:
            return Doubt.NONE
        if size > 1:
            return max(heading, markup_doubt(node, holds_everything=size == self._total))
        if is_advertisement(node):
            return Doubt.CERTAIN
        # An item may be called "hot" or "right" for its looks. A box with one link in it is called by its heading.
        inner = (
            next(filter(None, (found for _, found in self._children(node))), Doubt.NONE)
            if node.css_first("ul, ol")
            else Doubt.NONE
        )
        named = markup_doubt(node, holds_everything=False)
        return max(heading, inner, named if named > Doubt.SLIGHT else Doubt.NONE)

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
        labels = [label for line in text.split("\n") if (label := _FILLER.sub("", line))]
        if not labels or len(labels) > 5 or len(labels[0]) > _MAX_HEADING:
            return None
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
        if box.doubt:
            return inside if box.doubt < Doubt.CERTAIN and scope.is_exact and 2 * len(inside) >= len(box.urls) else []
        # An editor may list another channel's article among the channel's own, and that is a claim to it.
        if (
            box is longest
            and (paged or len(box.urls) <= _LONGEST_PAGE)
            and (inside or len(plain) == 1 or not scope.is_exact)
        ):
            return box.urls
        return (
            box.urls if 3 * len(inside) >= 2 * len(box.urls) or not any(map(scope.is_elsewhere, box.urls)) else inside
        )

    found = [urls for box in boxes if (urls := own(box))]
    # A script may be what shows the list, and a channel may be nothing but picks.
    return found or [
        box.urls
        for box in boxes
        if box.doubt < Doubt.CERTAIN and len(box.urls) >= 5 and not any(map(scope.is_elsewhere, box.urls))
    ]
