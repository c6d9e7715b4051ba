"""Reading RSS, Atom and sitemaps."""

import re
from datetime import datetime

from lxml import etree

from classify.parsing.dates import parse_date
from crawler.lists.listing import Listing
from crawler.plan import Link
from crawler.urls import resolve

_NEXT_PAGE = ("{*}link[@rel='next']", "{*}channel/{*}link[@rel='next']")
_BARE_AMPERSAND = re.compile(r"(<!\[CDATA\[.*?(?:\]\]>|\Z))|&(?!(?:amp|lt|gt|quot|apos|#x?[0-9a-fA-F]+);)", re.S)


def read_feed(text: str, url: str) -> Listing:
    # Feeds are often ill-formed, and a bare ampersand in a link must survive.
    text = _BARE_AMPERSAND.sub(lambda found: found[1] or "&amp;", text[text.index("<") :])
    parser = etree.XMLParser(encoding="utf-8", recover=True, resolve_entities=False, no_network=True)
    root = etree.fromstring(text.encode(errors="replace"), parser, base_url=url)
    if root is None:
        return Listing()
    pages = [link.get("href", "") for path in _NEXT_PAGE for link in root.iterfind(path)]
    return Listing(
        links=_links(list(root.iter("{*}item", "{*}entry")) + _newest_first(root, "url"), url),
        sections=[link.url for link in _links(_newest_first(root, "sitemap"), url)],
        next_pages=[page for href in pages[:1] if (page := resolve(url, href))],
    )


def _newest_first(root: etree._Element, tag: str) -> list[etree._Element]:
    return sorted(root.iterfind(f"{{*}}{tag}"), key=lambda entry: entry.findtext("{*}lastmod") or "", reverse=True)


def _links(entries: list[etree._Element], url: str) -> list[Link]:
    return [
        Link(target, " ".join((entry.findtext(".//{*}title") or "").split())[:200], published=_date(entry))
        for entry in entries
        if (href := _address(entry)) and (target := resolve(entry.base or url, href))
    ]


def _date(entry: etree._Element) -> datetime | None:
    """Not a sitemap's `lastmod`, which is often the time that the sitemap was made."""
    stated = next(entry.iter("{*}pubDate", "{*}published", "{*}date", "{*}publication_date"), None)
    return parse_date(stated.text or "") if stated is not None else None


def _address(entry: etree._Element) -> str:
    for node in entry.iterchildren("{*}loc", "{*}link"):
        if node.get("rel", "alternate") == "alternate" and (href := (node.get("href") or node.text or "").strip()):
            return href
    guid = (entry.findtext("{*}guid") or "").strip()
    return guid if guid.startswith("http") else ""
