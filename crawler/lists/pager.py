"""Finding the next page of a list."""

import re

from selectolax.lexbor import LexborHTMLParser, LexborNode

from crawler.lists.anchors import Anchor, shape, text_of
from crawler.urls import resolve

NEXT = re.compile(
    r"\W*([下后後]一?[页頁]|next( page)?|older( posts| entries)?|[较較更]早(的?文章)?|加[载載]更多)\W*", re.I
)
_ARROW = re.compile(r"[>›»→]|>>")
_PARAMETER = re.compile(
    r"([?&](?:p|pn|pg|paged?|(?:\w{0,20}cur\w{0,20}|to)_?page|page_?(?:no|num|number|index|id|now)|\w+PAGENUM)=)(\d{1,5})(?=&|$)",
    re.I,
)
_SUFFIX = re.compile(r"((?:[_-]|/(?:page/?|p|index)?))(\d{1,4})(?=(?:\.\w+|/)?(?:\?|$))", re.I)
_WRITTEN_LINK = re.compile(r"""href=\\?["']?([^"'\s>\\+]{1,200}+)\\?["']?[^<>+]{0,200}+>\s*下一?[页頁]""")
_SCRIPT_LENGTH = 200_000
_PAGE_COUNT = re.compile(
    r"""(?:create\w{0,20}page\w{0,20}\(\s*(?:['"][^'"]*['"]\s*,\s*)?|(?:countpages?|page_?count|total_?pages?|page_?total|max_?page)"""
    r"""["']?\s*[=:]\s*(?:parseInt\()?)["']?(\d+)([^;\n]{0,200})""",
    re.I,
)


def page_number(url: str) -> re.Match[str] | None:
    """Group 2 is the number."""
    return _PARAMETER.search(url) or _SUFFIX.search(url, url.index("/", 8))


def _renumbered(url: str, number: re.Match[str]) -> str:
    return f"{url[: number.start(2)]}{int(number[2]) + 1}{url[number.end(2) :]}"


def following_page(url: str) -> list[str]:
    """For a list with no links to read, such as JSON: the same address with its page parameter one higher."""
    return [_renumbered(url, number)] if (number := _PARAMETER.search(url)) else []


def next_link(anchors: list[Anchor], url: str, depth: int) -> Anchor | None:
    """By its words or, failing that, by the next number in a row of page numbers."""
    anchors, path = [anchor for anchor in anchors if anchor.url != url], url.partition("?")[0] + "?"
    for anchor in anchors:
        attributes = anchor.node.attrs
        names = anchor.text, attributes.get("title"), attributes.get("aria-label"), attributes.get("rel")
        words = next((name for name in names if name and NEXT.fullmatch(name[:50])), None)
        # A plain "next" may as well turn a carousel to its next article.
        if words and (re.search("[页頁]|page", words, re.I) or page_number(anchor.url) or anchor.url.startswith(path)):
            return anchor
    numbered = [anchor for anchor in anchors if page_number(anchor.url) and _is_same_list(url, anchor.url)]
    for anchor in numbered:
        if anchor.text.strip("[]【】第页頁 ") == str(depth + 2):
            return anchor
    arrows = (a for a in numbered if _ARROW.fullmatch(a.text) or "next" in (a.node.attrs.get("class") or "").lower())
    return next(arrows, None)


def _is_same_list(url: str, other: str) -> bool:
    folder = url.partition("?")[0].removesuffix(".htm").removesuffix(".html")
    return other.startswith(re.sub(r"(/page)?/\d+/?$|/[^/]*$", "", folder)) or shape(url) == shape(other)


def unlinked_next_pages(tree: LexborHTMLParser, url: str, encoding: str, depth: int) -> list[str]:
    """Where the pager is written by a script. A wrong guess costs one request, and ends the list."""
    scripts = "\n".join(script.text() for script in tree.css("script:not([src])"))[-_SCRIPT_LENGTH:]
    stated = tree.css_first("link[rel=next]")
    written = _WRITTEN_LINK.search(scripts)
    if href := (stated and stated.attrs.get("href")) or (written and written[1]):
        return list(filter(None, [resolve(url, href, encoding)]))
    count = _PAGE_COUNT.search(scripts)
    if (count and int(count[1]) <= depth + 1) or not (count or any(map(_turns_the_page, tree.css("a")))):
        return []
    if (number := _PARAMETER.search(url)) or (depth and (number := page_number(url))):
        return [_renumbered(url, number)]
    path, _, query = url.partition("?")
    if query or not count or not re.search(r"(/|\.s?html?)$", path):
        return [f"{url}{'&' if query else '?'}page=2"]
    named = re.search(r"\b(s?html?)\b", count[2]) or re.search(r"""["'.](s?html?)\\?["']""", scripts)
    index = f"index.{named[1] if named else 'html'}" if path.endswith("/") else ""
    stem, _, extension = (path + index).rpartition(".")
    # Some systems count their pages from 0, and some from 1.
    return [f"{stem}_{number}.{extension}" for number in (1, 2)]


def _turns_the_page(node: LexborNode) -> bool:
    """As <a href="javascript:go(2)">下一页</a> does."""
    script = f"{node.attrs.get('href')}{node.attrs.get('onclick')}"
    return bool(re.search(r"\(\W{0,9}\d", script) and NEXT.fullmatch(text_of(node)))
