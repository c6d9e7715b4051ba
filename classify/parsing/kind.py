"""Whether a page is an article, or a list, a home page or an error page."""

import re
from math import log2

from classify.document import Kind
from classify.parsing.prose import Prose, is_link, is_sentence
from classify.parsing.published import Published

_NOT_FOUND = re.compile(
    r"(?:[页頁]面|[网網][页頁]|文章|[内內]容|稿件|信息|新[闻聞]|[链鏈]接).{0,12}"
    r"(?:不存在|[删刪]除|[过過]期|下[线線架]|找不到|未找到|走[丢失]|失效|[无無]法查看)|"
    r"(?:找不到|[没沒]有?找到|[无無]法找到).{0,10}(?:[页頁]|文章|[内內]容)|\b40[34]\b|"
    r"(?i:not found|access denied|javascript)|[请請]先?登[录錄入陆]|[没沒无無]有?[权權]限|"
    r"[访訪][问問].{0,4}(?:[频頻]繁|[异異]常|受限)|(?:[输輸]入|完成).{0,4}[验驗][证證]"
)
_BREAKS_OFF = re.compile(r"(?:\.\.\.|…)\W*$|[\[【](?:[详詳][细細情]|全文|更多|[阅閱][读讀]全文)\W+$")
#: The most lines in one item of a list.
_ITEM_LINES = 8
_ITEM_HEADINGS = ("h1", "h2", "h3", "h4", "h5", "dt")


def judge_kind(prose: Prose, body: list[int], headline: int | None, published: Published) -> Kind:
    """An article has a headline of its own, a date, and more text than the headlines around it would explain."""
    global LAST
    LAST = {}
    lines = prose.lines
    teasers = [number for number in body if prose.worth[number] > 10 and _is_teaser(prose, number)]
    teased = sum(prose.worth[number] for number in teasers) if len(teasers) > 2 else 0
    text = sum(prose.worth[number] for number in body) - 0.8 * teased
    if text < 8 or (
        text < 150 and not published.in_byline and any(_NOT_FOUND.search(lines[number].text) for number in body)
    ):
        return "other"
    own_headline = 0.0
    if headline is not None and (headline == prose.headline or not lines[headline].linked):
        length = len(lines[headline].text.encode()) / 3
        own_headline = min(max(length - 3, 0) / 6, 1)
        if headline == prose.headline:
            own_headline = max(3 * own_headline, 2.0 * published.in_byline)
    other_headlines = sum([line.linked for line in lines if 9 < line.linked <= 60 and is_link(line)])
    top = body[0] if headline is None else min(headline + 1, body[0])
    sentences = sum(prose.worth[number] for number in body[:100] if is_sentence(lines[number]))
    evidence = (
        own_headline
        + (2.5 if published.in_byline and own_headline else 1 if published.moment else -0.5)
        + min(log2((text + min(sentences, text)) / 200), 2.5)
        - (0.3 if own_headline >= 2 else 1.4) * log2(1 + max(0, other_headlines - 100) / text)
        - 0.7 * log2(1 + max(0, prose.links(top, body[-1] + 1) - 60) / text)
        - 4 * teased / (0.8 * teased + text)
    )
    LAST = dict(
        ev=round(evidence, 1),
        text=int(text),
        sent=int(sentences),
        teased=int(teased),
        head=round(own_headline, 1),
        dated=published[1] + bool(published[0]),
        oh=other_headlines,
        inner=prose.links(top, body[-1] + 1),
    )
    return "article" if evidence > 0.3 else "other"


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
