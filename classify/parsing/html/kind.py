"""Whether a page is an article, or a list, a home page or an error page."""

import re
from math import log2

from classify.document import Kind
from classify.parsing.html.boxes import Line
from classify.parsing.html.prose import Prose, is_link, is_sentence
from classify.parsing.html.published import Published

_NOT_FOUND = re.compile(
    r"(?:[页頁]面|[网網][页頁]|文章|[内內]容|稿件|信息|新[闻聞]|[链鏈]接).{0,12}"
    r"(?:不存在|[删刪]除|[过過]期|下[线線架]|找不到|未找到|走[丢失]|失效|[无無]法查看)|"
    r"(?:找不到|[没沒]有?找到|[无無]法找到).{0,10}(?:[页頁]|文章|[内內]容)|\b40[34]\b|"
    r"(?i:not found|access denied|javascript)|[请請]先?登[录錄入陆]|[没沒无無]有?[权權]限|"
    r"[访訪][问問].{0,4}(?:[频頻]繁|[异異]常|受限)|(?:[输輸]入|完成).{0,4}[验驗][证證]"
)
_BREAKS_OFF = re.compile(r"(?:\.\.\.|…)\W*$|[\[【](?:[详詳][细細情]|全文|更多|[阅閱][读讀]全文)\W+$")
_LEAST_TEXT = 8
#: The most lines in one item of a list.
_ITEM_LINES = 8
_ITEM_HEADINGS = ("h1", "h2", "h3", "h4", "h5", "dt")


def page_kind(prose: Prose, body: list[int], headline: int | None, published: Published) -> Kind:
    """An article has a headline of its own, a date, and more text than the headlines around it would explain.

    Each piece of evidence is in rough log-odds. The weights were set on sample pages: see the package's docstring.
    """
    lines = prose.lines
    worth = prose.worth
    teasers = [worth[number] for number in body if worth[number] > 10 and _is_teaser(prose, number)]
    teased = sum(teasers) if len(teasers) > 2 else 0
    total = sum(worth[number] for number in body)
    text = total - 0.8 * teased
    if text < _LEAST_TEXT:
        return "other"
    if text < 150 and not published.in_byline and any(_NOT_FOUND.search(lines[number].text) for number in body):
        return "other"
    sentences = min(text, sum(worth[number] for number in body[:100] if is_sentence(lines[number])))
    own_headline = _headline_evidence(prose, headline, published)
    top = body[0] if headline is None else min(headline + 1, body[0])
    links_on_page = _linked_headlines(lines)
    links_in_body = _linked_headlines(lines[top : body[-1] + 1])

    evidence = own_headline
    if published.in_byline and own_headline:
        evidence += 2.5
    elif published.moment:
        evidence += 1
    else:
        evidence -= 0.5
    # About 100 characters of sentences are neutral, and each doubling adds 1.
    evidence += min(max(log2((text + sentences) / 200), -2), 2.5)
    # Portals surround articles with links too, so these count for little against a clear headline.
    link_weight = 0.3 if own_headline >= 2 else 1.4
    evidence -= link_weight * log2(1 + max(0, links_on_page - 100) / max(text, 100))
    evidence -= 1.5 * log2(1 + links_in_body / text)
    evidence -= 4 * teased / total
    return "article" if evidence > 0 else "other"


def is_cover_note(prose: Prose, headline: int | None, published: Published, files: int) -> bool:
    """Whether a page with little but links to files is a notice, and not a channel's list of downloads."""
    evidence = _headline_evidence(prose, headline, published)
    return evidence >= 2.5 or (evidence >= 1 and published.in_byline and files <= 3)


def _headline_evidence(prose: Prose, headline: int | None, published: Published) -> float:
    """Channels have short names. A heading counts for little unless the page's title repeats it."""
    if headline is None:
        return 0
    line = prose.lines[headline]
    length = min(max(len(line.text.encode()) / 3 - 3, 0) / 6, 1)  # 0 up to three Chinese characters, 1 from nine
    if prose.headline is not None and prose.lines[prose.headline].box is line.box:
        return max(3 * length, 2 if published.in_byline else 0)
    return 0 if line.linked else length


def _linked_headlines(lines: list[Line]) -> int:
    """The characters in links that are too long for a menu."""
    return sum([line.linked for line in lines if 9 < line.linked <= 60 and is_link(line)])


def _is_teaser(prose: Prose, number: int) -> bool:
    """A summary under a linked headline: it breaks off, or the link is a heading, or they share a small box."""
    summary = prose.lines[number]
    for above in reversed(range(max(0, number - 3), number)):
        link = prose.lines[above]
        if above == prose.headline or (prose.worth[above] > 20 and is_sentence(link)):
            break
        if is_link(link) and link.linked > 5:
            item = summary.box
            while item.parent and item.start > above:
                item = item.parent
            if (
                item.end - item.start <= _ITEM_LINES
                or link.box.tag in _ITEM_HEADINGS
                or _BREAKS_OFF.search(summary.text[-12:])
            ):
                return True
    return bool(summary.linked and _BREAKS_OFF.search(summary.text[-12:]))
