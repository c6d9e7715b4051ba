"""Reading one downloaded page of an article, and finding its other pages."""

import re
from dataclasses import dataclass

from selectolax.lexbor import LexborHTMLParser

from classify.document import Document
from classify.errors import InputError
from classify.example import Original
from classify.parsing.decoding import decode, encoding_of
from classify.parsing.html import build_tree, parse_tree
from crawler.diagnosis import NOT_FOUND, diagnose
from crawler.lists.anchors import find_anchors
from crawler.reasons import Reason

_NEXT = re.compile(r"\W*([下后後]一?[页頁]|next( page)?)\W*|[>›»]", re.I)
_PREVIOUS = re.compile(r"\W*([上前]一?[页頁]|prev(ious)?( page)?|1)\W*", re.I)
_PART = re.compile(
    r"(?:[_-]p?|/(?:page/)?)(\d{1,2})(?=(?:\.\w+|/)?(?:\?|$))|[?&](?:p|pn|\w*page\w*)=(\d{1,2})(?=&|$)", re.I
)
_PAGER_HINT = re.compile(r">[^<>]{0,8}[上下前后後]一?[页頁]|>\W?2\W?</a>")
#: An error notice is shorter than this, in characters.
_NOTICE_LENGTH = 150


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
    #: Set on any page but the first.
    first_url: str = ""


def read_parts(pages: list[Fetched]) -> list[Part]:
    return [read_part(page) for page in pages]


def read_part(page: Fetched) -> Part:
    if b"\0" in page.original.body[:512] and not page.original.body.startswith((b"\xff\xfe", b"\xfe\xff")):
        return Part(Document(), Reason.FILE)
    try:
        tree = build_tree(markup := decode(page.original))
        part = Part(parse_tree(tree, anchor_text=page.anchor_text, content_selector=page.content_selector))
    except InputError:
        return Part(Document(), Reason.TOO_LARGE)
    if _PAGER_HINT.search(markup):
        _find_neighbours(part, tree, page)
    if _is_error_notice(part.document, page.anchor_text):
        part.flaw = Reason.MISSING
    elif part.document.kind != "article" or not part.document.paragraphs:
        part.flaw = diagnose(tree).reason
    return part


def _is_error_notice(document: Document, anchor_text: str) -> bool:
    """Told from a short article about missing pages by having neither a date nor the headline of its link."""
    if len(text := document.text) > _NOTICE_LENGTH or not NOT_FOUND.search(f"{document.headline}\n{text}"):
        return False
    return not document.published and not (anchor_text and anchor_text[:10] in document.headline)


def split_part(url: str) -> list[tuple[str, int]]:
    """The ways to read an address as an article and the number of one of its pages."""
    bare = re.sub(r"(/index)?(\.\w+|/)?(?=\?|$)", "", url.partition("://")[2], count=1)
    readings = [(bare, 1)]
    for found in _PART.finditer(bare):
        article = (bare[: found.start()] + bare[found.end() :]).removesuffix("/index")
        readings.append((article if "?" in article else article.replace("&", "?", 1), int(found[1] or found[2])))
    return readings


def _find_neighbours(part: Part, tree: LexborHTMLParser, page: Fetched) -> None:
    """The address must agree with the words, as some sites write 下一页 for the next article."""
    here = split_part(page.url)
    for anchor in find_anchors(tree, page.url, encoding_of(page.original)):
        onward, back = _NEXT.fullmatch(anchor.text), _PREVIOUS.fullmatch(anchor.text)
        if anchor.url == page.url or not (onward or back or anchor.text.strip("[]").isdecimal()):
            continue
        there = split_part(anchor.url)
        for article, number in here:
            numbers = [other for name, other in there if name == article]
            if not numbers or not _is_article_address(article, number, here[0][0] == article, there[0][0] == article):
                continue
            if back and (numbers[0] < number or there[0][0] == article):
                part.first_url = part.first_url or anchor.url
            elif numbers[0] == number + 1 and (onward or anchor.text.strip("[]") in (str(number + 1), str(number + 2))):
                part.next_url = part.next_url or anchor.url
            elif numbers[0] == 1 and here[0][0] == article and (onward or anchor.text.strip("[]") == "2"):
                part.next_url = anchor.url  # pages counted from 0


def _is_article_address(article: str, number: int, here_is_bare: bool, there_is_bare: bool) -> bool:
    """/news/7.html and /news/8.html are two articles, not two pages of /news."""
    return here_is_bare or there_is_bare or bool(re.search(r"\d", article.rpartition("/")[2]))
