"""Fill a `Document` from the lines that were found to be the article."""

import re
from collections import defaultdict
from itertools import groupby

from classify.document import Document
from classify.parsing.html.boxes import Box, Layout, Line
from classify.parsing.html.headings import HEADINGS

_SPAN_TAGS = {"strong": "b", "em": "i"}
_UNIT_TAGS = {*HEADINGS, "li", "td", "th", "blockquote", "figcaption", "pre"}


def paragraphs_of(layout: Layout, body: list[int]) -> list[str]:
    """A row of a table of data is one paragraph."""
    rows = groupby((layout.lines[number] for number in body), key=lambda line: _data_row(line) or line)
    return [" ".join([line.text for line in lines]) for _, lines in rows]


def _data_row(line: Line) -> Box | None:
    """The line's table row, if the line is a short value alone in its cell."""
    is_value = len(line.text) < 80 and line.box.end - line.box.start == 1 and line.text[-1] != "。"
    return line.row if is_value else None


def spans_of(layout: Layout, body: list[int]) -> list[tuple[str, str]]:
    """The tag and text of the body's headings, then of its emphasised phrases."""
    lines = layout.lines
    spans = [(lines[number].box.tag, lines[number].text) for number in body if lines[number].box.tag in HEADINGS]
    in_body = set(body)
    for number, tag, marked in layout.emphasis:
        if number in in_body and marked.strip():
            spans.append((_SPAN_TAGS.get(tag, tag), " ".join(marked.split())))
    return spans


def own_abstract(description: str, text: str) -> str:
    """The description, if the article has most of a sample of its character pairs. Otherwise it is the site's."""
    samples = [description[start : start + 2] for start in range(0, min(len(description), 120) - 1, 4)]
    found = [sample for sample in samples if sample in text]
    return description if len(found) > len(samples) / 2 else ""


def own_keywords(keywords: str, text: str) -> str:
    """Those that the article uses. The others name the site and its channels."""
    words = re.split(r"[,，;；、|\s]+", keywords)[:30]
    return " ".join(dict.fromkeys(word for word in words if word and word in text))


def units_of(document: Document, layout: Layout, body: list[int]) -> dict[str, str]:
    """The text by element path. The paths are the same on every site, whatever its template."""
    pieces = defaultdict(list)
    pieces["html/head/title"].append(document.page_title)
    pieces["html/head/meta"] += document.abstract, document.keywords
    pieces["html/body/h1"].append(document.headline)
    pieces["html/body/h2"].append(document.subtitle)
    for number in body:
        line = layout.lines[number]
        pieces[f"html/body/article/{line.box.tag if line.box.tag in _UNIT_TAGS else 'p'}"].append(line.text)
    for tag, text in document.spans:
        if tag not in HEADINGS:
            pieces[f"html/body/article/p/{tag}"].append(text)
    return {path: "\n".join(filter(None, texts)) for path, texts in pieces.items() if any(texts)}
