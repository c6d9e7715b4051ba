"""Find the article among a page's boxes: the densest run of prose that follows the headline."""

import re
from itertools import accumulate

from classify.parsing.furniture import ends_article, is_furniture, is_legal_notice, is_stock_line
from classify.parsing.layout import Box, Layout, Line

_PUNCTUATED = re.compile(r"[，。！？；]|[,.!?;](?: |$|(?<=[一-鿿].))")
#: What a line without a sentence's punctuation is worth, against prose.
_FRAGMENT = 0.25
#: How much of a box's prose counts for the box around it.
_INHERITED = 0.6
_FURNITURE = 0.15


def is_link(line: Line) -> bool:
    return line.linked * 2 > len(line.text)


def is_sentence(line: Line) -> bool:
    return not is_link(line) and _PUNCTUATED.search(line.text) is not None


def _prose(line: Line) -> float:
    """Its length in Chinese characters, of which one says as much as three Latin letters."""
    size = len(line.text.encode(errors="replace")) / 3 * (1 - line.linked / len(line.text))
    return size if _PUNCTUATED.search(line.text) else size * _FRAGMENT


class BodyFinder:
    """`headline` is the number of the line that seems to be the headline, if one does."""

    def __init__(self, layout: Layout, headline: int | None) -> None:
        self.lines, self.boxes, self.headline = layout.lines, layout.boxes, headline
        self.prose = [0.0 if line.linked * 2 > len(line.text) else _prose(line) for line in self.lines]
        self._prose_before = [0.0, *accumulate(self.prose)]
        self._links_before = [0, *accumulate(line.linked for line in self.lines)]
        self._furniture: dict[Box, bool] = {}

    def find(self) -> list[int]:
        """The numbers of the article's lines."""
        core = self._densest_box()
        start, end = self._grow(core)
        if self.headline is not None and start <= self.headline < end:
            before, after = self.prose_in(start, self.headline), self.prose_in(self.headline + 1, end)
            start = self.headline + 1 if before < after else start
        return self._tidy(self._without_furniture(start, end, core))

    def prose_in(self, start: int, end: int) -> float:
        return self._prose_before[end] - self._prose_before[start]

    def links_in(self, start: int, end: int) -> int:
        return self._links_before[end] - self._links_before[start]

    def _purity(self, start: int, end: int) -> float:
        prose = self.prose_in(start, end)
        return prose / (prose + self.links_in(start, end) / 2 + 1)

    def _is_furniture(self, box: Box) -> bool:
        if box not in self._furniture:
            has_headline = self.headline is not None and box.start <= self.headline < box.end
            self._furniture[box] = not has_headline and box.parent is not None and is_furniture(box)
        return self._furniture[box]

    def _densest_box(self) -> Box:
        density: dict[Box, float] = {}
        for line, prose in zip(self.lines, self.prose, strict=True):
            if prose:
                density[line.box] = density.get(line.box, 0) + prose
        candidates = []
        for box in self.boxes:
            if (own := density.get(box)) is None:
                continue
            parent, size = box.parent, box.end - box.start
            if parent:
                whole = size == 1 or box.tag == "p" or size == parent.end - parent.start
                share = _FURNITURE if own > 30 and self._is_furniture(box) else 1 if whole else _INHERITED
                density[parent] = density.get(parent, 0) + own * share
            candidates.append((own, box))
        best, best_score = self.boxes[-1], 0.0
        for own, box in sorted(candidates, key=lambda candidate: -candidate[0])[:50]:
            if own > best_score and (score := own * self._plausibility(box)) > best_score:
                best, best_score = box, score
        return best

    def _plausibility(self, box: Box) -> float:
        """At most 1."""
        factor = self._purity(box.start, box.end)
        if box.end - box.start < 4 and any(is_legal_notice(line.text) for line in self.lines[box.start : box.end]):
            factor *= _FURNITURE
        around: Box | None = box
        while around and not self._is_furniture(around):
            around = around.parent
        if around:
            factor *= _FURNITURE
        if self.headline is None:
            return factor
        if box.end <= self.headline + 1:
            return factor * 0.2
        if box.start <= self.headline:
            return factor * (0.8 - 0.6 * self.prose_in(box.start, self.headline) / self.prose_in(box.start, box.end))
        gap = self.prose_in(self.headline + 1, box.start) + self.links_in(self.headline + 1, box.start)
        return factor * max(0.2, 1 / (1 + max(0, gap - 50) / 400))

    def _grow(self, core: Box) -> tuple[int, int]:
        """Take in the neighbours that carry the text on: sections, a lead, the part after an advertisement."""
        start, end, box = core.start, core.end, core
        first = self.headline + 1 if self.headline is not None and self.headline < core.end else 0
        for _ in range(4):
            while box.parent and (box.parent.start, box.parent.end) == (box.start, box.end):
                box = box.parent
            if box.start < first or not (parent := box.parent):
                break
            size = self.prose_in(start, end)
            before = max(parent.start, first)
            if self._continues(before, start, box, size * (0.1 if first else 0.3)):
                start = before
            if self._continues(end, parent.end, box, size * 0.4):
                end = parent.end
            box = parent
        return start, end

    def _continues(self, start: int, end: int, box: Box, enough: float) -> bool:
        if self.prose_in(start, end) < 20:
            return False
        kept = self._without_furniture(start, end, box)
        prose = 0.0
        for number in kept:
            text = self.lines[number].text
            if start >= box.end and ends_article(text):
                break
            if not is_stock_line(text) and not is_legal_notice(text):
                prose += self.prose[number]
        links = sum(self.lines[number].linked for number in kept)
        return prose > max(enough, 30, 2 * links)

    def _without_furniture(self, start: int, end: int, core: Box) -> list[int]:
        """Leave out the boxes of links and of furniture, unless one holds most of the text."""
        most = self.prose_in(core.start, core.end) / 2
        verdicts: dict[Box | None, bool] = {None: False}
        kept = []
        for number in range(start, end):
            path, box = [], self.lines[number].box
            while box not in verdicts:
                path.append(box)
                box = box.parent  # type: ignore[assignment]
            dropped = verdicts[box]
            for box in reversed(path):
                if not dropped and not (box.start <= core.start and core.end <= box.end):
                    inside = core.start <= box.start < core.end
                    if not inside or self.prose_in(box.start, box.end) <= most:
                        dropped = self._is_furniture(box) or self._is_link_list(box)
                verdicts[box] = dropped
            if not dropped:
                kept.append(number)
        return kept

    def _is_link_list(self, box: Box) -> bool:
        if box.end - box.start < 2 or box.tag in ("p", "tr", "table"):
            return False
        return self.links_in(box.start, box.end) > self.prose_in(box.start, box.end) > -1 and (
            max(self.prose[box.start : box.end]) < 60
        )

    def _tidy(self, numbers: list[int]) -> list[int]:
        total = sum(self.prose[number] for number in numbers)
        kept, seen = [], 0.0
        for number in numbers:
            line = self.lines[number]
            if seen > 0.7 * total and ends_article(line.text) and total - seen < 300:
                break
            seen += self.prose[number]
            is_list_item = is_link(line) and len(line.text) - line.linked < 15 and line.box.tag not in ("td", "th")
            if is_list_item or is_stock_line(line.text) or ends_article(line.text):
                continue
            if total - seen < 300 and seen - self.prose[number] > 30 and is_legal_notice(line.text):
                continue
            kept.append(number)
        return kept
