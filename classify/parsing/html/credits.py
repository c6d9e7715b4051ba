"""Remove bylines, credits, calls to action and legal notices from an article's lines."""

import re

from classify.parsing.html.boilerplate import (
    ends_article,
    is_byline,
    is_call_to_action,
    is_credit_or_toolbar,
    is_dateline,
    is_legal_notice,
)
from classify.parsing.html.boxes import Line
from classify.parsing.html.prose import Prose, is_link, is_sentence

#: How much prose counts as the article's opening, and as its closing. Set on sample pages, like the lengths below.
_OPENING = 40
_CLOSING = 300
#: A link that belongs to the article: a spelled-out address or an attachment.
_OWN_LINK = re.compile(r"://|^附件|\.(?:docx?|xlsx?|pptx?|pdf|wps|zip|rar)$")
#: A dated line that starts with a word and has none of a byline's labels, such as 时间：2024年5月1日.
_EVENT = re.compile(r"(?!.*(?:[来來]源|作者|[发發][布佈表]|更新|[点點][击擊]|[浏瀏][览覽]|http))\D")


def without_credits(prose: Prose, numbers: list[int], heading: range) -> list[int]:
    """The lines that stay. Phrases that could be the article's own words remove a line only near its two ends."""
    lines = prose.lines
    worth = prose.worth
    if heading and sum(worth[number] for number in numbers if number < heading.start) < _OPENING:
        numbers = [number for number in numbers if number > heading.start]
    if not numbers:
        return []
    longest = lines[max(numbers, key=worth.__getitem__)]
    headline = " ".join(lines[number].text for number in heading)
    before = 0.0
    after = sum(worth[number] for number in numbers)
    kept = []
    for position, number in enumerate(numbers):
        line = lines[number]
        after -= worth[number]
        if ends_article(line.text):
            if before > after and not _text_resumes(prose, numbers[position + 1 : position + 20], longest):
                break
            continue
        if before < _OPENING and (line.text == headline or _dates_article(line, longest)):
            continue
        if _is_link_elsewhere(prose, line) or _is_credit_or_notice(line, before, after):
            continue
        kept.append(number)
        before += worth[number]
    while len(kept) > 1 and _is_leftover(lines[kept[-1]], longest):
        kept.pop()
    return kept


def _is_credit_or_notice(line: Line, before: float, after: float) -> bool:
    """`before` and `after` are the amounts of prose on either side of the line."""
    text = line.text
    is_closing = after < _CLOSING
    is_near_end = before < _OPENING or is_closing
    if (is_near_end or len(text) < 12) and is_credit_or_toolbar(text) and not _is_cell(line):
        return True
    if is_near_end and (is_byline(text) or is_call_to_action(text, bool(line.linked))):
        return True
    if before + after <= 30:  # a notice with no other text is the article itself
        return False
    return (len(text) < 40 or (is_closing and before > 0)) and is_legal_notice(text)


def _is_sibling(line: Line, longest: Line) -> bool:
    """Whether it stands beside the article's longest paragraph, in the same kind of element."""
    return line.box is longest.box or (line.box.parent is longest.box.parent and line.box.tag == longest.box.tag)


def _text_resumes(prose: Prose, numbers: list[int], longest: Line) -> bool:
    """Some sites put "related reading" between an article's paragraphs."""
    lines = [prose.lines[number] for number in numbers]
    return sum(len(line.text) for line in lines if is_sentence(line) and _is_sibling(line, longest)) > 150


def _is_cell(line: Line) -> bool:
    return line.row is not None and "：" not in line.text


def _is_link_elsewhere(prose: Prose, line: Line) -> bool:
    """A line that is one link, but not a table's cell, an attachment or an address that the article spells out."""
    if not is_link(line) or len(line.text) - line.linked >= 15 or _OWN_LINK.search(line.text):
        return False
    row = line.row
    return not row or line.linked > 12 or prose.amount(row.start, row.end) < 1


def _dates_article(line: Line, longest: Line) -> bool:
    """Whether it is the article's dateline, and not a paragraph that gives the time of an announced event."""
    return is_dateline(line.text) and not (_is_sibling(line, longest) and _EVENT.match(line.text))


def _is_leftover(line: Line, longest: Line) -> bool:
    """A button's label or a counter after the text, or the writer's initials."""
    text = line.text
    if len(text) < 10 and text[0] in "（(" and text[-1] in "）)":
        return True
    stray = line.box.tag == "div" and not _is_sibling(line, longest)
    return stray and len(text) < 8 and not is_sentence(line)
