import gzip
import re

import pytest

from classify.example import Original
from crawler import articles, parsers
from crawler.plan import Bounds
from crawler.reasons import Reason
from tests.support.loopback_site import DOMAIN, Answer, article, channel, headline, items, redirect
from tests.support.process_marker import run_here


def paths(names):
    return {f"/a/{name}.html" for name in names}


def test_a_channel_is_followed_through_its_pages(website, crawl):
    found = crawl(website.publish("/sports/", range(25), side=f"<div><h3>热门排行</h3>{items([90, 91])}</div>"))
    assert set(found.articles) == set(website.asked("/a/")) == paths(range(25))
    assert {path: why.name for path, why in found.reasons().items()} == dict.fromkeys(paths([90, 91]), "PROMOTION")
    assert (found.report.lists, found.report.problem, found.report.remark) == (3, None, None)


def test_a_nameless_box_is_known_by_being_on_every_page(website, crawl):
    url = website.publish("/sports/", range(15), side=f"<div>{items(range(80, 92))}</div>")
    assert set(crawl(url).articles) == set(website.asked("/a/")) == paths(range(15))
    assert website.asked("/sports/") == ["/sports/", "/sports/index_2.html"]


def test_a_mixed_source_takes_side_bars_too_without_claiming_them(website, crawl):
    website.publish("/money/", [90, 91])
    found = crawl(website.publish("/news/", [1, 2], side=f"<aside>{items([90, 91])}</aside>"), channel=False)
    assert {path for path, finding in found.articles.items() if not finding.link.own} == paths([90, 91])
    assert len(found.articles) == 4


def test_a_home_page_stands_for_its_channels(website, crawl):
    website.publish("/sports/", range(12))
    website.publish("/money/", range(20, 23))
    website.pages["/"] = "<nav><a href=/sports/>体育</a><a href=/money/>财经</a><a href=/me>登录</a></nav>"
    website.pages["/"] += items(range(10))
    assert set(crawl(website.url + "/", channel=False).articles) == paths([*range(12), 20, 21, 22])
    assert website.asked("/me") == []


def test_a_sitemap_index_with_a_list_page_among_its_articles(website, crawl):
    website.publish("/sports/", range(8))
    entries = "".join(f"<url><loc>{website.url}{path}</loc></url>" for path in ["/sports/", *paths([1, 2])])
    website.pages["/part.xml.gz"] = gzip.compress(f"<urlset>{entries}</urlset>".encode())
    website.pages["/map.xml"] = "<sitemapindex><sitemap><loc>/part.xml.gz</loc></sitemap></sitemapindex>"
    assert set(crawl(website.url + "/map.xml").articles) == paths([1, 2])


def test_a_feed_dates_an_article_that_shows_no_date(website, crawl):
    website.pages |= {"/a/1.html": article(1, date=""), "/a/2.html": article(2)}
    date = "<pubDate>Tue, 05 Jan 2021 08:00:00 +0800</pubDate>"
    website.pages["/rss"] = f"<rss>{''.join(f'<item><link>/a/{n}.html</link>{date}</item>' for n in (1, 2))}</rss>"
    found = crawl(website.url + "/rss").articles
    assert [found[f"/a/{n}.html"].document.published.year for n in (1, 2)] == [2021, 2020]


def test_articles_on_a_sibling_subdomain(website, names, crawl):
    website.publish("/x/", range(3))
    website.pages["/sports/"] = items(range(3), website.named(f"news.{DOMAIN}") + "/a/") + items([9], "http://b.test/")
    assert set(crawl(website.named(f"www.{DOMAIN}") + "/sports/").articles) == paths(range(3))
    assert len(website.asked("/robots.txt")) == 2


@pytest.mark.parametrize("second", [1, 2])
def test_a_script_written_pager_counts_from_zero_or_one(website, crawl, second):
    website.publish("/x/", range(9))
    for page, name in enumerate(["", f"index_{second}.html", f"index_{second + 1}.html"]):
        website.pages[f"/s/{name}"] = channel(range(3 * page, 3 * page + 3)) + "<script>createPageHTML(3, 0)</script>"
    found = crawl(website.url + "/s/")
    assert (set(found.articles), found.report.remark) == (paths(range(9)), None)


