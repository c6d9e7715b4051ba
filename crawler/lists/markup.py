"""Reading a channel page or a home page."""

import re

from classify.parsing.html import build_tree
from classify.sites import site_of
from crawler.diagnosis import diagnose
from crawler.lists.anchors import Anchor, article_like, base_url, find_anchors
from crawler.lists.boxes import Divider, own_links
from crawler.lists.listing import Listing
from crawler.lists.pager import next_link, unlinked_next_pages
from crawler.lists.scope import Scope
from crawler.lists.signs import Doubt, heading_doubt
from crawler.plan import Link, Plan
from crawler.reasons import Reason
from crawler.urls import is_file, is_home, resolve

_EMBEDDED = re.compile(r"""<script[^>]+type=["']?text/xml[^>]*>(.*?)(?:</script>|\Z)""", re.I | re.S)
_NO_SECTION = re.compile(
    r"登[录陆錄入]|[注註][册冊]|[关關][于於]|[联聯][系繫絡]|招聘|[声聲]明|版[权權]|[隐隱]私|[帮幫]助|地[图圖]|搜索|客[户戶]端|下[载載]|[邮郵]箱"
    r"|首[页頁]|[广廣]告|log ?in|sign|about|contact|english|[繁简簡][体體]",
    re.I,
)


def read_markup(markup: str, url: str, encoding: str, plan: Plan, depth: int = 0) -> Listing:
    """`depth` counts the pages of this list that came before."""
    # Government systems keep the list in an XML island, for a script to write out.
    markup = _EMBEDDED.sub(lambda island: re.sub(r"<!\[CDATA\[|\]\]>", "", island[1]), markup)
    tree, listing, site = build_tree(markup), Listing(), site_of(plan.url)
    anchors = []
    for anchor in find_anchors(tree, url, encoding):
        if site_of(anchor.url) == site:
            anchors.append(anchor)
        else:
            listing.skipped[anchor.url] = Reason.OTHER_SITE, anchor.text
    pager = next_link(anchors, url, depth)
    listing.next_pages = [pager.url] if pager else unlinked_next_pages(tree, url, encoding, depth)

    if plan.link_pattern:
        urls = {anchor.url for anchor in anchors if re.search(plan.link_pattern, anchor.url)}
    else:
        urls = article_like(anchors)
    urls -= {url, *listing.next_pages}
    articles, others = [a for a in anchors if a.url in urls], [a for a in anchors if a.url not in urls]
    headings = tree.css("h1")
    heading = headings[0] if len(headings) == 1 and not heading_doubt(headings[0].text()) else None
    scope = Scope(url, " ".join(node.text() for node in (tree.css_first("title"), heading) if node), urls, anchors)
    boxes = list(Divider(articles, pager.node if pager else heading, scope).divide(tree.body)) if tree.body else []
    if plan.link_pattern:
        own = [box.urls for box in [box for box in boxes if box.doubt < Doubt.CERTAIN] or boxes]
    else:
        own = own_links(boxes, scope, paged=bool(pager))
    _add_links(listing, articles, own, scope)

    for anchor in others:
        reason = Reason.FILE if is_file(anchor.url) else Reason.PATTERN if plan.link_pattern else Reason.NAVIGATION
        listing.skipped[anchor.url] = reason, anchor.text
    base = base_url(tree, url)
    feeds = tree.css("link[type*=rss], link[type*=atom]")
    listing.feeds = [feed for node in feeds if (feed := resolve(base, node.attrs.get("href") or "", encoding))]
    if not (listed := any(link.own for link in listing.links)):
        frames = (resolve(base, node.attrs.get("src") or "", encoding) for node in tree.css("frame, iframe"))
        listing.sections = [url for url in frames if url and (scope.covers_section(url) or re.search("list|main", url))]
        listing.diagnosis = diagnose(tree).message
    if not listed or (is_home(url) and not plan.channel):
        listing.sections += _sections(others, scope, everywhere=is_home(url) and not plan.channel)
    return listing


def _add_links(listing: Listing, articles: list[Anchor], own: list[list[str]], scope: Scope) -> None:
    links: dict[str, Link] = {}
    for anchor in articles:
        link = links.setdefault(anchor.url, Link(anchor.url, own=False))
        if len(link.text) < 7:  # the headline comes before the summary, and after a picture or a tag
            link.text = max(link.text, anchor.text, key=len)
    listing.links = list(links.values())
    for box in own:
        for url in box:
            links[url].own = True
        if len(own) > 1 and not (scope.is_exact and all(map(scope.contains, box))):
            listing.boxes.append([links[url] for url in box])


def _sections(others: list[Anchor], scope: Scope, everywhere: bool) -> list[str]:
    """A home page stands for all of its channels, and any other page only for those below it."""
    return [
        anchor.url
        for anchor in others
        if 2 <= len(anchor.text) <= 8 and not _NO_SECTION.search(anchor.text) and not is_file(anchor.url)
        if everywhere or scope.covers_section(anchor.url)
    ]
