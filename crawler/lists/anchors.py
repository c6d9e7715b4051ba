"""A page's links, and which of them look like links to articles."""

import re
from collections import Counter
from dataclasses import dataclass
from itertools import islice

from selectolax.lexbor import LexborHTMLParser, LexborNode

from crawler.urls import is_file, is_home, resolve

MAX_LINKS = 10_000
#: In Chinese characters, or Latin words.
HEADLINE_LENGTH = 7
_UNIT = re.compile(r"[^\W\x00-\x7f]|[A-Za-z]+|\d+")
_QUOTED_ADDRESS = re.compile(r"""['"]([^'"\s<>]*(?:/[^'"\s<>]+|\.(?:s?html?|aspx?|php|jsp)\b[^'"\s<>]*))['"]""")
_ID = re.compile(r"\d{6}|20\d\d[-/]?\d\d[-/]?\d\d|(?=[a-z]{0,24}\d)[0-9a-z]{12}", re.I)
_VARIABLE = re.compile(r"(?=[a-z]{0,24}\d)[0-9a-z]{12,}|\d+", re.I)
_FOLDER = re.compile(r"/((index|default|main)[_-]?\d*\.\w+)?$", re.I)
_READ_MORE = re.compile(r"\W*([详詳][细細情]|(?:[阅閱][读讀]|查看)?全文|read more)?\W*", re.I)
_LIST = re.compile(
    r"[/?&](tags?|search|so|login|register|author|users?|category|topics?|zt\w{0,3}|zhuanti|special|comments?"
    r"|\w{0,20}list(?![a-z])[\w-]*|node_\d+|columns?|channel)([/.=?]|$)",
    re.I,
)


@dataclass(eq=False, slots=True)
class Anchor:
    url: str
    text: str
    node: LexborNode


def base_url(tree: LexborHTMLParser, url: str) -> str:
    base = tree.css_first("base[href]")
    return (base and resolve(url, base.attrs.get("href") or "")) or url


def find_anchors(tree: LexborHTMLParser, url: str, encoding: str, words: re.Pattern[str] | None = None) -> list[Anchor]:
    """All, or those whose text is `words`."""
    base, anchors = base_url(tree, url), []
    for node in tree.css("a, [onclick*='open('], [onclick*='location']")[:MAX_LINKS]:
        if words and not words.fullmatch(text_of(node)):
            continue
        attributes = node.attributes
        href = (attributes.get("href") or "").strip()
        if not href or href.lower().startswith(("#", "javascript:")):
            scripted = _QUOTED_ADDRESS.search(f"{href} {attributes.get('onclick')}"[:500])
            href = scripted[1] if scripted else ""
        if href and (target := resolve(base, href, encoding)):
            anchors.append(Anchor(target, _words(node, (attributes.get("title") or "")[:200]), node))
    return anchors


def text_of(node: LexborNode) -> str:
    """Only its start, so that nested links cost no more than others."""
    pieces = (inner.text_content or "" for inner in islice(node.traverse(include_text=True), 60))
    return " ".join("".join(piece[:1000] for piece in pieces).split())[:200]


def _words(node: LexborNode, title: str) -> str:
    """Lists cut long headlines short, and keep the whole in the title."""
    text = text_of(node)
    if (
        len(text) > 60 and node.tag == "a" and (heading := node.css_first("h1, h2, h3, h4, h5, [class*=tit]"))
    ):  # a whole card is linked
        text = text_of(heading) or text
    if not text and node.tag == "a" and (image := node.css_first("img")):
        text = image.attrs.get("alt") or ""
    return (title if title.strip().startswith(text.rstrip(".…")) and title.strip() else text).strip()[:200]


def is_headline(text: str) -> bool:
    return len(_UNIT.findall(text, 0, 80)) >= HEADLINE_LENGTH


def has_id(url: str) -> bool:
    return bool(_ID.search(url.split("/", 3)[3]))


def is_numbered_page(url: str) -> bool:
    tail = "/" + url.split("/", 3)[3]
    return not (_LIST.search(tail) or _FOLDER.search(tail)) and bool(re.search(r"\d", tail.rpartition("/")[2]))


def shape(url: str) -> str:
    """What the addresses of one site's articles have in common: /2024/0809/c12-345.html is //#-#.html."""
    path, _, query = url.split("/", 3)[3].partition("?")
    *folders, name = path.split("/")
    name = re.sub(r"^([a-z%0-9]+-){2,}[a-z%0-9]+", "#", _VARIABLE.sub("#", name), flags=re.I)
    depth = 0 if name[0:1].isalpha() and _ID.search(path.rpartition("/")[2]) else len(folders)
    return "/" * depth + name + "?" + re.sub(r"=[^&]*", "", query)


def article_like(anchors: list[Anchor]) -> set[str]:
    """The addresses that seem to be articles: by their words, or by their likeness to those with a headline."""
    words: dict[str, str] = {}
    for anchor in anchors:
        if not is_file(anchor.url) and not is_home(anchor.url):
            words[anchor.url] = max(words.get(anchor.url, ""), anchor.text, key=len)
    shapes = {url: shape(url) for url in words}
    headlined = {url for url, text in words.items() if is_headline(text)}
    peers, all_peers = Counter(shapes[url] for url in headlined), Counter(shapes.values())
    ids_are_usual = sum(map(has_id, headlined)) > max(10, 0.8 * len(headlined))

    def plausible(url: str) -> bool:
        tail = "/" + url.split("/", 3)[3]
        mostly_headlines = peers[shapes[url]] >= max(2, all_peers[shapes[url]] / 2)
        if _LIST.search(tail) and not (has_id(url) and url in headlined):
            return url in headlined and mostly_headlines and peers[shapes[url]] >= 5
        if _FOLDER.search(tail) or (ids_are_usual and not has_id(url)):
            return url in headlined and (has_id(url) or (mostly_headlines and peers[shapes[url]] >= 3))
        if url in headlined or (has_id(url) and peers[shapes[url]] >= 2 and _READ_MORE.fullmatch(words[url])):
            return True
        return mostly_headlines and bool(re.search(r"\d", tail))

    def numbered_page(url: str) -> bool:
        return is_numbered_page(url) and (has_id(url) or (len(words[url]) >= 3 and all_peers[shapes[url]] >= 2))

    found = set(filter(plausible, words))
    # A list whose headlines are all short.
    return found | set(filter(numbered_page, words)) if len(found) < len(words) / 2 and len(found) < 12 else found