def test_two_sources_download_a_shared_article_once(website, crawl):
    crawl(website.publish("/sports/", range(5)), website.publish("/money/", range(3, 8)))
    assert sorted(website.asked("/a/")) == sorted(paths(range(8)))


def test_the_next_article_is_not_joined_even_if_its_link_says_next_page(website, crawl):
    url = website.publish("/sports/", [1, 2])
    website.pages["/a/1.html"] = article(1, extra="<a href=2.html>下一页</a>")
    assert len(crawl(url).articles["/a/1.html"].originals) == 1


def test_a_next_page_at_any_address_is_joined_if_its_headline_is_the_same(website, crawl):
    url = website.publish("/sports/", [1, 2])
    website.pages["/a/1.html"] = article(1, extra="<a href=/more?k=x>下一页</a>")
    website.pages["/more?k=x"] = article(1, extra="<p>会议还通报了今年的预算执行情况。</p>").replace(
        "</h1>", "（2）</h1>"
    )
    assert "预算" in crawl(url).articles["/a/1.html"].document.text


def test_a_next_page_on_another_site_is_not_requested(website, other_website, crawl, monkeypatch):
    monkeypatch.setenv("MENLEI_ALLOWED_NETWORKS", "127.0.0.1")
    url = website.publish("/sports/", [1, 2])
    website.pages["/a/1.html"] = article(1, extra=f"<a href={other_website.url}/1-p2.html>下一页</a>")
    assert len(crawl(url).articles["/a/1.html"].originals) == 1
    assert not other_website.log


def test_an_article_on_another_site_is_joined_there(website, other_website, crawl, monkeypatch):
    monkeypatch.setenv("MENLEI_ALLOWED_NETWORKS", "127.0.0.1")
    other_website.pages = {"/1.html": article(1, extra="<a href=1_2.html>下一页</a>"), "/1_2.html": article(2)}
    entry = f"<item><title>{headline(1)}</title><link>{other_website.url}/1.html</link></item>"
    website.pages["/s/"] = f"<rss><channel>{entry}</channel></rss>"
    assert len(crawl(website.url + "/s/").articles["/1.html"].originals) == 2


def test_pages_counted_from_zero_are_joined_in_order(website, crawl):
    url, parts = website.publish("/sports/", [1, 2]), ["1.html", "1_1.html", "1_2.html"]
    pager = "".join(f"<a href={name}>{number}</a>" for number, name in enumerate(parts, 1))
    website.pages |= {f"/a/{name}": article(1, extra=pager) for name in parts}
    assert len(crawl(url).articles["/a/1.html"].originals) == 3
    assert website.asked("/a/1") == [f"/a/{name}" for name in parts]


def test_half_an_article_is_not_stored(website, crawl):
    url = website.publish("/sports/", [1, 2])
    website.pages |= {"/a/1.html": article(1, extra="<a href=1_2.html>下一页</a>"), "/a/1_2.html": Answer("", 500)}
    assert crawl(url).reasons()["/a/1.html"].name == "FAILED"


def test_an_article_whose_number_starts_with_404_is_no_error_page(website, crawl):
    url = website.publish("/sports/", range(4))
    website.pages |= {"/a/0.html": redirect("/a/4041.html"), "/a/4041.html": article(0)}
    assert "/a/4041.html" in crawl(url).articles


def test_an_article_that_redirects_to_a_list_is_gone(website, crawl):
    url = website.publish("/sports/", range(4))
    website.pages |= {"/a/0.html": redirect("/"), "/a/1.html": redirect("/sports/"), "/": article("home")}
    assert set(crawl(url).articles) == paths([2, 3])


def test_a_headline_that_starts_like_a_newspapers_sheet_is_an_article(website, crawl):
    url = website.publish("/sports/", range(4))
    website.pages["/sports/"] = website.pages["/sports/"].replace(headline(2), "86版《西游记》今晚重播")
    assert set(crawl(url).articles) == paths(range(4))


