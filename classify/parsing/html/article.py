"""Extract a web page's article, without the site's boilerplate."""

from html import escape
from typing import NamedTuple

from selectolax.lexbor import LexborDocumentOptions, LexborHTMLParser, SelectolaxError

from classify.document import Document
from classify.errors import InputError
from classify.limits import check_size
from classify.parsing.dates import parse_date
from classify.parsing.html.attachments import AttachmentLink, LinkedFiles
from classify.parsing.html.body import find_body
from classify.parsing.html.boilerplate import imprint_lines
from classify.parsing.html.contents import own_abstract, own_keywords, paragraphs_of, spans_of, units_of
from classify.parsing.html.credits import without_credits
from classify.parsing.html.depth import check_nesting
from classify.parsing.html.header_table import header_lines
from classify.parsing.html.headline import find_headline, subtitle_of
from classify.parsing.html.kind import is_cover_note, page_kind
from classify.parsing.html.layout import lay_out
from classify.parsing.html.metadata import read_metadata
from classify.parsing.html.prose import SHORT_TEXT, ArticleEnd, Prose
from classify.parsing.html.published import find_published
from classify.parsing.html.script_data import script_article
from classify.parsing.html.titles import page_title, titled_line


class ParsedPage(NamedTuple):
    document: Document
    #: Each once, in the page's order. They are kept apart, because a document holds no address.
    attachment_links: list[AttachmentLink]


class _Reading(NamedTuple):
    document: Document
    files: LinkedFiles | None = None


def build_tree(markup: str | bytes) -> LexborHTMLParser:
    """Bytes are read as UTF-8. Raises `LimitError` for a page that is too large or too deeply nested."""
    check_size(len(markup))
    utf8 = markup.encode(errors="ignore") if isinstance(markup, str) else markup
    check_nesting(utf8)
    return LexborHTMLParser(utf8, options=LexborDocumentOptions.WO_EVENTS)


def parse_html(
    markup: str | bytes, *, anchor_text: str = "", content_selector: str = "", units: bool = False
) -> Document:
    return parse_tree(build_tree(markup), anchor_text=anchor_text, content_selector=content_selector, units=units)


def parse_tree(
    tree: LexborHTMLParser, *, anchor_text: str = "", content_selector: str = "", units: bool = False
) -> Document:
    return _read(tree, anchor_text, content_selector, units).document


def parse_page(
    tree: LexborHTMLParser, *, anchor_text: str = "", content_selector: str = "", units: bool = False
) -> ParsedPage:
    """Find the lines, weigh them, and pick the body, the headline and the date. The tree is not modified.

    Where the CSS `content_selector` matches any text, that is the body. `anchor_text` is the text of the link that
    led to the page. With `units`, the document also gets its text by element path.
    """
    document, files = _read(tree, anchor_text, content_selector, units)
    return ParsedPage(document, files.distinct() if files else [])


def _read(tree: LexborHTMLParser, anchor_text: str, content_selector: str, units: bool) -> _Reading:
    """The article that the page shows, or else the one that its scripts hold."""
    page = _read_shown(tree, anchor_text, content_selector, units)
    shown = page.document
    if shown.kind == "article" and len(shown.text) >= SHORT_TEXT:
        return page
    metadata = read_metadata(tree, [])
    article = script_article(tree, f"{metadata.title}\n{metadata.headline}\n{shown.headline}\n{anchor_text}")
    if not article:
        return page
    title = escape(article.title)
    rebuilt = build_tree(f"<title>{title}</title><h1>{title}</h1><main>{article.markup}</main>")
    held = _read_shown(rebuilt, anchor_text, "main", units)
    if len(held.document.text) <= 1.5 * len(shown.text) and (shown.kind == "article" or len(shown.text) > SHORT_TEXT):
        return page
    held.document.headline = article.title
    held.document.published = parse_date(article.date) or shown.published or held.document.published
    return held


def _read_shown(tree: LexborHTMLParser, anchor_text: str, content_selector: str, units: bool) -> _Reading:
    if tree.body is None:  # a frameset
        return _Reading(Document(anchor_text=anchor_text, kind="other"))
    layout = lay_out(tree.body, _selected(tree, content_selector), ArticleEnd().is_passed)
    metadata = read_metadata(tree, layout.head)
    imprint = imprint_lines(layout.lines)
    metadata.imprint = " ".join(layout.lines[number].text for number in imprint)
    prose = Prose(layout, titled_line(layout, metadata, anchor_text), imprint)
    body = layout.selected or find_body(prose)
    heading = find_headline(layout, metadata, prose.headline, body)
    headline = heading[-1] if heading else None
    shown_headline = " ".join(layout.lines[number].text for number in heading)
    body = [number for number in body if number not in heading]
    if not layout.selected:
        body = without_credits(prose, body, heading)
    published = find_published(tree, metadata, layout.lines, headline, body)
    kind = "article" if layout.selected else page_kind(prose, body, headline, published)
    files = LinkedFiles(tree, prose, headline, body)
    if kind == "other" and files.links and is_cover_note(prose, headline, published, len(files.links)):
        attached = files.by_line
        kind = "article"
        body = sorted({*attached, *(number for number in body if number < max(attached, default=0))})
    header = header_lines(layout.lines, heading, body) if kind == "article" else []
    title = page_title(metadata, shown_headline)
    document = Document(
        headline=shown_headline or title,
        # The header comes last, so that a summary opens with the text.
        paragraphs=paragraphs_of(layout, body) + list(dict.fromkeys(paragraphs_of(layout, header))),
        subtitle=subtitle_of(layout, headline, body),
        page_title=title,
        published=published.moment,
        spans=spans_of(layout, body),
        anchor_text=anchor_text,
        kind=kind,
    )
    text = f"{document.headline}\n{document.text}"
    document.abstract = own_abstract(metadata.description, text)
    document.keywords = own_keywords(metadata.keywords, text)
    if units:
        document.units = units_of(document, layout, body + header)
    return _Reading(document, files)


def _selected(tree: LexborHTMLParser, selector: str) -> set[int]:
    try:
        return {node.mem_id for node in tree.css(selector)} if selector.strip() else set()
    except SelectolaxError:
        raise InputError("{selector} is not a valid CSS selector", selector=selector) from None
