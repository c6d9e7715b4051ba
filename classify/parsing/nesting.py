"""Refuse HTML that would cost the parser quadratic time or memory, before it is parsed.

An HTML parser searches its open elements at each tag, and copies every unclosed <b> or <font> into each later block.
"""

import re
from collections import Counter

from classify.errors import LimitError
from classify.limits import MAX_HTML_DEPTH, MAX_TAGS, check_tags, too_deep

_FORMATTING = {"b", "big", "code", "em", "font", "i", "nobr", "s", "small", "strike", "strong", "tt", "u"}
_VOID = {"area", "base", "br", "col", "embed", "hr", "img", "input", "link", "meta", "param", "source", "track", "wbr"}
#: The next of its kind closes each of these, so they cannot pile up.
_SELF_ENDING = {"a", "body", "dd", "dt", "form", "head", "html", "li", "option", "p", "tbody", "td", "th", "tr"}
#: The parser keeps only three identical copies, so just those with attributes can pile up.
_DISTINCT_FORMATTING = re.compile(rf"<(?=[bcefinstuBCEFINSTU])(?i:{'|'.join(sorted(_FORMATTING))})[\s/]")
_TAG = re.compile(
    r"<(?:!--.*?(?:-->|\Z)|(script|style|textarea)\b.*?(?:</\1|\Z)|(/?)([a-z][^\s/<>]*+)([^<>]*+))", re.I | re.S
)
_HARMLESS_TAGS = 10_000
_MOST_COPIES = 2 * MAX_TAGS
_MOST_SEARCH_STEPS = 200_000_000


def check_nesting(markup: str) -> None:
    tags = markup.count("<")
    check_tags(tags)
    if tags < _HARMLESS_TAGS and tags * len(_DISTINCT_FORMATTING.findall(markup)) < _MOST_COPIES:
        return
    stack: list[str] = []
    open_count: Counter[str] = Counter()
    unclosed: dict[str, list[str]] = {name: [] for name in _FORMATTING}
    distinct: Counter[str] = Counter()
    copies = steps = 0
    for _, closing, name, attributes in _TAG.findall(markup):
        name = name.lower()
        if name in _FORMATTING:
            if not closing:
                unclosed[name].append(name + attributes)
                distinct[name + attributes] += 1
            elif unclosed[name]:
                distinct[tag := unclosed[name].pop()] -= 1
                if not distinct[tag]:
                    del distinct[tag]
        elif not closing:
            copies += len(distinct)
        if closing:
            # An inline element's end tag closes no block that was opened inside it.
            if open_count[name] and (stack[-1] == name or (name != "span" and name not in _FORMATTING)):
                while (closed := stack.pop()) != name:
                    open_count[closed] -= 1
                open_count[name] -= 1
        elif name and name not in _VOID and name not in _SELF_ENDING:
            stack.append(name)
            open_count[name] += 1
        steps += len(stack)
        if len(stack) > MAX_HTML_DEPTH:
            raise too_deep(MAX_HTML_DEPTH)
        if copies > _MOST_COPIES or steps > _MOST_SEARCH_STEPS:
            raise LimitError("it has too many deeply nested or unclosed elements")
