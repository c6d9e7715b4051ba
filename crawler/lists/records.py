"""Reading the JSON or JSONP list behind a page that loads its articles by script."""

import json
import re
from collections import defaultdict
from collections.abc import Iterator
from html import unescape
from itertools import islice
from typing import Any

from classify.parsing.dates import parse_date
from crawler.lists.listing import Listing
from crawler.lists.pager import following_page
from crawler.plan import Link
from crawler.urls import is_file, is_home, resolve

_ADDRESS = re.compile(r"(https?:)?/\S+$|[\w./-]+\.(s?html?|aspx?|php|jsp)(\?\S*)?$")
_ADDRESS_KEY = re.compile(
    r"(doc|article|news|content|detail|page|pc|web|publish|origin)?_?(url|link|href|link_?url)s?", re.I
)
_OTHER_ADDRESS_KEY = re.compile(
    r"im(g|age)|pic|thumb|cover|icon|logo|avatar|video|audio|comment|author|channel|tag", re.I
)
_TITLE_KEY = re.compile(r"title|headline|subject|name", re.I)
_PROMOTED_KEY = re.compile(
    r"hot|rank|recommend|relat|popular|^ads?(_|list|$)|advert|nav|menu|channels|tags|keywords", re.I
)
_DATE_KEY = re.compile(r"(pub(lish(ed)?)?|post|release|p|c|date)?_?(date|time|at)|published", re.I)
_NEXT_KEY = re.compile(r"next(_?page)?(_?url)?", re.I)


def read_records(text: str, url: str) -> Listing:
    groups: dict[tuple[str, ...], list[Link]] = defaultdict(list)
    next_pages = []
    for path, record in _records(_unwrap(text)):
        if link := _link(record, url):
            groups[path].append(link)
        else:
            hrefs = (value for key, value in record.items() if _NEXT_KEY.fullmatch(key) and isinstance(value, str))
            next_pages += [page for href in hrefs if re.search("[/?.]", href) and (page := resolve(url, href))]
    plain = [path for path in groups if not any(map(_PROMOTED_KEY.search, path))] or list(groups)
    for path, links in groups.items():
        for link in links:
            link.own = path in plain
    listed = [link for path in sorted(groups, key=lambda path: path not in plain) for link in groups[path]]
    return Listing(links=listed, next_pages=next_pages[:1] or following_page(url))


def _unwrap(text: str) -> Any:
    """The longest JSON value near the start, whatever call or assignment is written around it."""
    found: list[tuple[int, Any]] = []
    for bracket in islice(re.finditer(r"[\[{]", text[:1000]), 5):
        try:
            value, end = json.JSONDecoder(strict=False).raw_decode(text, bracket.start())
        except (ValueError, RecursionError):
            continue
        found.append((end - bracket.start(), value))
        if end > len(text) / 2:
            break
    return max(found, key=lambda pair: pair[0])[1] if found else None


def _records(top: Any) -> Iterator[tuple[tuple[str, ...], dict[str, Any]]]:
    """Every object, with the keys that lead to it."""
    level: list[tuple[tuple[str, ...], Any]] = [((), top)]
    for _ in range(12):
        yield from ((path, value) for path, value in level if isinstance(value, dict))
        level = [
            (path if isinstance(value, list) else (*path, str(key)), inner)
            for path, value in level
            if isinstance(value, list | dict)
            for key, inner in (enumerate(value) if isinstance(value, list) else value.items())
        ]


def _link(record: dict[str, Any], url: str) -> Link | None:
    texts = {key: value.strip() for key, value in record.items() if isinstance(value, str) and value.strip()}
    keys = [
        key
        for key, value in texts.items()
        if (_ADDRESS_KEY.fullmatch(key) or _ADDRESS.match(value))
        and not (_OTHER_ADDRESS_KEY.search(key) or _NEXT_KEY.fullmatch(key) or is_file(value))
    ]
    if not keys:
        return None
    target = resolve(url, texts[min(keys, key=lambda key: not _ADDRESS_KEY.fullmatch(key))])
    title = min(filter(_TITLE_KEY.search, texts), key=lambda key: ("title" not in key.lower(), len(key)), default="")
    if not target or target == url or is_home(target):
        return None
    dates = (parse_date(str(value)[:50]) for key, value in record.items() if _DATE_KEY.fullmatch(key))
    text = unescape(re.sub(r"<[^<>]*>", "", texts.get(title, "")[:400])).strip()[:200]
    return Link(target, text, published=next(filter(None, dates), None))
