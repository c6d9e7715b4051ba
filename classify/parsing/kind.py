"""Whether a page is an article, or a list, a home page or an error page."""

import re

from classify.document import Kind
from classify.parsing.body import BodyFinder, is_link, is_sentence

_NOT_FOUND = re.compile(
    r"(?:[页頁]面|[网網][页頁]|文章|[内內]容|稿件|信息|新[闻聞]|[链鏈]接).{0,12}(?:不存在|[删刪]除|[过過]期|下[线線架]|找不到|未找到|走[丢失]|失效)|"
    r"(?:找不到|[没沒]有?找到|[无無]法找到).{0,10}(?:[页頁]|文章|[内內]容)|\b40[34]\b|(?i:not found|access denied|enable javascript)|"
    r"[请請]先?登[录錄入陆]|[没沒无無]有?[权權]限|(?:[启啟]用|[开開][启啟]) ?(?i:javascript)|[访訪][问問].{0,4}(?:[频頻]繁|[异異]常|受限)|[验驗][证證][码碼]"
)


def features(finder: BodyFinder, body: list[int], headline: int | None, dated: bool) -> dict:
    lines = finder.lines
    sentences = [n for n in body if is_sentence(lines[n])]
    prose = sum(finder.prose[n] for n in sentences)
    tl = [finder.prose[n] for n in sentences if _is_teaser(finder, n, headline)]
    teasers = sum(tl) if len(tl) > 1 else 0
    return dict(
        prose=int(prose),
        teasers=int(teasers),
        links=finder.links_in(0, len(lines)),
        inner=finder.links_in(body[0], body[-1] + 1) if body else 0,
        titled=finder.headline is not None,
        head=headline is not None,
        dated=dated,
        gap=finder.links_in(headline + 1, body[0]) if body and headline is not None else -1,
    )


def _is_teaser(finder: BodyFinder, number: int, headline: int | None) -> bool:
    """A summary in a list of articles: it breaks off, or shares a small box with a linked headline."""
    lines = finder.lines
    if lines[number].text.rstrip("]】>»详细情全文阅读更多[【 ").endswith(("...", "…")):
        return True
    box = lines[number].box
    while box.parent and box.parent.end - box.parent.start <= 8 and not finder.links_in(box.start, box.end):
        box = box.parent
    item = range(box.start, box.end) if box.end - box.start <= 8 else range(max(0, number - 1), number)
    if headline in item or sum(is_sentence(lines[n]) for n in item) > 2:
        item = range(max(0, number - 1), number)
    return any(n != headline and is_link(lines[n]) and lines[n].linked > 5 for n in item)


def judge_kind(finder: BodyFinder, body: list[int], headline: int | None, dated: bool) -> Kind:
    global LAST
    LAST = f = features(finder, body, headline, dated)
    if f["prose"] < 20 or f["teasers"] > 0.6 * f["prose"]:
        return "other"
    if f["prose"] < 150 and not dated and any(_NOT_FOUND.search(finder.lines[n].text) for n in body):
        return "other"
    if f["head"] and dated:
        return "article"
    return "article" if f["prose"] > 0.3 * f["links"] else "other"
