"""When an article was published, among all the dates on its page."""

import re
from collections.abc import Iterator
from datetime import datetime, time
from typing import NamedTuple

from selectolax.lexbor import LexborHTMLParser

from classify.parsing.dates import FoundDate, find_dates, parse_date
from classify.parsing.html.boxes import Line
from classify.parsing.html.metadata import Metadata
from classify.parsing.html.prose import is_link

_PUBLISHED = re.compile(r"(?:[发發][布佈表稿]|出版|刊[登发]|上[稿传]|[创建]建|添加|录入|(?i:posted|published))\D{0,8}$")
_LABEL = re.compile(r"(?:[时時] ?[间間]|日 ?期)\W*$")
_SOURCED = re.compile(r"[来來]源|作者|[点點][击擊]|[浏瀏][览覽]")
_REVISED = re.compile(r"(?:更新|修[改订訂]|[编編][辑輯]于|(?i:updated))\D{0,6}$")
_OTHER_EVENT = re.compile(
    r"(?:今[天日]是?|[现現]在是?|[当當]前|截止|[实實]施|施行|生效|[废廢]止|有效|注册|登录|活[动動]|[报報]名|[会會][议議]|"
    r"[讲講]座|引用|[开開]始|[结結]束|至)(?:[时時][间間]|日期|期至?)?\W*$"
)
#: The dates under this heading are those of other works.
_REFERENCES = re.compile(r"\W*(?:[参參]考(?:[资資]料|文[献獻]|[来來]源|[链鏈]接)|[注註][释釋]|(?i:references))\W*")
_PUBLISHED_LINE = re.compile(r"\W*[发發][布佈表]")
_WEEKDAY = re.compile(r"\W*(?:星期|[农農][历曆])")
_IN_SCRIPT = re.compile(
    r"(?:datePublished|\b(?i:pub(?:lish(?:ed)?)?_?(?:time|date|at)|create_?time)|\bvar ct)"
    r"""["']?\s?[:=]\s?["']?([^"',;]{8,35})"""
)
#: Newspapers' publishing systems leave the article's record in a comment.
_IN_COMMENT = re.compile(rb"<(?:founder-)?date>([\d :-]{8,20})")
_EDITION = re.compile(r"[上下]一[期版]|版面[导導概]|^第? ?[A-Z]?\d\d? ?版[:：]")
#: In lines. These and the scores below were set on sample pages: see the package's docstring.
_EDITION_LINES = 200
_NEAR_LINES = 12
#: The score from which a shown date outranks the one in <meta>, which is often when the page was last built.
_CONVINCING = 2


class Published(NamedTuple):
    moment: datetime | None
    #: Whether it stands by the headline, as only an article's does.
    in_byline: bool = False


def find_published(
    tree: LexborHTMLParser, metadata: Metadata, lines: list[Line], headline: int | None, body: list[int]
) -> Published:
    """The date by the headline, or else the one stated for machines, or else the one that signs the text.

    A page with none of these, as in an encyclopedia, is dated by its last revision.
    """
    in_meta = parse_date(metadata.published)
    if not body and headline is not None:
        body = [headline]
    score = 0.0
    shown = None
    if body:
        dates = _shown_dates(lines, body[0] if headline is None else headline, body)
        score, shown = max(dates, key=lambda date: date[0], default=(0, None))
    if shown and score >= _CONVINCING:
        meta_adds_time = in_meta and shown.time() == time() and in_meta.date() == shown.date()
        return Published(in_meta if meta_adds_time else shown, in_byline=True)
    return Published(in_meta or _in_markup(tree) or shown or _issue_date(lines) or parse_date(metadata.revised))


