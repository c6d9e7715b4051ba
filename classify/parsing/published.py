"""When an article was published, among all the dates on its page."""

import re
from collections.abc import Iterator
from datetime import datetime, time

from selectolax.lexbor import LexborHTMLParser

from classify.parsing.dates import FoundDate, find_dates, parse_date
from classify.parsing.layout import Line
from classify.parsing.metadata import Metadata

_PUBLISHED = re.compile(
    r"(?:[发發][布佈表稿文]|出版|刊[登发]|上[稿传]|[创建]建|添加|录入|(?i:posted|published))\D{0,8}$"
)
_LABEL = re.compile(r"(?:^|\W)(?:[时時] ?[间間]|日 ?期|成文日期)\W*$")
_REVISED = re.compile(r"(?:更新|修[改订訂]|[编編][辑輯]于|(?i:updated))\D{0,6}$")
_OTHER_EVENT = re.compile(
    r"(?:今[天日]是?|[现現]在|[当當]前|截止|[实實]施|施行|生效|[废廢]止|有效|注册|登录|[活][动動]|[报報]名|[会會][议議]|[讲講]座|[开開]始|[结結]束)"
    r"(?:[时時][间間]|日期|期至?)?\W*$"
)
_TODAY = re.compile(r"\W*(?:星期|[农農][历曆])")
_IN_SCRIPT = re.compile(
    r"""(?:datePublished|\b(?i:pub(?:lish(?:ed)?)?_?(?:time|date|at)|create_?time)|\bvar ct)["']?\s?[:=]\s?["']?([^"',;]{8,35})"""
)
_EDITION = re.compile(r"[上下]一[期版]|版面[导導概]|^第? ?[A-Z]?\d\d? ?版[:：]")
_EDITION_LINES = 200
#: Newspapers' publishing systems leave the article's record in a comment.
_IN_COMMENT = re.compile(r"<(?:founder-)?date>([^<]{8,30})")
_NEAR = 12


def find_published(
    tree: LexborHTMLParser, metadata: Metadata, lines: list[Line], headline: int | None, body: list[int]
) -> datetime | None:
    """The date shown by the headline, or else the one stated for machines, or else the one that signs the text."""
    stated = parse_date(metadata.published)
    top, bottom = (body[0], body[-1]) if body else (headline or 0, headline or 0)
    shown = max(_shown_dates(lines, top if headline is None else headline, top, bottom, set(body)), default=None)
    if shown and shown[0] >= 2:
        moment = shown[2]
        return stated if stated and moment.time() == time() and stated.date() == moment.date() else moment
    return stated or _in_markup(tree) or (shown[2] if shown else _issue_date(lines))


def _shown_dates(
    lines: list[Line], headline: int, top: int, bottom: int, body: set[int]
) -> Iterator[tuple[float, int, datetime]]:
    """Each plausible date with its score, and its rank among equals."""
    below = range(headline, min(max(top, headline) + 3, headline + 3 * _NEAR, len(lines)))
    above = range(max(0, headline - 2 * _NEAR), headline)
    closing = range(max(bottom - 3, below.stop), min(bottom + _NEAR, len(lines)))
    for numbers in (below, above, closing):
        for number in numbers:
            line = lines[number]
            if not 6 < len(line.text) < 150:
                continue
            for found in find_dates(line.text):
                score = _wording_score(line.text, found)
                if numbers is below:
                    score += 2 - (number - headline) / 30 - 1.5 * (number in body or number == headline)
                elif numbers is above:
                    score += 1.6 - (headline - number) / 5
                else:
                    score += 0.9 - max(0, number - bottom) / 6
                if _is_beside_link(lines, number, headline):
                    score -= 1.5
                if score > 0:
                    yield score, -number, found.moment
            if numbers is below and line.text.endswith("。") and number > top:
                break


def _wording_score(text: str, found: FoundDate) -> float:
    before, after = text[: found.start], text[found.end :]
    if _PUBLISHED.search(before):
        return 4 if "文" not in before[-6:] else 3
    if _OTHER_EVENT.search(before) or (not found.has_time and _TODAY.match(after) and "版" not in after):
        return -1.9
    if _REVISED.search(before):
        return 0.1
    if re.search("[，。]", text) and not re.search("[来來]源|作者", text):
        return -5  # a date in a sentence is the date of something else
    return 0.5 * found.has_time + 0.5 * bool(_LABEL.search(before) or re.search("[来來]源|作者", text)) + 0.2


def _is_beside_link(lines: list[Line], number: int, headline: int) -> bool:
    """In a list of other articles, the date is theirs."""
    box = lines[number].box
    if box.end - box.start == 1 and box.parent and box.parent.end - box.parent.start <= 3:
        box = box.parent
    item = range(box.start, box.end) if box.end - box.start <= 3 else [number]
    return headline not in item and any(lines[n].linked > 11 and "源" not in lines[n].text for n in item)


def _in_markup(tree: LexborHTMLParser) -> datetime | None:
    for node in tree.css("script, time[pubdate], [itemprop=datePublished]"):
        if node.tag == "script":
            values = (match[1] for match in _IN_SCRIPT.finditer(node.text()))
        else:
            values = (value or "" for value in (node.attributes.get("datetime"), node.text()))
        if moment := next(filter(None, map(parse_date, values)), None):
            return moment
    record = _IN_COMMENT.search(tree.raw_html.decode(errors="replace")) if b"enpproperty" in tree.raw_html else None
    return parse_date(record[1]) if record else None


def _issue_date(lines: list[Line]) -> datetime | None:
    """A newspaper's e-edition dates the issue, not the article, in the way that other sites show today's date."""
    if not any(_EDITION.search(line.text) for line in lines[:_EDITION_LINES]):
        return None
    days = {found.moment for line in lines[:_EDITION_LINES] if len(line.text) < 40 for found in find_dates(line.text)}
    return days.pop() if len(days) == 1 else None
