"""How much a line's markup makes it look like a headline."""

import re

from classify.parsing.html.boxes import Line

#: How strongly each tag suggests a headline. Set on sample pages: see the package's docstring.
HEADINGS = {"h1": 3.0, "h2": 2.0, "h3": 1.5, "h4": 1.0, "h5": 0.5, "h6": 0.5}
LONGEST_HEADLINE = 150

_TITLE_NAME = re.compile(r"tit|headline|biaoti|\bbt\b")
_LARGE = re.compile(r'font-size: ?(?:1[89]|[23]\d)|size="\+?[4-7]|bold|class="[^"]*(?:tit|big)', re.IGNORECASE)


def heading_weight(line: Line) -> float:
    """From 0 to 4: the weight of its tag, plus 1 for a class or id such as "title"."""
    box = line.box
    if box.end - box.start > 3:
        return 0
    parent = box.parent
    if box.tag not in HEADINGS and parent and parent.end - parent.start <= 2:
        box = parent if parent.tag in HEADINGS or not box.names else box
    if "logo" in box.names:
        return 0
    weight = HEADINGS.get(box.tag, 0)
    return weight + 1 if _TITLE_NAME.search(box.names) else weight


def looks_large(line: Line) -> bool:
    """Old pages mark a headline with a font, not with a heading."""
    return line.box.end - line.box.start <= 2 and bool(_LARGE.search((line.box.node.html or "")[:400]))
