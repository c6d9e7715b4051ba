"""A web page's article, without the site's template."""


from selectolax.lexbor import LexborDocumentOptions, LexborHTMLParser

from classify.document import Document
from classify.limits import check_size
from classify.parsing.body import BodyFinder
from classify.parsing.headline import heading_above, title_without_site, titled_line
from classify.parsing.kind import judge_kind
from classify.parsing.layout import lay_out
from classify.parsing.metadata import read_metadata
from classify.parsing.nesting import check_nesting
from classify.parsing.published import find_published

_SPAN_TAGS = {"strong": "b", "em": "i"}


def build_tree(markup: str) -> LexborHTMLParser:
    """Raises `LimitError` for a page that is too large or too deeply nested."""
    check_size(len(markup))
    check_nesting(markup)
    return LexborHTMLParser(markup, options=LexborDocumentOptions.WO_EVENTS)


def parse_html(markup: str, *, anchor_text: str = "", content_selector: str = "", units: bool = False) -> Document:
    return parse_tree(build_tree(markup), anchor_text=anchor_text, content_selector=content_selector, units=units)


def parse_tree(
    tree: LexborHTMLParser, *, anchor_text: str = "", content_selector: str = "", units: bool = False
) -> Document:
    """The tree is left as it is. Where the CSS `content_selector` matches any text, that is the article."""
    metadata = read_metadata(tree)
    layout = lay_out(tree.body or tree.root)
    lines = layout.lines
    headline = titled_line(layout, metadata)
    finder = BodyFinder(layout, headline)
    body = finder.find()
    if headline is None and body:
        headline = heading_above(layout, body[0], metadata)
    body = [number for number in body if number != headline]
    document = Document(
        headline=title_without_site(metadata) if headline is None else lines[headline].text,
        paragraphs=[lines[number].text for number in body],
        page_title=title_without_site(metadata),
        abstract=metadata.description,
        keywords=metadata.keywords,
        published=find_published(tree, metadata, lines, headline, body),
        anchor_text=anchor_text,
    )
    document.kind = judge_kind(finder, body, headline, document.published is not None)
    return document
