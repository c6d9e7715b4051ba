import random
import re
from datetime import date, datetime, timedelta

import pytest

from classify.parsing.dates import BEIJING
from tests.support.archive import add, page_item
from webapp.ingest.archive import store
from webapp.pages.categories import category_named
from webapp.search import results
from webapp.search.engine.matches import UNCATEGORIZED, Filters
from webapp.search.highlights import highlight, snippet
from webapp.search.models import Entry
from webapp.search.results import Search

#: Each spelling beside what it should match, written out so that the scan owes nothing to the product's folding.
SPELLINGS = dict(zip("体體育国國⻓長aAａ1１，,%_'\\*𠮷𠾷 ", "体体育国国长长aaa11,,%_'\\*𠮷𠾷 ", strict=True))


def plain(text):
    spaced = " ".join("".join(map(SPELLINGS.get, text)).split())
    return re.sub(" ?([体育国长𠮷𠾷]) ?", r"\1", spaced)


@pytest.fixture
def corpus(db, monkeypatch):
    """By page id, newest first: the plain headline and text."""
    monkeypatch.setattr("webapp.search.engine.segments._BUCKET_POSTINGS", 50)  # as if it were a large batch
    chance = random.Random(7)
    texts = [tuple("体" + "".join(chance.choices(list(SPELLINGS), k=size)) for size in (4, 40)) for _ in range(120)]
    days = [datetime(2024, 1, 1, tzinfo=BEIJING) + timedelta(hours=chance.random() * 999) for _ in texts]
    ids = store([page_item(text, title, day) for (title, text), day in zip(texts, days, strict=True)]).ids
    newest_first = sorted(zip(days, ids, texts, strict=True), reverse=True)
    return {page_id: tuple(map(plain, parts)) for _, page_id, parts in newest_first}


def random_query(chance, corpus, depth=3, in_title=False):
    """A query in one of the ways to type it, and the pages that a scan finds for it."""
    kind = chance.choice(["term", "and", "or", "or", "not", "title"]) if depth else "term"
    if kind == "term":
        term = "".join(chance.choices(list(SPELLINGS), k=chance.choice([1, 2, 2, 3, 4]))).strip() or "体"
        quotes = ['"{}"', "“{}”", "「{}」", "『{}』"] + [" {} "] * 4 * (" " not in term)
        searched = slice(1 if in_title else 2)
        found = {pk for pk, parts in corpus.items() if any(plain(term) in part for part in parts[searched])}
        return chance.choice(quotes).format(term), found
    one, found = random_query(chance, corpus, depth - 1, in_title or kind == "title")
    if kind == "title":
        return chance.choice([" title:", " Ｔｉｔｌｅ：", " 标题："]) + one.lstrip(), found
    if kind == "not":
        # A minus excludes from its whole bracket, so it needs its own.
        return chance.choice([" NOT {}", " ＮＯＴ {}", " (-({}))", " （－（{}））"]).format(one), corpus.keys() - found
    other, also = random_query(chance, corpus, depth - 1, in_title)
    operator = chance.choice([" ", "AND", " ＡＮＤ ", "&&"] if kind == "and" else ["OR", " OR ", "ＯＲ", "|"])
    typed = chance.choice([" ({})", " （{}）"]).format(one + operator + other)
    return typed, found & also if kind == "and" else found | also


@pytest.mark.parametrize("limits", [{}, {"COUNT_LIMIT": 12, "SHORTLIST": 6, "READ_LIMIT": 20}], ids=["small", "large"])
def test_search_agrees_with_a_substring_scan(corpus, limits, monkeypatch):
    for name, value in limits.items():  # so that a small archive takes a large one's paths
        monkeypatch.setattr(results, name, value)
    entries = dict(Entry.objects.values_list("pk", "text"))
    chance = random.Random(11)
    for _ in range(120):
        query, found = random_query(chance, corpus)
        expected = [page_id for page_id in corpus if page_id in found]
        by_date, by_relevance = Search(query, sort="date"), Search(query)
        assert by_date.ids() == expected, query
        assert by_date.ids(5) == expected[:5], query
        assert by_date.count() == min(len(expected), results.COUNT_LIMIT)
        assert sorted(by_relevance.ids()) == sorted(expected), query
        assert by_relevance.ids(9) == by_relevance.ids()[:9], query
        assert {pk for pk, text in entries.items() if by_date.query.matches(text)} == found, query


