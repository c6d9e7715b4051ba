import pytest
from hypothesis import given
from hypothesis import strategies as st

from classify.errors import LimitError
from classify.limits import MAX_DOCUMENT_BYTES, MAX_TAGS
from classify.parsing.html.article import parse_html

SENTENCE = "这是一个很普通的句子，用来填充篇幅。"
PAST_A_LIMIT = {
    "size": "x" * (MAX_DOCUMENT_BYTES + 1),
    "tags": "<br>" * (MAX_TAGS + 1),
    "blocks, found after parsing": "<div>" * 5000,
    "blocks": "<div>" * 50_000,
    "items": "<li><dd>" * 20_000,
    "blocks that an end tag cannot close": "<a><div></a>" * 20_000,
    "formatting copied into each block": "<p>" + "".join(f"<b id={n}>" for n in range(3000)) + "<p>x" * 3000,
    "formatting in capitals": "<p>" + "".join(f"<FONT id={n}>" for n in range(3000)) + "<p>x" * 3000,
    "attributes": "<p " + " ".join(f"a{n}" for n in range(50_000)) + ">",
}
LARGE = {
    "paragraphs without end tags": f"<p>{SENTENCE}" * 12_000,
    "a table without end tags": "<table>" + f"<tr><td><font size=2>{SENTENCE}" * 6000,
    "icons": "<svg>" + "<path d='M0 0'/>" * 12_000 + f"</svg><p>{SENTENCE}",
    "markup in a script": "<script>" + "'<div>'+" * 12_000 + f"</script><p>{SENTENCE}",
    "an inline picture": f"<img src='data:,{'A' * 200_000}'><p>{SENTENCE}",
}


@pytest.mark.parametrize("name", PAST_A_LIMIT)
def test_a_page_past_a_limit_is_refused(name):
    with pytest.raises(LimitError):
        parse_html(PAST_A_LIMIT[name])


@pytest.mark.parametrize("name", LARGE)
def test_a_large_sloppy_page_is_read_whole(name):
    assert parse_html(LARGE[name]).text.count(SENTENCE) == LARGE[name].count(SENTENCE)


TAGS = ["div", "p", "h1", "a href=x", "b", "table", "td", "li", "pre", "br", "title", "div class=comment", "span"]
TEXTS = [SENTENCE, SENTENCE * 5, "新建体育公园的通知", "2024-03-05", "责任编辑：小林", " ", "\u200b", "版权所有"]
PIECES = [*TEXTS, *(f"<{tag}>" for tag in TAGS), *(f"</{tag.split()[0]}>" for tag in TAGS)]


@given(st.lists(st.sampled_from(PIECES), min_size=10, max_size=60).map("".join))
def test_tag_soup_gives_clean_paragraphs_and_never_more_text_than_it_has(markup):
    document = parse_html(markup, units=True)
    assert all(paragraph and paragraph == paragraph.strip() for paragraph in document.paragraphs)
    assert document.text.count(SENTENCE) <= markup.count(SENTENCE)
