"""Tells a channel's own list from navigation, rankings, side bars and boxes that promote other channels.

Three kinds of evidence are used: what the markup calls a box, the heading above it, and where its links lead.
"""

import re
from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass
from enum import IntEnum

from selectolax.lexbor import LexborNode

from crawler.lists.anchors import Anchor
from crawler.lists.scope import Scope


class Doubt(IntEnum):
    NONE = 0
    #: The name is also used for a channel's own picks, or for its main column.
    SOME = 1
    CERTAIN = 2


_TAGS = {"nav": Doubt.CERTAIN, "footer": Doubt.CERTAIN, "aside": Doubt.CERTAIN, "header": Doubt.SOME}
_NAMES = {
    Doubt.CERTAIN: re.compile(
        r"(?<!with )(?<!has )(?<!no )\b(\w*nav(bar|igation)?|menu|foot(er)?|copyright|a?side(bar|r|box)?|rank\w*|paihang\w*"
        r"|phb?|most ?(read|view|pop)\w*|popular|trending|top ?10|ads?|adv(ert\w*)?|guanggao|promo\w*|sponsor\w*)\b"
    ),
    Doubt.SOME: re.compile(
        r"\b(hot\w*|rec(om\w*)?|tuijian|tj|relat\w+|guess|right\w*|left\w*|fr|r|head(er)?|top ?bar)\b"
    ),
}
_HEADINGS = {
    Doubt.CERTAIN: re.compile(
        r"排行|[热熱日周週月点击擊读讀论論气氣]榜|榜[单單]$|[热熱][门門文搜帖读讀评評]|最[多热熱受]|人[气氣]|猜你|都在[看读]|[你您](可能|还|也)"
        r"|其[他它]|全站|[广廣]告|推[广廣]|[赞贊]助|友情|合作|top\s*\d|most\s|popular|trending|sponsor",
        re.I,
    ),
    Doubt.SOME: re.compile(
        r"推[荐薦]|[热熱][点點]|精[选選彩]|相[关關]|延伸|[频頻]道|[图圖][片文]|recommend|related", re.I
    ),
}
_ADVERTISEMENT = re.compile(r"\W*([广廣]告|推[广廣]|[赞贊]助)\W*")
_WORD_BREAK = re.compile(r"[^A-Za-z0-9]+|(?<=[a-z])(?=[A-Z0-9])")
_MORE = re.compile(r"(查看)?更多|more|[\W\d_]", re.I)
MAX_NESTING = 200


@dataclass(slots=True)
class Box:
    """Links to articles that stand together."""

    anchors: list[Anchor]
    doubt: Doubt


class Regions:
    def __init__(self, articles: list[Anchor], others: list[Anchor], landmarks: list[LexborNode], scope: Scope) -> None:
        """`landmarks` are nodes known to be in the main column, such as the link to the list's next page."""
        self._scope = scope
        self._anchors = {anchor.node.mem_id: anchor for anchor in articles}
        self._urls_under: dict[int, set[str]] = defaultdict(set)
        for anchor in articles:
            for node in _lineage(anchor.node):
                self._urls_under[node.mem_id].add(anchor.url)
        self._main = {node.mem_id for landmark in landmarks for node in _lineage(landmark)}
        own_names = {anchor.text for anchor in others if scope.covers_section(anchor.url)}
        self._other_channels = {anchor.text for anchor in others if 2 <= len(anchor.text) <= 6} - own_names

    def boxes(self, body: LexborNode) -> list[Box]:
        boxes: list[Box] = []
        self._divide(body, Doubt.NONE, boxes, 0)
        return boxes

    def _divide(self, node: LexborNode, doubt: Doubt, boxes: list[Box], depth: int) -> None:
        """A child that holds one article is an item of this node's box; one that holds more is divided in turn."""
        parts = list(self._parts(node))
        named = [max(self._name_doubt(child), heading) for child, heading in parts]
        sizes = [len(self._urls_under[child.mem_id]) for child, _ in parts]
        largest = max((size for size, name in zip(sizes, named, strict=True) if name < Doubt.CERTAIN), default=0)
        holds_landmark = any(child.mem_id in self._main for child, _ in parts)
        items: dict[Doubt, list[Anchor]] = defaultdict(list)
        for (child, heading), name, size in zip(parts, named, sizes, strict=True):
            if child.mem_id in self._main or (name == Doubt.SOME and size == largest and not holds_landmark):
                name = Doubt.NONE
            if size > 1 and depth < MAX_NESTING:
                self._divide(child, max(doubt, name), boxes, depth + 1)
            else:
                name = Doubt.CERTAIN if _is_advertisement(child) else name if name == Doubt.CERTAIN else heading
                items[max(doubt, name)] += self._anchors_under(child)
        boxes += [Box(anchors, doubt) for doubt, anchors in items.items()]

    def _parts(self, node: LexborNode) -> Iterator[tuple[LexborNode, Doubt]]:
        """The children that hold articles, each with the doubt that its heading casts."""
        heading, headed = Doubt.NONE, None
        for child in node.iter(include_text=True):
            if child.mem_id in self._urls_under:
                # A heading covers the run of like elements after it.
                if headed not in (None, child.tag):
                    heading = Doubt.NONE
                headed = child.tag
                yield child, heading
            elif (found := self._heading_doubt(child)) is not None:
                heading, headed = found, None

    def _heading_doubt(self, node: LexborNode) -> Doubt | None:
        """None if the node is no heading."""
        if node.tag in ("script", "style", "-comment") or len(text := node.text(separator="\n")) > 400:
            return None
        labels = [label for line in text.split("\n") if (label := _MORE.sub("", line))]
        if not labels or len(labels) > 5 or len(labels[0]) > 16:
            return None
        label = labels[0]  # of several tabs, the first is the one that is shown
        if self._scope.is_own_name(label):
            return Doubt.NONE
        if _HEADINGS[Doubt.CERTAIN].search(text.strip().partition("\n")[0]):
            return Doubt.CERTAIN
        bare = re.sub(r"([频頻]道|新[闻聞]|[资資][讯訊]|要[闻聞]|精[选選]|推[荐薦])$", "", label)
        if len(labels) == 1 and {label, bare} & self._other_channels:
            return Doubt.SOME
        return Doubt.SOME if _HEADINGS[Doubt.SOME].search(label) else Doubt.NONE

    def _name_doubt(self, node: LexborNode) -> Doubt:
        attributes = node.attributes
        if attributes.get("role") in ("navigation", "complementary", "contentinfo"):
            return Doubt.CERTAIN
        words = _WORD_BREAK.sub(" ", f"{attributes.get('id') or ''} {attributes.get('class') or ''}").lower()
        by_name = next((doubt for doubt, pattern in _NAMES.items() if pattern.search(words)), Doubt.NONE)
        return max(by_name, _TAGS.get(node.tag or "", Doubt.NONE))

    def _anchors_under(self, node: LexborNode) -> list[Anchor]:
        return [anchor for inner in node.traverse() if (anchor := self._anchors.get(inner.mem_id))]


def _lineage(node: LexborNode | None) -> Iterator[LexborNode]:
    while node is not None:
        yield node
        node = node.parent


def _is_advertisement(item: LexborNode) -> bool:
    return any(map(_ADVERTISEMENT.fullmatch, item.text(separator="\n").split("\n")))
