"""Whether a page is an article, or a list, a home page or an error page."""

import re
from math import log2

from classify.document import Kind
from classify.parsing.prose import Prose, is_link, is_sentence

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


def judge_kind(prose: Prose, body: list[int], headline: int | None, dated: bool) -> Kind:
    """An article has a headline of its own, a date, and more text than the links around it would explain."""
    global LAST
    LAST = {}
    lines = prose.lines
    teasers = [number for number in body if prose.worth[number] > 10 and _is_teaser(prose, number, headline)]
    teased = sum(prose.worth[number] for number in teasers) if len(teasers) > 1 else 0
    text = sum(prose.worth[number] for number in body) - teased
    if text < 8:
        return "other"
    if text < 150 and not dated and any(_NOT_FOUND.search(lines[number].text) for number in body):
        return "other"
    own_headline = 0.0
    if headline is not None:
        length = len(lines[headline].text.encode()) / 3
        own_headline = min(max(length - 4, 0) / 6, 1) * (2.5 if headline == prose.headline else 1)
    top = body[0] if headline is None else min(headline + 1, body[0])
    evidence = (
        own_headline
        + 1.5 * dated
        + min(log2(text / 100), 3)
        - 0.5 * log2(1 + prose.links(0, len(lines)) / text / 4)
        - log2(1 + max(0, prose.links(top, body[-1] + 1) - 60) / text)
        - 5 * teased / (teased + text)
    )
    LAST = dict(
        ev=round(evidence, 1),
        text=int(text),
        teased=int(teased),
        head=round(own_headline, 1),
        dated=dated,
        links=prose.links(0, len(lines)),
        inner=prose.links(top, body[-1] + 1),
    )
    return "article" if evidence > 0.5 else "other"


def _is_teaser(prose: Prose, number: int, headline: int | None) -> bool:
    """A summary in a list of articles follows a linked headline, in a small box with it or right under it."""
    lines = prose.lines
    box = lines[number].box
    while box.parent and box.parent.end - box.parent.start <= _ITEM_LINES and not prose.links(box.start, number):
        box = box.parent
    item = range(box.start, number) if box.end - box.start <= _ITEM_LINES else range(0)
    if headline in item or not item or sum(is_sentence(lines[n]) for n in item) > 2:
        item = range(max(0, number - (3 if _BREAKS_OFF.search(lines[number].text[-12:]) else 1)), number)
    return any(n != headline and is_link(lines[n]) and lines[n].linked > 5 for n in item)
