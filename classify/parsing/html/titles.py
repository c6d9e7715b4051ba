"""The page's title: the line that repeats it, and the part of it that names no site or channel."""

import re

from classify.parsing.html.boxes import Box, Layout, Line
from classify.parsing.html.headings import HEADINGS, LONGEST_HEADLINE, heading_weight
from classify.parsing.html.metadata import Metadata
from classify.parsing.html.prose import is_link

_NOT_LETTERS = re.compile(r"[\W_丨]+")
_SEPARATOR = re.compile(r"\s*(?:_+|\||--+|[<>»]+|\s[-–—·｜]+\s|(?<![\dA-Za-z])-|-(?![\dA-Za-z]))\s*")
_SITE_NAME = re.compile(
    r"[^\s，：:？！]{0,18}(?:[网網]站?|[日晚早时時商周][报報]|[频頻]道|[门門][户戶]|首[页頁]|在[线線]|政府|大[学學]|[学學]院|"
    r"博客|百科|新[闻聞](?:中心)?|[资資][讯訊]|\.com|\.cn)\W?"
)
#: In lines. Set on sample pages, like the scores and lengths below.
_SMALL_BOX = 25


def letters_of(text: str) -> str:
    return _NOT_LETTERS.sub("", text)


def titled_line(layout: Layout, metadata: Metadata, anchor_text: str) -> int | None:
    """The number of the line that best repeats the page's title, or the link that led to the page."""
    written = [metadata.title, metadata.headline]
    if len(anchor_text) > 7:  # shorter ones say "more" or "details"
        written.append(anchor_text[:LONGEST_HEADLINE])
    titles = {title for title in map(letters_of, written) if title}
    alphabet = set("".join(written))
    best = None
    best_score = 4.9  # at least five shared letters, or fewer in a heading
    for number, line in enumerate(layout.lines):
        text = line.text
        if not best_score / 4.5 < len(text) <= LONGEST_HEADLINE:  # a letter scores at most 1.5 × 3
            continue
        middle = len(text) // 2
        if text[middle] not in alphabet and text[middle // 2] not in alphabet:
            continue  # two characters rule out most lines
        characters = set(text)
        if len(characters & alphabet) < len(characters) / 2:
            continue
        letters = letters_of(text)
        shared = max([_overlap(letters, title) for title in titles], default=0)
        if shared * 3 <= best_score:
            continue
        heading = heading_weight(line)
        score = shared * (1 + heading / 2)
        if is_link(line):
            score *= 0.4
        if score > best_score and _is_unseen(line):
            score *= 0.4
        if score > best_score and (heading or len(letters) > 5) and not names_site(text, metadata):
            best = number
            best_score = score
    return best


def _is_unseen(line: Line) -> bool:
    """Whether it is in a small hidden box or a share box, which repeat the page's title whole."""
    box: Box | None = line.box
    while box and box.parent and box.end - box.start < _SMALL_BOX:
        if "display:none" in box.names or (box.tag not in HEADINGS and line.box is box and "share" in box.names):
            return True
        box = box.parent
    return False


def _overlap(line: str, title: str) -> float:
    """How many letters they share. A title starts with its headline more often than it ends with it."""
    if line in title:
        if title.startswith(line):
            return len(line) * 1.5
        return len(line) * 0.5 if title.endswith(line) else len(line)
    if 8 < len(line) < 2 * len(title) and (line[2:4] in title or line[-4:-2] in title):
        # Titles get shortened, and headlines get a label or a second clause.
        shared = sum(line[at : at + 3] in title for at in range(len(line) - 2))
        if shared > 0.55 * len(line):
            return shared * shared / len(line)
    return 0


def names_site(text: str, metadata: Metadata) -> bool:
    if text in (metadata.site, metadata.channel) or (len(text) > 2 and text in metadata.imprint):
        return True
    # A headline too may end in 学院 or 网, but then the title opens with it and goes on to the site.
    opens_title = len(text) > 7 and metadata.title.startswith(text) and text != metadata.title
    return len(text) < 13 and not opens_title and text != metadata.headline and bool(_SITE_NAME.fullmatch(text))


def page_title(metadata: Metadata, headline: str) -> str:
    """The page's title without the names of its site and channel."""
    if headline and letters_of(headline) in letters_of(metadata.title + metadata.headline):
        return headline
    for title in (metadata.headline, metadata.title):
        parts = [part for part in _SEPARATOR.split(title) if part and not names_site(part, metadata)]
        if headline:
            pairs = {headline[at : at + 2] for at in range(len(headline) - 1)}
            parts = [part for part in parts if sum(pair in part for pair in pairs) > 2]
        if parts:
            return parts[0] if len(parts[0]) > 7 else max(parts, key=len)
    return ""
