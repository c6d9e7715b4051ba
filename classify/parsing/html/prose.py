"""How much running text, and how many links, any stretch of a page holds."""

import re
from itertools import accumulate

from classify.parsing.html.boilerplate import ends_article, is_boilerplate
from classify.parsing.html.boxes import Box, Layout, Line

_PUNCTUATED = re.compile(r"[，。！？；]|[,.!?;](?: |$|(?<=[一-鿿].))")
# These factors and counts were set on sample pages: see the package's docstring.
#: What a line is worth, against a sentence, when it has no punctuation, is a table's cell or is the site's imprint.
_FRAGMENT = 0.2
_CELL = 0.5
_IMPRINT = 0.05
#: Reading stops after this many lines of links. Fewer saves time, and risks cutting an article short.
_LINKS_AFTER_CREDIT = 10
#: The last characters of a date, as in 05-01, [5月1日] or 3小时前.
_DATE_END = "0123456789)]日前"
#: What text is worth after "related news" or the editor's credit, once `_SHORTEST_ARTICLE` of prose has gone by.
_AFTERWORD = 0.3
_SHORTEST_ARTICLE = 60
#: A judgement: a page with less text than this may be only the frame around a file, or around a script's data.
SHORT_TEXT = 200


def is_link(line: Line) -> bool:
    """Mostly a link, or a linked headline with its writer and date."""
    length = len(line.text)
    return line.linked * 2 > length or (line.linked > 7 and line.linked * 4 > length and line.text[-1] in _DATE_END)


def is_sentence(line: Line) -> bool:
    return not is_link(line) and _PUNCTUATED.search(line.text) is not None


def _worth(line: Line) -> float:
    """Its length outside links in Chinese characters (three Latin letters count as one), less if it is no sentence."""
    if line.linked and is_link(line):
        return 0
    size = len(line.text.encode()) / 3 * (1 - line.linked / len(line.text))
    if _PUNCTUATED.search(line.text):
        return size
    return size * (_CELL if line.row else _FRAGMENT)


class Prose:
    """A layout with its lines weighed. `headline` is the number of the line that the page's title repeats."""

    def __init__(self, layout: Layout, headline: int | None, imprint: list[int]) -> None:
        self.lines = layout.lines
        self.boxes = layout.boxes
        self.headline = headline
        # The test repeats that of `is_link`, to save two calls on most lines of a portal's page.
        self.worth = [0.0 if line.linked * 2 > len(line.text) else _worth(line) for line in self.lines]
        for number in imprint:
            self.worth[number] *= _IMPRINT
        if headline is not None:
            self._discount_afterword(headline)
        self._worth_before = [0.0, *accumulate(self.worth)]
        self._links_before = [0, *accumulate([line.linked for line in self.lines])]
        self._boilerplate: dict[Box, bool] = {}

    def _discount_afterword(self, headline: int) -> None:
        seen = 0.0
        for number in range(headline + 1, len(self.lines)):
            if self.worth[number] > 20:
                seen += self.worth[number]
            elif seen > _SHORTEST_ARTICLE and ends_article(self.lines[number].text):
                self.worth[number:] = [worth * _AFTERWORD for worth in self.worth[number:]]
                return

    def amount(self, start: int, end: int) -> float:
        """The total worth of `lines[start:end]`."""
        return self._worth_before[end] - self._worth_before[start]

    def links(self, start: int, end: int) -> int:
        """The characters in links in `lines[start:end]`."""
        return self._links_before[end] - self._links_before[start]

    def purity(self, start: int, end: int) -> float:
        """From 0 for links alone to 1 for text alone."""
        amount = self.amount(start, end)
        return amount / (amount + self.links(start, end) / 2 + 1)

    def holds_headline(self, box: Box) -> bool:
        return self.headline is not None and box.start <= self.headline < box.end

    def is_boilerplate(self, box: Box) -> bool:
        """Whether its tag or name marks it as boilerplate. A box that holds the headline never is."""
        if box not in self._boilerplate:
            self._boilerplate[box] = box.parent is not None and not self.holds_headline(box) and is_boilerplate(box)
        return self._boilerplate[box]


class ArticleEnd:
    """Most of a news page follows its article, and need not be read."""

    def __init__(self) -> None:
        self._read = self._sentences = self._links = 0
        self._is_credited = False

    def is_passed(self, lines: list[Line]) -> bool:
        """Whether several sentences, then the editor's credit, then nothing but a run of links have gone by."""
        for line in lines[self._read :]:
            if "责任编辑" in line.text:
                self._is_credited = self._sentences > 2
                self._links = 0
            elif line.linked * 2 > len(line.text):
                self._links += 1
            elif "。" in line.text:
                self._sentences += line.text.count("。")
                self._links = 0
        self._read = len(lines)
        return self._is_credited and self._links >= _LINKS_AFTER_CREDIT
