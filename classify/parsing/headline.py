"""The headline: the line that the page's title repeats, or else the heading just above the text."""

import re

from classify.parsing.furniture import is_stock_line, names_of
from classify.parsing.layout import Layout, Line
from classify.parsing.metadata import Metadata

HEADINGS = {"h1": 3.0, "h2": 2.0, "h3": 1.5, "h4": 1.0, "h5": 0.5, "h6": 0.5}

_LONGEST = 150
_NOT_LETTERS = re.compile(r"[\W_丨]+")
_SEPARATOR = re.compile(r"\s*(?:_+|\||--+|[<>»]+|\s[-–—·｜]+\s|(?<![\dA-Za-z])-|-(?![\dA-Za-z]))\s*")
_TITLE_NAME = re.compile(r"tit|headline|biaoti|\bbt\b|\bh\b")
_SITE_NAME = re.compile(
    r".{0,18}(?:[网網报報]|[网網]站|[频頻]道|[门門][户戶]|首[页頁]|在[线線]|政府|大[学學]|[学學]院|博客|[论論][坛壇]|新[闻聞]|中心|\.com|\.cn)\W?"
)
_LINES_ABOVE = 25


def letters(text: str) -> str:
    return _NOT_LETTERS.sub("", text)


def titled_line(layout: Layout, metadata: Metadata) -> int | None:
    """The number of the line that best repeats the page's title."""
    titles = [title for title in map(letters, (metadata.title, metadata.headline)) if title]
    alphabet = f"{metadata.title}{metadata.headline}"
    best, best_score = None, 0.0
    for number, line in enumerate(layout.lines):
        text = line.text
        if not 2 <= len(text) <= _LONGEST:
            continue
        middle = len(text) // 2
        if text[middle] not in alphabet or (text[middle - 1] not in alphabet and text[1] not in alphabet):
            continue
        own = letters(text)
        score = max((_overlap(own, title) for title in titles), default=0)
        if not score or text in (metadata.site, metadata.channel) or _SITE_NAME.fullmatch(text):
            continue
        heading = _heading_weight(line)
        if len(own) < 6 and not heading:
            continue
        score *= (1 + heading / 2) * (0.4 if line.linked else 1)
        if score > best_score:
            best, best_score = number, score
    return best if best_score >= 5 else None


def _overlap(line: str, title: str) -> float:
    if line in title:
        return len(line) * (1.5 if title.startswith(line) else 1)
    if len(line) > 8 and len(line) < 2 * len(title):
        # Titles get shortened, and headlines get a label or a second clause.
        shared = sum(line[at : at + 3] in title for at in range(len(line) - 2))
        if shared > 0.6 * len(line):
            return shared * shared / len(line)
    return 0


def _heading_weight(line: Line) -> float:
    box = line.box
    if box.end - box.start > 3:
        return 0
    if box.tag not in HEADINGS and box.parent and box.parent.end - box.parent.start == 1 and box.parent.tag in HEADINGS:
        box = box.parent
    return HEADINGS.get(box.tag, 0) + bool(_TITLE_NAME.search(names_of(box)))


def heading_above(layout: Layout, body_start: int, metadata: Metadata) -> int | None:
    """The number of the line that looks most like a headline, at the top of the text or just above it."""
    emphasised = {number for number, _ in layout.emphasis}
    best, best_score, distance = None, 0.9, 0.0
    for number in reversed(range(max(0, body_start - _LINES_ABOVE), min(body_start + 2, len(layout.lines)))):
        line = layout.lines[number]
        text = line.text
        if 4 <= len(text) <= _LONGEST and not text.endswith(("。", "：", ":")) and not _is_label(text, metadata):
            weight = _heading_weight(line) or (number in emphasised or _looks_large(line))
            score = weight * (0.5 if line.linked else 1) + min(len(text), 16) / 20 - distance
            if weight and (score := score - (number > body_start)) > best_score:
                best, best_score = number, score
        distance += 0.15 if line.linked else 0.03
    return best


def _is_label(text: str, metadata: Metadata) -> bool:
    return (
        text in (metadata.site, metadata.channel)
        or is_stock_line(text)
        or bool(re.search(r"[>»].*[>»]|位置\W|^\W*\d{4}\W\d", text))
        or (len(text) < 12 and bool(_SITE_NAME.fullmatch(text)))
    )


def _looks_large(line: Line) -> bool:
    """Old pages mark a headline with a font, not with a heading."""
    if line.box.end - line.box.start > 2:
        return False
    markup = (line.box.node.html or "")[:400]
    return bool(re.search(r'font-size: ?(?:1[89]|[23]\d)|size="\+?[4-7]|bold|class="[^"]*(?:tit|big)', markup, re.I))


def title_without_site(metadata: Metadata) -> str:
    """The part of the page's title that names the page, where the page itself shows no headline."""
    for title in (metadata.headline, metadata.title):
        parts = [part for part in _SEPARATOR.split(title) if part]
        if named := [part for part in parts if part != metadata.site and not _SITE_NAME.fullmatch(part)]:
            return named[0] if len(named[0]) > 7 else max(named, key=len)
    return ""
