"""The links from an article to its attached files."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple
from urllib.parse import unquote

from selectolax.lexbor import LexborHTMLParser, LexborNode

from classify.parsing.html.boilerplate import ends_article
from classify.parsing.html.boxes import Box, Line
from classify.parsing.html.elements import is_block
from classify.parsing.html.prose import SHORT_TEXT, Prose

_SUFFIX = r"\.(?:pdf|docx?|wps|rtf|xlsx?|xlsm|et)"
_FILE_ADDRESS = re.compile(rf"{_SUFFIX}(?:$|[?#&;])", re.IGNORECASE)
_FILE_NAME = re.compile(rf"{_SUFFIX}\b", re.IGNORECASE | re.ASCII)
#: Many sites serve files through a script, and only the words beside the link tell what it is.
_DOWNLOAD_ADDRESS = re.compile(r"down|attach|file", re.IGNORECASE)
_LABEL = re.compile(r"附 ?件|附表|下[载載]")
_ATTACHED = re.compile("附 ?件|附表")
#: A viewer in the page holds the file's address in one of these.
_EMBEDDED = "embed[src], iframe[src], object[data], [pdfsrc]"
_IN_VIEWER = re.compile(r"[?&]file=([^&#]+)")
#: A judgement: how many lines of credits and buttons may stand between the text and its attachments.
_LINES_BETWEEN = 8


class AttachmentLink(NamedTuple):
    #: As the page writes it, so it may be relative.
    href: str
    text: str
    #: The page calls it an attachment or shows it, and does not merely cite it.
    is_announced: bool = True


@dataclass
class LinkedFiles:
    """A page's files. They are looked for only when asked for, as most callers want just the text."""

    tree: LexborHTMLParser
    prose: Prose
    headline: int | None
    body: list[int]

    @cached_property
    def by_line(self) -> dict[int, list[AttachmentLink]]:
        return _attachment_lines(self.prose, self.headline, self.body)

    @cached_property
    def links(self) -> list[AttachmentLink]:
        """In the page's order, with any repeats."""
        links = [link for line_links in self.by_line.values() for link in line_links]
        if sum(self.prose.worth[number] for number in self.body) < SHORT_TEXT:
            links += _embedded_files(self.tree)
        return links

    def distinct(self) -> list[AttachmentLink]:
        by_address: dict[str, AttachmentLink] = {}
        for link in self.links:
            if link.href not in by_address or not by_address[link.href].text:  # an icon's link has no words
                by_address[link.href] = link
        return list(by_address.values())


def _attachment_lines(prose: Prose, headline: int | None, body: list[int]) -> dict[int, list[AttachmentLink]]:
    """By line number, the files that are linked in the text or just under it, but not in a sidebar or footer."""
    if headline is None and not body:
        return {}
    start = body[0] if headline is None else headline + 1
    end = max(body[-1] if body else 0, start) + _LINES_BETWEEN
    found: dict[int, list[AttachmentLink]] = {}
    searched: set[Box] = set()
    is_announced = False
    for number in range(start, len(prose.lines)):
        line = prose.lines[number]
        if number > end:
            break
        is_announced = is_announced or bool(_ATTACHED.search(line.text))
        if not line.linked:
            is_past_text = not body or number > body[-1]
            if is_past_text and "编" not in line.text and ends_article(line.text):  # not at the editor's credit
                break
            continue
        if line.box in searched:
            continue
        searched.add(line.box)
        links = [link for link in (_file_link(node, line, is_announced) for node in _own_links(line.box.node)) if link]
        if links and not _is_in_boilerplate(prose, line.box):
            found[number] = links
            end = max(end, line.box.end + 2)
    return found


def _own_links(element: LexborNode) -> Iterator[LexborNode]:
    """Those in the element's own lines, and not in the blocks inside it."""
    unvisited = list(element.iter())[::-1]
    while unvisited:
        node = unvisited.pop()
        if node.tag == "a":
            yield node
        elif node.first_child and not is_block(node):
            unvisited += list(node.iter())[::-1]


def _file_link(node: LexborNode, line: Line, is_announced: bool) -> AttachmentLink | None:
    """`is_announced` says that the text so far has spoken of attachments."""
    href = (node.attrs.get("href") or "").strip()
    if not href or href.lower().startswith(("#", "javascript:", "mailto:", "data:")):
        return None
    text = node.text()
    is_download = _LABEL.match(line.text) and _DOWNLOAD_ADDRESS.search(href) and "htm" not in href
    if _FILE_ADDRESS.search(href) or _FILE_NAME.search(text) or is_download:
        text = " ".join(text.split())
        is_named = bool(_FILE_NAME.search(text)) and "://" not in text
        return AttachmentLink(href, text or node.attrs.get("title") or "", is_announced or is_named)
    return None


def _is_in_boilerplate(prose: Prose, box: Box | None) -> bool:
    while box and not prose.is_boilerplate(box):
        box = box.parent
    return box is not None


def _embedded_files(tree: LexborHTMLParser) -> list[AttachmentLink]:
    """The files that the page shows in a viewer."""
    links = []
    for node in tree.css(_EMBEDDED):
        attributes = node.attributes
        address = attributes.get("pdfsrc") or attributes.get("src") or attributes.get("data") or ""
        in_viewer = _IN_VIEWER.search(address)
        if in_viewer:
            address = unquote(in_viewer[1])
        if _FILE_ADDRESS.search(address):
            links.append(AttachmentLink(address, attributes.get("title") or ""))
    return links
