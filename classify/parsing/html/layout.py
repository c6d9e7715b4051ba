"""Turn a page's tree into lines and boxes. It takes one pass, and the tree is kept."""

from collections.abc import Callable, Container, Iterator

from selectolax.lexbor import LexborNode

from classify.limits import MAX_HTML_DEPTH, too_deep
from classify.parsing.html.boxes import Box, Layout, Line
from classify.parsing.html.elements import (
    BLOCK,
    BREAK,
    EMPHASIS,
    HEAD,
    INLINE,
    LINK,
    OTHER_ELEMENT,
    ROLES,
    TEXT,
    UNSEEN,
    is_hidden_inline,
)

_ZERO_WIDTH = str.maketrans("", "", "\u200b\ufeff\u200c\u2060")
_LINES_BETWEEN_CHECKS = 5


def lay_out(
    root: LexborNode, chosen: Container[int] = (), is_enough: Callable[[list[Line]], bool] = lambda lines: False
) -> Layout:
    """This loop meets every node of the page, so it is written for speed: no recursion and few calls.

    `chosen` holds the `mem_id` of each element whose lines are to be `selected`. Without any, the rest of the
    page is left out as soon as the lines so far are enough.
    """
    layout = Layout()
    lines = layout.lines
    boxes = layout.boxes
    box = Box(root, "body", None, 0)
    pieces: list[str] = []
    linked = open_links = next_check = 0
    emphasised: list[tuple[int, int, str]] = []  # the line, first piece and tag of each open emphasis

    def end_line() -> None:
        nonlocal linked
        text = "".join(pieces)
        if "\u200b" in text or "\ufeff" in text or "\u200c" in text or "\u2060" in text:
            text = text.translate(_ZERO_WIDTH)
        if box.tag == "pre":
            lines.extend(Line(" ".join(part.split()), 0, box) for part in text.split("\n") if part.strip())
        else:
            words = text.split()
            if words:
                lines.append(Line(" ".join(words), linked, box))
        linked = 0
        pieces.clear()

    # Most text nodes are the white space between blocks. The iterator skips them; those inside a line are put back.
    children = root.iter(True, True)  # include_text, skip_empty
    outer = BLOCK  # the role of the element whose children these are
    entered: list[tuple[Iterator[LexborNode], int]] = []  # the same two for each of its ancestors
    while True:
        for node in children:
            role, tag = ROLES.get(node.tag_id, OTHER_ELEMENT)
            if pieces and outer == BLOCK:
                previous = node.prev
                if previous is not None and previous.is_empty_text_node:
                    pieces.append(previous.text_content or "")
            if role == TEXT:
                text = node.text_content or ""
                pieces.append(text)
                if open_links:
                    linked += len(text.strip())
                continue
            if role == UNSEEN:
                continue
            if role == BLOCK or (chosen and node.mem_id in chosen):
                if pieces:
                    end_line()
                role = BLOCK
                box = Box(node, tag, box, len(lines))
            elif role == LINK:
                child = node.first_child
                if child is None:
                    continue
                text = (child.text_content or "") if child.next is None else ""
                if text and len(text) < 40:  # most links hold one short text, and need not be entered
                    pieces.append(text)
                    linked += len(text.strip())
                    continue
                if "href" in node.attrs:
                    open_links += 1
                else:
                    role = INLINE
            elif role == BREAK:
                if pieces:
                    end_line()
                continue
            elif role == EMPHASIS:
                emphasised.append((len(lines), len(pieces), tag))
            elif role == HEAD:
                layout.head.append(node)
                continue
            elif node.first_child is None or is_hidden_inline(node):
                continue
            entered.append((children, outer))
            if len(entered) > MAX_HTML_DEPTH:
                raise too_deep(MAX_HTML_DEPTH)
            children = node.iter(True, role == BLOCK)
            outer = role
            break
        else:  # no children are left: close the element
            if outer == BLOCK:
                if pieces:
                    end_line()
                box.end = len(lines)
                if box.parent is None:
                    break
                if box.end > box.start:
                    boxes.append(box)
                box = box.parent
                if next_check <= len(lines):
                    next_check = len(lines) + _LINES_BETWEEN_CHECKS
                    if not chosen and is_enough(lines):
                        entered = [(iter(()), role) for _, role in entered]  # skip every ancestor's other children
            elif outer == LINK:
                open_links -= 1
            elif outer == EMPHASIS:
                number, first, tag = emphasised.pop()
                if number == len(lines) and len(pieces) - first < 20 and len(emphasised) < 3:
                    layout.emphasis.append((number, tag, "".join(pieces[first:])))
            children, outer = entered.pop()
    boxes.append(box)
    if chosen:
        layout.selected = _lines_inside([box for box in boxes if box.node.mem_id in chosen])
    return layout


def _lines_inside(boxes: list[Box]) -> list[int]:
    numbers: list[int] = []
    for box in sorted(boxes, key=lambda box: box.start):
        numbers += range(max(box.start, numbers[-1] + 1 if numbers else 0), box.end)
    return numbers
