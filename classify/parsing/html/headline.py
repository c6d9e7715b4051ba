"""The headline: the line that the page's title repeats, or else the heading just above the text."""

import re

from classify.parsing.html.boilerplate import is_boilerplate, is_byline, is_credit_or_toolbar, is_dateline
from classify.parsing.html.boxes import Layout, Line
from classify.parsing.html.headings import HEADINGS, LONGEST_HEADLINE, heading_weight, looks_large
from classify.parsing.html.metadata import Metadata
from classify.parsing.html.titles import letters_of, names_site

_SUBTITLE_NAME = re.compile(r"sub ?(?:tit|head)|fubiaoti|\bfbt\b|\bdeck\b")
_LABEL = re.compile(r"(?:[。：:]|更多)$|[>»].*[>»]|位置\W|[来來]源\W|作者\W|^(?:一、|http|www\.)")
#: Set on sample pages, like the scores and lengths below.
_LINES_ABOVE = 25


def find_headline(layout: Layout, metadata: Metadata, titled: int | None, body: list[int]) -> range:
    """The numbers of its lines: the titled one, unless that is a banner and a heading stands closer to the text."""
    headline = titled
    if body:
        top = next((number for number in body[:6] if layout.lines[number].text.endswith("。")), body[0])
        if titled is None:
            headline = _heading_above(layout, metadata, 0, top)
        elif len(layout.lines[titled].text) <= 20:
            nearer = _heading_above(layout, metadata, titled + 1, body[0])
            if (
                nearer is not None
                and nearer < body[0]
                and _is_banner(layout.lines[titled:nearer], layout.lines[nearer])
            ):
                headline = nearer
    return range(0) if headline is None else _whole_headline(layout, metadata, headline)


def _is_banner(above: list[Line], heading: Line) -> bool:
    """Whether the first of these lines is a site's or a column's name, with a menu between it and the heading."""
    return (
        any(line.linked for line in above)
        and len(heading.text) > len(above[0].text)
        and heading_weight(heading) >= min(heading_weight(above[0]), 2)
    )


def _heading_above(layout: Layout, metadata: Metadata, first: int, top: int) -> int | None:
    """The line that looks most like a headline, at the top of the text or just above it."""
    lines = layout.lines
    emphasised = {number: len(text) for number, _, text in layout.emphasis}
    best = None
    best_score = 0.9
    distance = 0.0
    lines_to_dateline = _LINES_ABOVE
    for number in reversed(range(max(first, top - _LINES_ABOVE), min(top + 1, len(lines)))):
        line = lines[number]
        text = line.text
        distance += 0.1 if line.linked else 0.03
        lines_to_dateline += 1
        if is_dateline(text):
            lines_to_dateline = 0
            continue
        if not 2 <= len(text) <= LONGEST_HEADLINE or _is_label(text, metadata) or is_boilerplate(line.box):
            continue
        weight = heading_weight(line)
        if not weight and (2 * emphasised.get(number, 0) > len(text) or looks_large(line)):
            weight = 1.0
        if not line.linked and len(text) > 7 and number < top:
            if lines_to_dateline <= 2:
                weight += 1.5
            elif number > top - 5:
                weight += 0.4
        if line.linked:
            weight *= 0.5
        score = weight + min(len(text), 16) / 20 - distance
        if weight and score > best_score:
            best = number
            best_score = score
    return best


def _is_label(text: str, metadata: Metadata) -> bool:
    return bool(_LABEL.search(text)) or names_site(text, metadata) or is_credit_or_toolbar(text) or is_byline(text)


def _whole_headline(layout: Layout, metadata: Metadata, headline: int) -> range:
    """A long headline may be broken over the lines of its box."""
    box = layout.lines[headline].box
    if box.end - box.start > 3 or any(line.box is not box for line in layout.lines[box.start : box.end]):
        return range(headline, headline + 1)
    whole = letters_of("".join(line.text for line in layout.lines[box.start : box.end]))
    is_one = whole in letters_of(metadata.title + metadata.headline) or (
        box.tag in HEADINGS and letters_of(layout.lines[headline].text) not in letters_of(metadata.title)
    )
    return range(box.start, box.end) if is_one else range(headline, headline + 1)


def subtitle_of(layout: Layout, headline: int | None, body: list[int]) -> str:
    """A lesser heading right under the headline, as newspapers set one."""
    if headline is None or not body or headline + 1 >= body[0]:
        return ""
    line = layout.lines[headline + 1]
    is_heading = line.box.tag in HEADINGS or _SUBTITLE_NAME.search(line.box.names) or line.text.startswith("——")
    is_repeat = line.text == layout.lines[headline].text
    if not is_heading or line.linked or is_repeat or is_dateline(line.text) or _is_label(line.text, Metadata()):
        return ""
    return line.text
