"""A web page's article, without the site's template."""

from selectolax.lexbor import LexborHTMLParser

from classify.document import Document
from classify.parsing.layout import lay_out


def build_tree(markup: str) -> LexborHTMLParser:
    return LexborHTMLParser(markup)


def parse_html(markup: str, *, anchor_text: str = "", content_selector: str = "", units: bool = False) -> Document:
    return parse_tree(build_tree(markup), anchor_text=anchor_text, content_selector=content_selector, units=units)


def parse_tree(
    tree: LexborHTMLParser, *, anchor_text: str = "", content_selector: str = "", units: bool = False
) -> Document:
    layout = lay_out(tree.body or tree.root)
    scores = {}
    for line in layout.lines:
        if "。" in line.text and not line.linked:
            box = line.box.parent if line.box.tag == "p" else line.box
            scores[box] = scores.get(box, 0) + len(line.text)
    title = node.text(strip=True) if (node := tree.css_first("h1") or tree.css_first("title")) else ""
    if not scores:
        return Document(headline=title, kind="other")
    best = max(scores, key=scores.get)
    paragraphs = [line.text for line in layout.lines[best.start : best.end] if line.linked * 2 < len(line.text)]
    kind = "article" if scores[best] > 60 else "other"
    return Document(headline=title, paragraphs=paragraphs, anchor_text=anchor_text, kind=kind)
