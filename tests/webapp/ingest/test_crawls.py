from datetime import timedelta
from itertools import pairwise

import pytest
from django.utils import timezone

from crawler.plan import Bounds
from tasks.jobs import perform
from tests.support.loopback_site import Answer, article, items, redirect
from webapp.ingest.crawl import crawl_items, sink
from webapp.ingest.crawl.crawls import crawl_now
from webapp.ingest.deletion import delete_pages
from webapp.jobs.locks import hold
from webapp.jobs.models import Job, Kind, State
from webapp.pages.models import Page, Version
from webapp.sources.changes import remove_source, save_source
from webapp.sources.crawl import plans
from webapp.sources.models import Source, Visit
from webapp.sources.schedules import start


def labels():
    return {int(page.url.rpartition("/")[2][:-5]): page.category and page.category.name for page in Page.objects.all()}


def pass_time(**time):
    for visit in Visit.objects.exclude(due_at=None):
        Visit.objects.filter(pk=visit.pk).update(due_at=visit.due_at - timedelta(**time))


def test_own_lists_give_labels_and_two_channels_give_both(website, add_local_source, crawl):
    side = f"<div><h3>热门排行</h3>{items([1, 4, 8])}</div>"
    add_local_source(website.publish("/news/", [1, 7], side=side), "")
    website.pages["/a/8.html"] = article(8)
    crawl()
    add_local_source(website.publish("/sports/", [1, 2, 3], side=side))
    add_local_source(website.publish("/money/", [3, 4, 5], side=side, title="财经"), "财经")
    crawl()
    assert labels() | {3: "both"} == {1: "体育", 2: "体育", 3: "both", 4: "财经", 5: "财经", 7: None, 8: None}
    assert set(map(str, Page.objects.get(url__endswith="/3.html").categories)) == {"体育", "财经"}
    assert website.asked("/a/1.html") == ["/a/1.html"]
    assert Page.objects.get(url__endswith="/2.html").versions.get().originals[0].body.decode() == article(2)


def test_an_undated_article_is_stored_with_its_feeds_date(website, add_local_source, crawl):
    entry = f"<link>{website.url}/a/1.html</link><pubDate>Mon, 02 Mar 2020 01:30:00 GMT</pubDate>"
    website.pages["/feed"] = f"<rss version='2.0'><channel><item>{entry}</item></channel></rss>"
    website.pages["/a/1.html"] = article(1, date="")
    add_local_source(f"{website.url}/feed")
    crawl()
    page = Page.objects.get()
    assert page.published.isoformat() == "2020-03-02T01:30:00+00:00"
    assert page.versions.get().originals[0].published == page.published


def test_a_second_crawl_stops_at_the_first_page_with_nothing_new(website, add_local_source, crawl):
    add_local_source(website.publish("/sports/", range(10, 50)))
    assert crawl().added == 40
    website.publish("/sports/", range(7, 50))
    website.log.clear()
    second = crawl()
    assert (second.added, second.unchanged, second.lists) == (3, 17, 2)
    assert len(website.asked("/a/")) == 3


def test_a_second_crawl_asks_only_whether_pages_have_changed(website, add_local_source, crawl):
    website.etags = True
    add_local_source(website.publish("/sports/", range(30)))
    crawl()
    website.log.clear()
    assert crawl().problem is None
    assert [request.status for request in website.log[1:]] == [304] * 11
    website.log.clear()
    crawl()
    assert website.asked() == ["/robots.txt", "/sports/"]


def test_recent_articles_are_revisited_ever_less_often(website, add_local_source, crawl):
    add_local_source(website.publish("/sports/", range(4), per_page=2))
    website.pages["/a/3.html"] = article(3, date=f"{timezone.localtime():%Y-%m-%d}")
    crawl()
    website.pages["/a/0.html"] = article(0, extra="<p>更正：工程的完工时间推迟到明年春天，特此说明。</p>")
    website.pages["/a/1.html"] = "<h1>温馨提示</h1><p>很抱歉，您访问的文章不存在或已被删除。</p>"
    assert crawl().changed == 0
    for _ in range(6):
        pass_time(days=3)
        crawl()
    assert [len(website.asked(f"/a/{n}.html")) for n in range(4)] == [5, 5, 1, 5]
    assert [Version.objects.filter(url__endswith=f"/{n}.html").count() for n in range(4)] == [2, 1, 1, 1]


