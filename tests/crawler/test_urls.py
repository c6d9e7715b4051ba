import pytest
from hypothesis import given
from hypothesis import strategies as st

from classify.errors import InputError
from crawler.articles import steps_between
from crawler.urls import resolve, typed_address


@pytest.mark.parametrize(
    ("typed", "meant"),
    [
        ("example.cn", "http://example.cn/"),
        ("  HTTPS://News.Example.CN:443/Sports/#top\n", "https://news.example.cn/Sports/"),
        ("\u3000ｈｔｔｐ：／／ｅｘａｍｐｌｅ．ｃｎ／ａ１", "http://example.cn/a1"),
        ("https：//example。cn/a", "https://example.cn/a"),
        ("https:// example.cn/a b", "https://example.cn/a%20b"),
        ("example.cn/（一）", "http://example.cn/%EF%BC%88%E4%B8%80%EF%BC%89"),
        ("例子.中国/体育", "http://xn--fsqu00a.xn--fiqs8s/%E4%BD%93%E8%82%B2"),
        ("localhost:8000/news", "http://localhost:8000/news"),
        ("//example.cn/?id=1&utm_source=mail", "http://example.cn/?id=1"),
        ("“example.cn”", "http://example.cn/"),
    ],
)
def test_addresses_as_people_type_them(typed, meant):
    assert typed_address(typed) == meant


@pytest.mark.parametrize(
    "typed",
    ["", "体育", "not an address", "http://", "file:///notes.txt", "ftp://example.cn", "javascript:go()",
     "http://me:secret@example.cn", "example.cn:99999", "example.cn/" + "a" * 2000],
)  # fmt: skip
def test_what_is_no_web_address_is_refused(typed):
    with pytest.raises(InputError):
        typed_address(typed)


@given(st.text(), st.sampled_from(["", "http://", "example.cn/"]))
def test_a_tidied_address_stays_as_it_is(text, start):
    try:
        url = typed_address(start + text)
    except InputError:
        return
    assert url.isascii()
    assert typed_address(url) == url


@given(st.text(), st.sampled_from(["utf-8", "gb18030", "big5hkscs", "utf-16"]))
def test_any_link_resolves_to_the_web_or_to_nothing(href, encoding):
    url = resolve("http://example.cn/a/", href, encoding)
    assert url is None or (url.startswith("http") and url.isascii())


def test_tracking_goes_and_other_parameters_keep_their_bytes():
    href = "x;jsessionid=9F?b=%CC%E5+1&utm_medium=a&a&spm=1.2&from=2019&c=%2F&from=timeline&b=2#part"
    assert resolve("http://example.cn/", href) == "http://example.cn/x?b=%CC%E5+1&a&from=2019&c=%2F&b=2"


@pytest.mark.parametrize(
    ("here", "there", "steps"),
    [
        ("a/123.html", "a/123_2.html", 1),
        ("a/123.html", "a/123_1.html", 1),
        ("a/123.html", "a/123_3.html", 2),
        ("a/doc-x9.shtml", "a/doc-x9-p2.shtml", 1),
        ("a/123_2.html", "a/123_3.html", 1),
        ("a/123_2.html", "a/123.html", -1),
        ("a/123456/", "a/123456/2/", 1),
        ("a/123456/2/", "a/123456/3/", 1),
        ("show.asp?id=7", "show.asp?id=7&page=2", 1),
        ("show.asp?page=2&id=7", "show.asp?page=3&id=7", 1),
        ("show.asp?id=7", "show.asp?id=8", None),
        ("content_123.htm", "content_124.htm", None),
        ("news/7.html", "news/8.html", None),
        ("c1/7.html", "c1/8.html", None),
        ("2024/08/7.html", "2024/08/8.html", None),
        ("news-7.html", "news-8.html", None),
    ],
)
def test_pages_of_one_article_are_told_from_neighbouring_articles(here, there, steps):
    assert steps_between(f"http://example.cn/{here}", f"http://example.cn/{there}") == steps
