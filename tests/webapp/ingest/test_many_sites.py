"""Several sites' jobs in one process."""

import os
import threading
from contextlib import ExitStack
from functools import partial
from itertools import islice, pairwise
from unittest.mock import Mock

import pytest
from django.db import OperationalError

from classify.parallel.worker import Worker
from crawler import parsers
from crawler.spiders.lists import ListFollower
from tests.support.client import visitor
from tests.support.loopback_site import article
from webapp.ingest.crawl import crawls, sink
from webapp.ingest.crawl.crawls import crawl_now, crawl_queued
from webapp.ingest.parsed_pages import ParsedPage
from webapp.jobs import heartbeats, queue
from webapp.jobs.locks import hold
from webapp.jobs.models import Job, Kind, State
from webapp.pages.models import Page
from webapp.sources.models import Crawl, Source, Visit
from webapp.sources.schedules import start


def after_each_write(monkeypatch, step):
    real = crawls.write_items
    monkeypatch.setattr(crawls, "write_items", lambda batch: (real(batch), step()))


def test_a_site_that_does_not_answer_holds_up_no_other(website, other_website, add_local_source):
    answer = threading.Event()
    stuck = add_local_source(website.publish("/s/", [1, 2]))
    website.pages["/a/1.html"] = lambda _: answer.wait(20) and article(1)
    finished = crawl_now([stuck, add_local_source(other_website.publish("/s/", [3, 4]))])
    assert next(finished).source != stuck
    assert sorted(Job.objects.values_list("state", flat=True)) == [State.DONE, State.RUNNING]
    answer.set()
    assert [crawl.added for crawl in finished] == [2]


def test_a_job_starts_and_another_is_cancelled_while_the_process_runs(
    website, other_website, add_local_source, monkeypatch
):
    slow = add_local_source(website.publish("/s/", range(300), per_page=300), delay=0.1)
    later = add_local_source(other_website.publish("/t/", [901, 902]))
    [long_job] = start([slow])

    def step():
        if Page.objects.exists() and Job.objects.count() == 1:
            start([later])
        if Job.objects.filter(state=State.DONE).exists():
            queue.cancel(long_job)

    after_each_write(monkeypatch, step)
    crawl_queued()
    assert list(Job.objects.order_by("pk").values_list("state", flat=True)) == [State.CANCELLED, State.DONE]
    record = Source.objects.get(pk=slow.pk).last_crawl
    assert 0 < record.added == Page.objects.filter(source=slow).count() < 300
    assert "cancelled" in str(record.remark_message)


def test_a_crawl_that_dies_and_starts_again_reports_all_that_it_stored(website, add_local_source, monkeypatch):
    [job] = start([add_local_source(website.publish("/s/", range(20), per_page=5))])

    def die():
        if Page.objects.count() > 5:
            raise OSError("disk full")

    with monkeypatch.context() as patch, pytest.raises(OSError, match="disk full"):
        patch.setattr(sink, "BATCH_SIZE", 4)
        after_each_write(patch, die)
        crawl_queued()
    assert Source.objects.get().last_crawl.added == Page.objects.count() < 20
    crawl_queued()
    job.refresh_from_db()
    assert (job.result["added"], Crawl.objects.get().added, Crawl.objects.get().remark) == (20, 20, None)


def test_a_host_that_another_process_is_using_waits(website, add_local_source, monkeypatch):
    source = add_local_source(website.publish("/s/", [1, 2]))
    asked_while_held = []
    with ExitStack() as other_process:
        other_process.enter_context(hold(f"host:{source.site}"))

        def step():
            if not asked_while_held:
                asked_while_held.append(website.asked())
                other_process.close()

        after_each_write(monkeypatch, step)
        assert [crawl.added for crawl in crawl_now([source])] == [2]
    assert asked_while_held == [[]]


def test_a_process_takes_its_share_of_the_sites(transactional_db):
    for slot in ("crawl:a", "crawl:b"):
        heartbeats.record(slot)
    Job.objects.bulk_create(Job(kind=Kind.CRAWL, subject=f"{number}.test") for number in range(6))

    def claimed(running_here, lost_to_others=0):
        running = [None] * running_here
        for job in islice(queue.crawls_to_claim(running, 100), lost_to_others, None):
            running.append(job)
        return len(running) - running_here

    assert [claimed(0), claimed(2), claimed(3), claimed(0, lost_to_others=2)] == [3, 1, 0, 3]
    Job.objects.update(created_at="2020-01-01T00:00Z")
    assert claimed(3) == 6