@pytest.mark.parametrize(("body", "reason"), [("<video></video>", Reason.NOT_ARTICLE), ("<div></div>", Reason.SCRIPT)])
def test_a_videos_page_is_not_left_to_a_browser(body, reason):
    page = Original(f"<title>{headline(1)}</title><h1>{headline(1)}</h1>{body}<script src=/a.js></script>".encode())
    assert articles.read_part(articles.Fetched("http://a.test/1.html", page, headline(1), "")).flaw is reason


def endless(website, linked):
    def page(path):
        number = int(re.search(r"\d+", path)[0])
        return linked(number) if path.startswith("/a/") else channel([2 * number, 2 * number + 1], f"/c?m={number + 1}")

    website.fallback, website.pages["/robots.txt"] = page, ""
    return website.url + "/c?m=1"


def test_an_endless_calendar_ends(website, crawl):
    found = crawl(endless(website, lambda number: "<p>当天没有活动</p>"))
    assert (found.articles, found.report.lists) == ({}, 3)


@pytest.mark.parametrize(
    ("bounds", "count", "remark"),
    [(Bounds(depth=4), 8, "None"), (Bounds(lists=3), 6, "3 list pages"), (Bounds(articles=5), 5, "5 articles")],
)
def test_an_endless_list_is_bounded(website, crawl, bounds, count, remark):
    found = crawl(endless(website, article), bounds=bounds)
    assert len(found.articles) == count
    assert remark in str(found.report.remark)


def test_time_is_bounded(website, crawl):
    report = crawl(endless(website, article), bounds=Bounds(seconds=0.5), delay=0.05).report
    assert "time limit" in str(report.remark or report.problem)


@pytest.mark.parametrize(
    ("page", "cause"),
    [
        (Answer("", 404), "HTTP 404"),
        (Answer("", 500), "HTTP 500"),
        (Answer("", 401), "login"),
        (redirect("/login?next=/s/"), "login"),
        ("<form>请先登录<input name=u><input type=password></form>", "login"),
        ("<div id=app></div><script src=/app.js></script>", "JavaScript"),
        ("<p>访问过于频繁，请输入验证码</p>", "human"),
        (redirect("/"), "home page"),
        (redirect("http://moved.invalid/s/"), "add http://moved.invalid/s/"),
        ('{"list": []}', "no article's address"),
        ("<p>本站正在建设</p>", "No list of articles"),
    ],
)
def test_a_source_that_yields_nothing_says_why(website, names, crawl, page, cause):
    website.pages["/s/"] = page
    assert cause in str(crawl(website.url + "/s/").report.problem)


def test_an_override_of_encoding_and_selector(website, crawl):
    url = website.publish("/sports/", [1, 2])
    note = "<div id=note>只有这一段才是需要保存的正文内容，其余都不要。</div>"
    website.pages = {path: (page + note).encode("gbk") for path, page in website.pages.items()}
    document = crawl(url, encoding="gbk", content_selector="#note").articles["/a/1.html"].document
    assert document.text == "只有这一段才是需要保存的正文内容，其余都不要。"


def test_a_page_that_breaks_the_parser_costs_only_itself(website, crawl, monkeypatch):
    real = articles.build_tree
    monkeypatch.setattr(
        articles, "build_tree", lambda markup: {}["fault"] if "第1场".encode() in markup else real(markup)
    )
    found = crawl(website.publish("/sports/", range(3)))
    assert (set(found.articles), found.reasons()["/a/1.html"].name) == (paths([0, 2]), "UNREADABLE")


@pytest.mark.processes
def test_worker_processes_give_the_same_articles(website, crawl, monkeypatch):
    url = website.publish("/sports/", range(12))
    with monkeypatch.context() as patch:
        patch.setattr(parsers.Parsers, "run", run_here)
        alone = crawl(url).articles
    monkeypatch.setattr(parsers, "BACKLOG", 1)
    monkeypatch.setattr(parsers, "worker_count", lambda: 2)
    assert crawl(url).articles == alone
