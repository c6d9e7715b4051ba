"""XML of any vocabulary. The common names for a title, an abstract, keywords and a date are recognised."""

import re
from collections import defaultdict
from collections.abc import Iterator
from datetime import datetime
from html.entities import html5

from lxml import etree

from classify.document import Document
from classify.errors import InputError, LimitError
from classify.limits import MAX_XML_DEPTH, check_tags, too_deep
from classify.parsing.dates import parse_date

_NAMES = {
    "headline": "title article-title articletitle headline hl1 contenttitle doctitle 标题 標題 题名",
    "subtitle": "subtitle sub-title hl2 副标题 副標題",
    "abstract": "abstract summary description 摘要",
    "keywords": "kwd keyword keywords 关键词 关键字 關鍵詞",
    "published": "pub-date pubdate published date issued pubtime publishtime 日期 发布时间 发布日期",
}
_FIELD_OF = {name: field for field, names in _NAMES.items() for name in names.split()}
_SPAN_OF = {"b": "b", "bold": "b", "strong": "b", "i": "i", "italic": "i", "em": "i", "u": "u", "underline": "u"}
_LONGEST_PATH = 1000


def parse_xml(text: str, *, units: bool = False) -> Document:
    """DTDs and external entities are never fetched."""
    root = _parse(text)
    if _name(root).lower() == "html":
        from classify.parsing.html import parse_html

        return parse_html(text, units=units)
    document = Document()
    _read_element(root, document, "")
    if units:
        pieces = defaultdict(list)
        for path, piece in _text_by_path(root, _name(root)):
            pieces[path].append(piece)
        document.units = {path: "\n".join(texts) for path, texts in pieces.items()}
    return document


def _parse(text: str) -> etree._Element:
    check_tags(text.count("<"))
    # A DTD that is not fetched leaves its character entities undefined. They are nearly always HTML's.
    text = re.sub(r"&(?!amp;|lt;|gt;|quot;|apos;)(\w+;)", _character_reference, text.lstrip())
    parser = etree.XMLParser(
        encoding="utf-8",
        resolve_entities="internal",
        no_network=True,
        load_dtd=False,
        remove_comments=True,
        remove_pis=True,
    )
    try:
        return etree.fromstring(text.encode(errors="replace"), parser)
    except etree.XMLSyntaxError as error:
        if "depth" in error.msg:
            raise too_deep(MAX_XML_DEPTH) from None
        if "amplification" in error.msg:
            raise LimitError("its entities expand to many times its size") from None
        raise InputError("it is not well-formed XML: {reason}", reason=error.msg) from None


def _character_reference(entity: re.Match[str]) -> str:
    return "".join(f"&#{ord(character)};" for character in html5.get(entity[1], "")) or entity[0]


def _name(element: etree._Element) -> str:
    return element.tag.rpartition("}")[2]


def _squeezed(text: str | None) -> str:
    return " ".join(text.split()) if text else ""


def _read_element(element: etree._Element, document: Document, field: str) -> None:
    """An element with text of its own is a paragraph, and its children are inline. Any other is a container."""
    name = _name(element).lower()
    own_field = _FIELD_OF.get(name, "")
    if own_field == "published" and not document.published:
        document.published = _date(element)
    has_text = _squeezed(element.text) or any(child.tail and not child.tail.isspace() for child in element)
    if not has_text and (field or own_field != "headline" or document.headline):
        for child in element:
            _read_element(child, document, field or own_field)
        return
    text = "".join(element.itertext())
    field = field or own_field
    if field in ("headline", "subtitle") and not getattr(document, field):
        setattr(document, field, _squeezed(text))
        return
    if field in ("abstract", "keywords") and len(so_far := getattr(document, field)) < 5000:
        setattr(document, field, f"{so_far} {_squeezed(text)}".strip())
    elif name == "title":
        document.spans.append(("h2", _squeezed(text)))
    document.paragraphs += filter(None, map(_squeezed, re.split(r"\n\s*\n|(?<=[。！？”])\s*\n", text)))
    for inline in element.iter():
        if (tag := _SPAN_OF.get(_name(inline))) and (marked := _squeezed(inline.text)):
            document.spans.append((tag, marked))


def _date(element: etree._Element) -> datetime | None:
    parts = {_name(child): child.text for child in element}
    return parse_date(element.text or "") or parse_date(f"{parts.get('year')}-{parts.get('month')}-{parts.get('day')}")


def _text_by_path(element: etree._Element, path: str) -> Iterator[tuple[str, str]]:
    if text := _squeezed(element.text):
        yield path, text
    for child in element:
        yield from _text_by_path(child, f"{path}/{_name(child)}"[:_LONGEST_PATH])
        if text := _squeezed(child.tail):
            yield path, text
