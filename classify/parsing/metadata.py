"""What a page says about itself in <title>, <meta> and JSON-LD."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from functools import lru_cache

from selectolax.lexbor import LexborHTMLParser

_PUBLISHED = re.compile(r"pub.*(?:date|time)|date.*(?:pub|issued|creat)|published|release_?date|create_?(?:at|time)")
_NAMES = {
    "headline": "og:title articletitle twitter:title headline",
    "site": "og:site_name sitename application-name",
    "channel": "columnname",
    "description": "description og:description",
    "keywords": "keywords news_keywords",
    "published": "date dc.date",
}
_FIELD_OF = {name: field for field, names in _NAMES.items() for name in names.split()}


@dataclass(slots=True)
class Metadata:
    title: str = ""
    headline: str = ""
    site: str = ""
    channel: str = ""
    description: str = ""
    keywords: str = ""
    published: str = ""
    #: The lines at the foot of the page that say whose site it is.
    imprint: str = ""


def read_metadata(tree: LexborHTMLParser) -> Metadata:
    values: dict[str, str] = {}
    for field, value in _statements(tree):
        if value := " ".join(value[:1000].split()):
            values.setdefault(field, value)
    return Metadata(**values)


def _statements(tree: LexborHTMLParser) -> Iterator[tuple[str, str]]:
    for node in tree.css("title, meta"):  # broken markup leaves them anywhere
        if node.tag == "meta":
            attributes = node.attributes
            name = attributes.get("property") or attributes.get("name") or attributes.get("itemprop") or ""
            if field := _field(name[:50]):
                yield field, attributes.get("content") or ""
        elif node.parent and node.parent.tag not in ("svg", "symbol", "g", "path"):  # not an icon's title
            yield "title", node.text()


@lru_cache(maxsize=1024)
def _field(name: str) -> str:
    name = name.lower().strip()
    return _FIELD_OF.get(name) or ("published" if _PUBLISHED.search(name) else "")