def _shown_dates(lines: list[Line], headline: int, body: list[int]) -> Iterator[tuple[float, datetime]]:
    """Each plausible date with its score, which comes from its position and from the words around it."""
    below = range(body[0] + 1, min(body[-1] + _NEAR_LINES, len(lines)))
    references = next(
        (n for n in below if len(lines[n].text) < 14 and _REFERENCES.fullmatch(lines[n].text)), len(lines)
    )
    for number, position_score in _position_scores(len(lines), headline, body).items():
        text = lines[number].text
        if number > references and not _PUBLISHED_LINE.match(text):
            continue
        if not 6 < len(text) < 150 or text[-1] == "。":
            continue
        for found in find_dates(text):
            score = position_score + _wording_score(text, found)
            if _is_beside_link(lines, number, headline):
                score -= 2.2
            if score > 0 and not (number == headline and score < _CONVINCING):
                yield score, found.moment


def _position_scores(line_count: int, headline: int, body: list[int]) -> dict[int, float]:
    """By line number: lowest around the end of the text, higher above the headline, and highest just below it."""
    top = body[0]
    bottom = body[-1]
    scores = {}
    for number in range(max(0, bottom - 3), min(bottom + _NEAR_LINES, line_count)):
        scores[number] = 0.9 - max(0, number - bottom) / 6
    for number in range(max(0, headline - 2 * _NEAR_LINES), headline):
        scores[number] = 1.6 - (headline - number) / 5
    opening = body[:3]
    for number in range(headline, min(max(top, headline) + 3, headline + 3 * _NEAR_LINES, bottom + 1)):
        if number == headline or number in opening:
            scores[number] = 0.6
        else:
            scores[number] = 2 - (number - headline) / 50
    return scores


def _wording_score(text: str, found: FoundDate) -> float:
    before = text[: found.start]
    after = text[found.end :]
    if _PUBLISHED.search(before):
        return 4
    if _OTHER_EVENT.search(before) or (not found.has_time and _WEEKDAY.match(after) and "版" not in after):
        return -2
    if _REVISED.search(before):
        return 0.1
    time_bonus = 0.5 if found.has_time else 0
    if _SOURCED.search(text):
        return 0.8 + time_bonus
    if "，" in text or "。" in text:
        return -5  # a date in a sentence is the date of something else
    label_bonus = 0.4 if _LABEL.search(before) else 0
    return 0.3 + time_bonus + label_bonus


def _is_beside_link(lines: list[Line], number: int, headline: int) -> bool:
    """Whether the line is in a list item that links to another article, whose date it would be."""
    box = lines[number].box
    if box.end - box.start == 1 and box.parent and box.parent.end - box.parent.start <= 3:
        box = box.parent
    item = range(box.start, box.end) if box.end - box.start <= 3 else range(number, number + 1)
    if headline in item or (number == headline + 1 and lines[number].text[0].isdigit()):
        return False
    return any(lines[n].linked > 9 and is_link(lines[n]) and not _SOURCED.search(lines[n].text) for n in item)


def _in_markup(tree: LexborHTMLParser) -> datetime | None:
    for node in tree.css("script, time[pubdate], [itemprop=datePublished]"):
        if node.tag == "script":
            values = _script_dates(node.text())
        else:
            values = (value or "" for value in (node.attributes.get("datetime"), node.text()))
        for value in values:
            moment = parse_date(value)
            if moment:
                return moment
    record = _IN_COMMENT.search(tree.raw_html)
    return parse_date(record[1].decode()) if record else None


def _script_dates(source: str) -> Iterator[str]:
    """Most scripts fail the plain searches, which are quicker than the pattern."""
    lower = source.lower()
    if "pub" in lower or "create" in lower or "var ct" in lower:
        yield from (match[1] for match in _IN_SCRIPT.finditer(source))


def _issue_date(lines: list[Line]) -> datetime | None:
    """The date of a newspaper's e-edition, which dates the issue and not the article, if the page shows just one."""
    if not any(_EDITION.search(line.text) for line in lines[:_EDITION_LINES]):
        return None
    short = (n for n, line in enumerate(lines[:_EDITION_LINES]) if len(line.text) < 40)
    days = {found.moment for n in short for found in find_dates(lines[n].text) if not _is_beside_link(lines, n, -1)}
    return days.pop() if len(days) == 1 else None
