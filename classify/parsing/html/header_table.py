"""The table above an official document, with its index number, issuer and document number (发文字号)."""

import re

from classify.parsing.html.boxes import Line

_LABEL = re.compile(
    r"(?:索 ?引 ?[号號]|[发發] ?文 ?字? ?[号號]|文件[编字]号|文 ?[号號]|[发發][文布佈][机機][关關构構]|"
    r"[发發]文[单單]位|主[题題]分[类類]|成文日期|公文种类|有 ?效 ?性|(?:实施|生效|废止)日期)(?: ?[:：]| |$)"
)
_DOCUMENT_NUMBER = re.compile(r"\w ?[〔\[［【﹝(（] ?(?:19|20)\d\d ?[〕\]］】﹞)）] ?第?\d+ ?[号號]")
#: Judgements: how many lines above the text the table may start, and how long a line of it may be.
_LINES_ABOVE = 40
_LONGEST_LINE = 200


def header_lines(lines: list[Line], heading: range, body: list[int]) -> list[int]:
    """The numbers of its lines that are not in the body already. A document number alone under the headline counts."""
    if not body:
        return []
    near = range(max(0, body[0] - _LINES_ABOVE), min(body[0] + _LINES_ABOVE, body[-1]))
    if not any("号" in lines[number].text or "號" in lines[number].text for number in near):
        return []
    short = [number for number in near if len(lines[number].text) < _LONGEST_LINE and not lines[number].linked]
    labels = [number for number in short if _LABEL.match(lines[number].text)]
    under_headline = range(heading.stop, body[0]) if heading else ()
    found = {
        number
        for number in short
        if _DOCUMENT_NUMBER.search(lines[number].text) and (number in under_headline or number in labels)
    }
    for number in labels:
        found.add(number)
        is_value_apart = _LABEL.fullmatch(lines[number].text)
        if is_value_apart and number + 1 in short:
            found.add(number + 1)
    return sorted(found.difference(body, heading))