def test_another_source_of_a_site_does_not_wait_for_its_long_crawl(website, add_local_source, monkeypatch):
    slow = add_local_source(website.publish("/s/", range(300), per_page=300), delay=0.1)
    later = add_local_source(website.publish("/t/", [901, 902]))
    start([slow])
    states = []

    def step():
        if Page.objects.exists() and Job.objects.count() == 1:
            start([later])
        elif Job.objects.filter(state=State.DONE).exists() and Job.objects.count() == 2:
            start([slow])  # it is in progress, so this one waits
        elif Job.objects.count() == 3 and not states:
            states.extend(Job.objects.order_by("pk").values_list("state", flat=True))
            for job in Job.objects.unfinished():
                queue.cancel(job)

    after_each_write(monkeypatch, step)
    crawl_queued()
    assert states == [State.RUNNING, State.DONE, State.QUEUED]
    assert min(later.at - earlier.at for earlier, later in pairwise(website.log)) > 0.09


def test_a_fault_on_one_sites_page_ends_no_other_crawl(website, other_website, add_local_source, monkeypatch):
    sources = [add_local_source(site.publish("/s/", [1, 2])) for site in (website, other_website)]
    real = ListFollower.read
    monkeypatch.setattr(
        ListFollower, "read", lambda self, entry, page: real(self, entry, page) if page.url == sources[1].url else 1 / 0
    )
    failed, done = sorted(crawl_now(sources), key=lambda crawl: crawl.source_id)
    assert (str(failed.problem_message), done.added) == ("Unexpected error: ZeroDivisionError", 2)


def test_an_outage_during_a_look_up_is_no_fault_of_the_source(website, add_local_source, monkeypatch):
    start([add_local_source(website.publish("/s/", [1, 2]))])
    monkeypatch.setattr(sink.frontier, "filter_links", Mock(side_effect=OperationalError("gone")))
    with pytest.raises(OperationalError):
        crawl_queued()
    assert (Job.objects.get().state, Crawl.objects.count()) == (State.QUEUED, 0)


def test_a_source_is_not_queued_behind_one_that_is_in_progress(website, add_local_source):
    slow, second, third = (add_local_source(website.url + path) for path in ("/s/", "/t/", "/u/"))
    start([slow])
    Job.objects.update(state=State.RUNNING)
    free, waiting = start([slow, second])
    assert (start([slow]), start([third])) == ([waiting], [free])
    queued = Job.objects.queued().order_by("pk")
    assert [job.arguments["sources"] for job in queued] == [[second.pk, third.pk], [slow.pk]]
    assert "Waiting for another crawl" in str(queued[1].status_message)
    page = visitor().get(f"/admin/sources/{slow.pk}/").text
    assert f"/admin/jobs/{waiting.pk}/" in page and f"/admin/jobs/{free.pk}/" not in page


def test_a_source_that_has_ended_is_crawled_again_while_its_job_goes_on(website, add_local_source, monkeypatch):
    slow = add_local_source(website.publish("/s/", range(300), per_page=300), delay=0.1)
    quick = add_local_source(website.publish("/t/", [901, 902]))
    [long_job] = start([slow, quick])
    states = []

    def step():
        if quick.crawls.filter(remark__isnull=True).exists() and Job.objects.count() == 1:
            start([quick])
            assert Job.objects.queued().get().status is None
        elif Job.objects.filter(state=State.DONE).exists() and not states:
            states.extend(Job.objects.order_by("pk").values_list("state", flat=True))
            queue.cancel(long_job)

    after_each_write(monkeypatch, step)
    crawl_queued()
    assert states == [State.RUNNING, State.DONE]


def test_an_article_that_cannot_be_prepared_fails_alone_and_is_asked_for_again(website, add_local_source, monkeypatch):
    source = add_local_source(website.publish("/s/", [1, 2, 3]))
    real = ParsedPage.of
    with monkeypatch.context() as patch:
        patch.setattr(ParsedPage, "of", lambda document: 1 / 0 if "第2场" in document.headline else real(document))
        [first] = crawl_now([source])
    [second] = crawl_now(Source.objects.all())
    assert (first.added, second.added, Page.objects.count()) == (2, 1, 3)


@pytest.mark.processes
def test_a_page_that_always_ends_its_worker_fails_alone_and_is_named(website, add_local_source, monkeypatch, caplog):
    source = add_local_source(website.publish("/s/", range(12), per_page=12))
    real = parsers.Parsers.parse

    def parse(self, page):
        return self.run(partial(os._exit, 1)) if page.url.endswith("/5.html") else real(self, page)

    with monkeypatch.context() as patch:
        patch.setattr(parsers.Parsers, "parse", parse)
        [first] = crawl_now([source])
    failed = Visit.objects.get(reason="FAILED")
    assert failed.url.endswith("/5.html") and failed.url in caplog.text
    [second] = crawl_now(Source.objects.all())
    assert (first.added, second.added) == (11, 1)


@pytest.mark.processes
def test_a_worker_that_is_killed_costs_no_page(website, add_local_source, monkeypatch):
    source = add_local_source(website.publish("/s/", range(12), per_page=12))
    real = Worker.run
    killed = []

    def run(worker, task):
        if not killed:
            killed.append(worker)
            worker.process.kill()
        return real(worker, task)

    monkeypatch.setattr(Worker, "run", run)
    [crawl] = crawl_now([source])
    assert killed and crawl.added == 12