@pytest.mark.parametrize(
    "spellings",
    [
        ("计划", "計畫", "計劃"),
        ("了解", "瞭解"),
        ("长江", "⻓江", "長江", "长\u200b江"),
        ("人民", "⼈⺠"),
        ("答复的身份", "答覆的身分", "答復的身份"),
        ("里面的线", "裡面的線", "裏面的綫"),
        ("示能规〔2026〕40号", "示能规[2026]40号"),
    ],
)
def test_each_spelling_finds_and_marks_the_others(db, spellings):
    ids = {add(f"第{number}篇：{spelling}。").pk for number, spelling in enumerate(spellings)}
    add("画家划船，瞭望远方。")
    for typed in spellings:
        found = Search(typed)
        assert set(found.ids()) == ids
        assert all(highlight(text, found.query.terms) == f"<mark>{text}</mark>" for text in spellings)


def test_a_regional_word_does_not_confuse_its_characters(db):
    painter, rower = add("设计画面的画家。"), add("划船的人了不起。")
    assert (Search("画面")[0:9], Search("划")[0:9], Search("瞭")[0:9]) == ([painter], [rower], [])


def test_a_stray_space_is_passed_over_but_not_the_end_of_a_paragraph(db):
    spaced = add("保护长　江的第 40 号文件。")
    add("他是一家之长\n江水很深。")
    assert Search("长江")[0:9] == Search("第40号")[0:9] == Search('"保护 长江"')[0:9] == [spaced]
    assert highlight("保护长　江", ["长江"]) == "保护<mark>长　江</mark>"


def test_the_end_of_a_very_long_page_is_found(db):
    add("重复的句子。" * 20_000 + "最后一句话")
    assert (Search("最后一句话").count(), Search("句子。最后").count(), Search("最后一句子").count()) == (1, 1, 0)


def test_filters_and_counts(db):
    sports = category_named("体育")
    add("新闻一", published=datetime(2024, 3, 1, 0, 5, tzinfo=BEIJING), site="a.test", category=sports)
    add("新闻二", published=datetime(2024, 3, 1, 23, 55, tzinfo=BEIJING), site="b.test", category=sports)
    add("新闻三", published=datetime(2024, 3, 2, tzinfo=BEIJING), site="a.test")

    def found(**filters):
        return "".join(page.summary[-1] for page in Search("新闻", Filters(**filters), "date")[0:10])

    assert found(category=sports.pk) == found(since=date(2024, 3, 1), until=date(2024, 3, 1)) == "二一"
    assert found(category=UNCATEGORIZED) == found(since=date(2024, 3, 2)) == "三"
    assert found(site="a.test", since=date.min, until=date.max) == "三一"
    assert found(category=10**30) == found(site="\0x") == ""
    assert Search("新闻").category_counts() == {sports.pk: 2, UNCATEGORIZED: 1}
    assert Search().site_counts() == {"a.test": 2, "b.test": 1}


def test_a_headline_then_repetition_outrank_many_newer_passing_mentions(db, monkeypatch):
    monkeypatch.setattr(results, "SHORTLIST", 10)
    repeated, headline = add("熊猫吃竹子，熊猫爬树，熊猫睡觉。"), add("动物园的消息。", "熊猫来了")
    store([page_item(f"第{n}篇提到熊猫的文章。") for n in range(30)])
    assert Search("熊猫")[0:2] == [headline, repeated]


def test_highlighting_keeps_the_original_wording_and_escapes_it():
    assert highlight("<b>體育</b> ＮＢＡ", ["体育", "nba", "b>"]) == (
        "&lt;<mark>b&gt;</mark><mark>體育</mark>&lt;/<mark>b&gt;</mark> <mark>ＮＢＡ</mark>"
    )
    passage = snippet("前" * 500 + "體育" + "后" * 500, ["体育"])
    assert "前體育后" in passage
    assert passage[0] == passage[-1] == "…"
