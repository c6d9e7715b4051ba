"""Reading one downloaded page of an article, and finding its other pages."""

import logging
import re
from dataclasses import dataclass, field
from typing import Any

import regex
from selectolax.lexbor import LexborHTMLParser

from classify.copies.notices import notice_in
from classify.document import Document
from classify.errors import InputError, LimitError
from classify.example import Original
from classify.parsing.encodings import encoding_of, text_or_utf8
from classify.parsing.formats import DOCUMENT_FORMATS
from classify.parsing.html.article import build_tree, parse_page
from classify.parsing.html.attachments import AttachmentLink
from classify.parsing.originals import parse_original
from classify.sites import without_scheme
from crawler.diagnosis import diagnose, is_loading
from crawler.lists.html.anchors import base_url, find_anchors
from crawler.lists.scripted_pager import written_next_page
from crawler.plan import FileLink
from crawler.reasons import NOTICE_REASONS, Reason
from crawler.urls import resolve, same_site

logger = logging.getLogger(__name__)
_TURN = re.compile(r"\W*([上前下后後]一?[页頁]|(next|prev|previous)( page)?|\d{1,2})\W*", re.I)
_BACK = re.compile(r"\W*([上前]一?[页頁]|prev(ious)?( page)?|1)\W*", re.I)
_ONWARD = re.compile(r"[下后後]一?[页頁]")
_PAGE_NUMBER = re.compile(r"\s*([(（\[【]\s*第?[\d一二三四五六七八九十/]+[页頁]?\s*[)）\]】]|第\d+[页頁])$")
_PART = re.compile(
    r"(?:[_-]p?|/(?:page/)?)(\d{1,2})(?=(?:\.\w+|/)?(?:\?|$))|[?&](?:p|pn|\w*page\w*)=(\d{1,2})(?=&|$)", re.I
)
#: Most pages have no pager. Each search is for a literal, and then looks around it, which is ten times as fast.
_PAGER_HINTS = [
    regex.compile(hint.encode())
    for hint in ("页(?<=(上|下|一)页)", "頁(?<=(上|下|一)頁)", r"</a>(?<=(>1|[>\[]2|2\])</a>)")
]
_SCRIPTED_PAGER_HINT = regex.compile(b"age((?<=createPage|countPage|totalPage)|(?<=page)Count)")


@dataclass(slots=True)
class Fetched:
    url: str
    original: Original
    anchor_text: str
    content_selector: str


@dataclass(slots=True)
class Part:
    document: Document
    #: Why it is no article.
    flaw: Reason | None = None
    next_url: str = ""
    #: Its address shows it to be a page of this article. Some sites write 下一页 for the next article.
    next_is_sure: bool = False
    #: Set on any page but the first.
    first_url: str = ""
    file_links: list[FileLink] = field(default_factory=list)
    #: As `ArticleItem.prepared`, if the page is the whole article.
    prepared: Any = None

    @property
    def is_whole(self) -> bool:
        return not (self.flaw or self.next_url or self.first_url or self.file_links)


def read_part(page: Fetched) -> Part:
    try:
        return _read(page)
    except LimitError:
        return Part(Document(), Reason.TOO_LARGE)
    except InputError:
        return Part(Document(), Reason.UNREADABLE)
    except Exception:  # one strange page must not end every crawl of its site
        logger.exception("Could not read %s", page.url)
        return Part(Document(), Reason.UNREADABLE)


def _read(page: Fetched) -> Part:
    if page.original.format in DOCUMENT_FORMATS:
        return Part(parse_original(page.original, anchor_text=page.anchor_text))
    if b"\0" in page.original.body[:512] and not page.original.body.startswith((b"\xff\xfe", b"\xfe\xff")):
        return Part(Document(), Reason.FILE)
    tree = build_tree(text_or_utf8(page.original))
    document, links = parse_page(tree, anchor_text=page.anchor_text, content_selector=page.content_selector)
    part = Part(document, file_links=_file_links(links, tree, page) if links else [])
    has_content = part.file_links or (document.paragraphs and not is_loading(document.text))
    if any(hint.search(tree.raw_html) for hint in _PAGER_HINTS):
        _find_neighbours(part, tree, page)
    if not part.next_url and _SCRIPTED_PAGER_HINT.search(tree.raw_html):
        part.next_url = written_next_page(tree, page.url) or ""
    notice = None if part.file_links else notice_in(document)
    if notice:
        part.flaw = NOTICE_REASONS[notice]
    elif document.kind != "article" or not has_content:
        # A player under its own headline is all that the page has to show, so no browser need look for a text.
        is_video = tree.css_first("video") and page.anchor_text and page.anchor_text[:10] in part.document.headline
        part.flaw = diagnose(tree).reason
        if part.flaw is Reason.SCRIPT and is_video and not is_loading(part.document.text):
            part.flaw = Reason.NOT_ARTICLE
    return part


def _file_links(links: list[AttachmentLink], tree: LexborHTMLParser, page: Fetched) -> list[FileLink]:
    """A file on another site is an attachment only if the page says so, as sites keep theirs with a cloud provider."""
    base = base_url(tree, page.url)
    encoding = encoding_of(page.original)
    found = []
    for link in links:
        url = resolve(base, link.href, encoding)
        if url and url != page.url and (link.is_announced or same_site(url, page.url)):
            found.append(FileLink(url, link.text))
    return found


def same_headline(part: Part, other: Part) -> bool:
    """But for a page number, as in 攻略（2）."""
    first, second = (_PAGE_NUMBER.sub("", one.document.headline) for one in (part, other))
    return bool(first) and first == second


def _readings(url: str) -> dict[str, int | None]:
    """The articles that an address may be a page of, with the page's number: None for the article's bare address."""
    bare = re.sub(r"(/index)?(\.\w+|/)?(?=\?|$)", "", without_scheme(url), count=1)
    readings: dict[str, int | None] = {bare: None}
    for found in _PART.finditer(bare):
        article = (bare[: found.start()] + bare[found.end() :]).removesuffix("/index")
        readings[article if "?" in article else article.replace("&", "?", 1)] = int(found[1] or found[2])
    return readings


def steps_between(url: str, other: str) -> int | None:
    """How many pages of one article `other` comes after `url`. None if they are different articles."""
    there = _readings(other)
    for article, number in _readings(url).items():
        if article not in there:
            continue
        if number is None:  # the second page is numbered 1 or 2
            return max((there[article] or 0) - 1, 1) if there[article] else 0
        if (other_number := there[article]) is None:
            return -1
        # /news/7.html and /news/8.html are two articles, not two pages of /news.
        name = article.rpartition("/")[2]
        if re.search(r"(?<!\d)(?!20\d{4,6}$)\d{5}" if f"{article}/" in url else r"\d", name):
            return other_number - number
    return None


def _find_neighbours(part: Part, tree: LexborHTMLParser, page: Fetched) -> None:
    for anchor in find_anchors(tree, page.url, encoding_of(page.original), words=_TURN):
        steps = steps_between(page.url, anchor.url)
        if _BACK.fullmatch(anchor.text):
            if steps is not None and steps < 0:
                part.first_url = part.first_url or anchor.url
        elif not part.next_is_sure and (steps == 1 or (steps is None and _ONWARD.search(anchor.text))):
            part.next_url, part.next_is_sure = anchor.url, steps == 1