def test_rejected_links_are_not_downloaded_over_and_over(website, add_local_source, crawl):
    add_local_source(website.publish("/sports/", range(4)))
    website.pages |= {"/a/0.html": "<p>图集</p>", "/a/1.html": Answer("", 404), "/a/2.html": redirect("/a/3.html")}
    assert crawl().skipped == {"NOT_ARTICLE": 1, "MISSING": 1}
    website.log.clear()
    crawl()
    assert (website.asked("/a/"), Page.objects.count()) == ([], 1)


def test_a_failed_download_is_tried_again_though_its_list_has_moved_on(website, add_local_source, crawl):
    add_local_source(website.publish("/sports/", range(3)))
    website.pages["/a/2.html"] = Answer("", 500)
    assert "HTTP 500" in str(crawl().remark_message)
    website.publish("/sports/", [0, 1])
    website.pages["/a/2.html"] = article(2)
    assert (crawl().added, labels()[2]) == (1, "体育")


def test_a_deleted_page_stays_deleted(website, add_local_source, crawl):
    source = add_local_source(url := website.publish("/sports/", range(3)))
    crawl()
    delete_pages(Page.objects.filter(url__endswith="/1.html").values_list("pk", flat=True))
    pass_time(days=1)
    crawl()
    remove_source(source)
    assert crawl(add_local_source(url)).skipped == {"DELETED": 1}
    assert labels() == {0: "体育", 2: "体育"}
    assert len(website.asked("/a/1.html")) == 1


def test_a_failed_list_page_leaves_no_hole(website, add_local_source, crawl):
    add_local_source(website.publish("/sports/", range(10, 50)))
    website.pages["/sports/index_3.html"] = Answer("", 502)
    assert "index_3" in str(crawl().remark_message)
    website.publish("/sports/", range(-15, 50))  # which pushes pages that are known past the bookmark
    crawl()
    assert set(labels()) == set(range(-15, 50))
    assert Source.objects.get().unfinished == {}


def test_bounded_crawls_add_up_to_a_whole_one(website, add_local_source, crawl, monkeypatch):
    monkeypatch.setattr(plans, "Bounds", lambda: Bounds(articles=13))
    add_local_source(website.publish("/sports/", range(35)))
    assert [crawl().added for _ in range(4)] == [13, 13, 9, 0]
    assert len(website.asked("/a/")) == 35


@pytest.mark.parametrize("step", ["_store", "_record"])
@pytest.mark.parametrize("survived", [0, 1, 3])
def test_a_crawl_that_dies_at_any_write_leaves_no_hole(website, add_local_source, crawl, monkeypatch, step, survived):
    add_local_source(website.publish("/sports/", range(20), per_page=5))
    real, calls = getattr(crawl_items, step), iter(range(99))

    def dying(*batch):
        if next(calls) == survived:
            raise OSError("disk full")
        real(*batch)

    with monkeypatch.context() as patch, pytest.raises(OSError, match="disk full"):
        patch.setattr(sink, "BATCH_SIZE", 4)
        patch.setattr(crawl_items, step, dying)
        crawl()
    crawl()
    assert labels() == dict.fromkeys(range(20), "体育")
    assert Version.objects.count() == 20


def test_the_slowest_delay_holds_across_jobs(website, add_local_source, crawl):
    fast = add_local_source(website.publish("/sports/", [1, 2]))
    add_local_source(website.url + "/money/", delay=0.3)
    website.pages["/robots.txt"] = "User-agent: *\nDisallow: /a/"
    crawl(fast)
    crawl(fast)
    times = [request.at for request in website.log]
    assert min(later - earlier for earlier, later in pairwise(times)) >= 0.29


