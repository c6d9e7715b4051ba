"""Model-written pages, each after a public bug report against another tool."""

import json
from pathlib import Path

import pytest

from classify.example import Original
from classify.parsing.originals import parse_original, parse_parts

FOLDER = Path(__file__).with_name("cases")
CASES = [json.loads(line) for line in (FOLDER / "cases.jsonl").read_text(encoding="utf-8").splitlines()]


@pytest.mark.parametrize("with_header", [True, False], ids=["served", "saved"])
@pytest.mark.parametrize("case", CASES, ids=lambda case: case["file"])
def test_case(case, with_header):
    content_type = case["content_type"] if with_header else ""
    document = parse_original(Original((FOLDER / case["file"]).read_bytes(), content_type=content_type))
    assert (document.kind, document.headline) == ("article", case["title"])
    assert document.published.date().isoformat() == case["published"]
    assert [words for words in case["must_contain"] if words not in document.text] == []
    assert [words for words in case["must_not_contain"] if words in document.text] == []
    assert len(document.paragraphs) >= 3


def test_the_pages_of_an_article_are_joined_without_the_repeated_lead():
    lead, first, second = "导读：环湖公路适合安排三天。", "第一天从东岸的县城出发。", "第三天沿南岸返回县城。"
    pages = [
        f"<title>自驾环湖攻略</title><h1>自驾环湖攻略</h1><div><p>{lead}<p>{text}</div>" for text in (first, second)
    ]
    document = parse_parts([Original(page.encode()) for page in pages], units=True)
    assert document.paragraphs == [lead, first, second]
    assert document.units["html/body/article/p"] == document.text