def test_retry_after_holds_across_jobs(website, add_local_source, crawl):
    add_local_source(website.url + "/s/")
    website.pages["/s/"] = Answer("", 429, {"Retry-After": 3600})
    crawl()
    asked = len(website.log)
    assert "pause" in str(crawl().problem_message)
    assert len(website.log) == asked


def test_a_source_whose_links_all_fail_keeps_saying_why(website, add_local_source, crawl):
    source = add_local_source(website.publish("/sports/", range(3)))
    website.pages |= {f"/a/{n}.html": "<div id=app></div><script src=a.js></script>" for n in range(3)}
    for _ in range(2):
        assert "JavaScript" in str(crawl().problem_message)
    assert list(Source.objects.failing()) == [source]
    website.publish("/sports/", range(3))
    source.encoding = "utf-8"
    save_source(source)
    assert (crawl().added, Source.objects.failing().count()) == (3, 0)


def test_a_page_without_a_list_offers_its_feed(website, add_local_source, crawl):
    add_local_source(website.url + "/s/")
    website.pages["/s/"] = "<link rel=alternate type=application/rss+xml href=rss.xml><script src=a.js></script>"
    assert f"{website.url}/s/rss.xml" in str(crawl().problem_message)


def test_a_job_crawls_its_site_and_fails_if_every_source_does(website, other_website, add_local_source):
    good, bad = add_local_source(website.publish("/sports/", [1, 2])), add_local_source(website.url + "/gone/")
    jobs = start([good, bad, add_local_source(other_website.url + "/gone/")])
    perform(jobs[0])
    assert [Job.objects.get(pk=job.pk).result["added"] for job in jobs] == [2, 0]
    assert [Job.objects.get(pk=job.pk).state for job in jobs] == [State.DONE, State.FAILED]
    assert "HTTP 404" in str(Job.objects.get(pk=jobs[0].pk).status_message)


def test_a_site_that_another_process_is_crawling_waits_its_turn(website, other_website, add_local_source):
    busy = add_local_source(website.publish("/sports/", [1, 2]))
    crawls = crawl_now([busy, add_local_source(other_website.publish("/money/", [3, 4]))])
    with hold(Job(kind=Kind.CRAWL, subject=busy.site).lock_name):
        assert (next(crawls).added, website.log) == (2, [])
    assert next(crawls).source == busy


def test_a_source_may_be_removed_while_it_is_crawled(website, add_local_source, crawl, monkeypatch):
    source, real = add_local_source(website.publish("/sports/", [1, 2])), crawl_items._store
    monkeypatch.setattr(crawl_items, "_store", lambda *batch: (Source.objects.all().delete(), real(*batch)))
    perform(*start([source]))
    assert (Job.objects.get().state, Visit.objects.count()) == (State.DONE, 0)


def test_a_revisit_records_its_status_and_why_it_gave_no_article(website, add_local_source, crawl):
    add_local_source(website.publish("/sports/", range(3)))
    crawl()
    website.pages |= {"/a/0.html": Answer("", 410), "/a/1.html": "<p>图集</p>"}
    pass_time(hours=2)
    crawl()
    answers = Visit.objects.exclude(article_url="").order_by("url").values_list("status", "reason")
    assert list(answers) == [(410, "MISSING"), (200, "NOT_ARTICLE"), (200, "")]


def test_what_is_learnt_about_a_list_is_kept_for_the_next_crawl(website, add_local_source, crawl):
    add_local_source(website.publish("/sports/", range(3)))
    website.pages["/sports/"] += "<button onclick=more()>加载更多</button>"
    assert "seems to go on" in str(crawl().remark_message)
    assert Source.objects.get().learnt == {"stalled": True}
    website.publish("/sports/", range(3, 5))
    website.pages["/sports/?page=2"] = website.pages["/sports/"]
    website.publish("/sports/", range(3))
    website.pages["/sports/"] += "<button onclick=more()>加载更多</button>"
    assert (crawl().added, Source.objects.get().learnt) == (2, {})
