"""Running crawl jobs. One process carries the jobs of hundreds of sites, and each starts and ends by itself."""

import gc
import sys
import time
from collections.abc import Iterable, Iterator, Sequence
from contextlib import ExitStack, contextmanager, suppress
from itertools import chain

from classify.errors import message
from crawler import runner
from crawler.plan import Plan
from webapp.ingest.crawl.crawl_items import write_items
from webapp.ingest.crawl.crawl_status import progress_of, record_result
from webapp.ingest.crawl.sink import ArchiveSink
from webapp.jobs.models import Job, Kind
from webapp.jobs.processes import allow_many_open_files
from webapp.jobs.queue import crawls_to_claim, crawls_to_join
from webapp.jobs.runs import BusyError, Observer, Run, claimed, locked
from webapp.sources.crawl.hosts import SharedHosts
from webapp.sources.crawl.plans import plan_next_crawl
from webapp.sources.crawl.summary import CrawlSummary
from webapp.sources.models import Crawl, Source
from webapp.sources.schedules import ids_by_site, postpone

#: Each has an open connection, and Windows can watch at most 512.
SITES_AT_ONCE = 400
#: How long a command waits for a worker's crawl of the same site.
_WAIT_SECONDS = 3600


class SiteJobs:
    """The crawl jobs of this process. Its thread claims them and writes to the archive; the spider has another."""

    def __init__(
        self, sink: ArchiveSink, hosts: SharedHosts, spider: runner.RunningSpider, open_runs: ExitStack
    ) -> None:
        self._sink = sink
        self._hosts = hosts
        self._spider = spider
        self._running: dict[Run, tuple[ExitStack, list[CrawlSummary]]] = {}
        #: They go to the spider together, as claiming takes three times as long beside a busy spider.
        self._claimed_sites: list[list[Plan]] = []
        #: The lock of each site that has a job here.
        self.sites: dict[str, ExitStack] = {}
        open_runs.push(self._abandon)

    def __len__(self) -> int:
        return len(self._running)

    @property
    def room(self) -> int:
        return SITES_AT_ONCE - len(self)

    def start(self, job: Job) -> list[CrawlSummary]:
        """Raises `BusyError` if another process has the job or its site, or one of its sources is in progress."""
        if job.subject not in self.sites:
            lock = ExitStack()
            lock.enter_context(locked(job))
            self.sites[job.subject] = lock
        elif not self._ids_in_progress().isdisjoint(job.arguments["sources"]):
            raise BusyError("Another process is already running this job ({job})", job=job.lock_name)
        with ExitStack() as claim:
            run = claim.enter_context(claimed(job, stops_itself=True))
            sources = Source.objects.filter(pk__in=job.arguments["sources"], site=job.subject)
            summaries = [
                CrawlSummary(source, run, plan_next_crawl(source))
                for source in sources.select_related("category", "last_crawl")
            ]
            self._running[run] = claim.pop_all(), summaries
        self._sink.summaries |= {summary.plan: summary for summary in summaries}
        self._claimed_sites.append([summary.plan for summary in summaries])
        return summaries

    def _ids_in_progress(self) -> set[int]:
        return {summary.source.pk for summary in self._sink.summaries.values() if not summary.ended}

    def work(self) -> list[Crawl]:
        """Start the claimed sites, write what has come, and end the jobs that are done. Returns their records."""
        self._spider.raise_if_failed()
        for plans in self._claimed_sites:
            self._spider.add_site(plans)
        self._claimed_sites.clear()
        write_items(self._sink.take_batch())
        self._hosts.save_and_release_idle(self.sites)
        crawls = []
        for run, (claim, summaries) in list(self._running.items()):
            if all(summary.ended for summary in summaries):
                records = [summary.crawl for summary in summaries if summary.crawl]
                record_result(run, records)
                crawls += records
                for summary in summaries:
                    self._sink.forget(summary.plan)
                del self._running[run]
                claim.close()
            elif run.cancelled:
                for summary in summaries:
                    summary.plan.cancelled = True
            elif not any(summary.is_overdue for summary in summaries):
                run.progress(*progress_of(summaries, len(summaries)))
        for site in self.sites.keys() - {run.job.subject for run in self._running}:
            self.sites.pop(site).close()
        return crawls

    def _abandon(self, *error: object) -> None:
        """The error that ended the process ends each of its jobs."""
        for claim, _ in self._running.values():
            claim.__exit__(*error)  # type: ignore[arg-type]
        for lock in self.sites.values():
            lock.close()


@contextmanager
def _site_jobs() -> Iterator[SiteJobs]:
    allow_many_open_files()
    gc.set_threshold(50_000)  # at the default threshold, garbage collection takes a twelfth of a fast crawl
    # Every database call lets go of the interpreter, and by default waits 5 ms to get it back from the spider.
    sys.setswitchinterval(0.001)
    # In this order, so that the spider has stopped before any lock is let go.
    with ExitStack() as open_runs, ArchiveSink() as sink, SharedHosts(sink.reader) as hosts:  # noqa: SIM117
        with runner.RunningSpider(sink, hosts) as spider:
            try:
                yield SiteJobs(sink, hosts, spider, open_runs)
            finally:
                sink.stop_waiting()


def crawl_queued(process: str = "") -> None:
    """A worker's crawl process: it takes its share of the queued jobs as they come, and ends when it has none."""
    with _site_jobs() as jobs:
        while True:
            for job in chain(crawls_to_join(jobs.sites), crawls_to_claim(jobs, jobs.room)):
                job.process = process
                with suppress(BusyError):
                    jobs.start(job)
            if not jobs:
                return
            jobs.work()


def crawl_now(sources: Iterable[Source], observer: Observer | None = None) -> Iterator[Crawl]:
    """Crawl in this process. A site that a worker is crawling starts once the worker has finished."""
    sources = list(sources)
    postpone(sources)
    waiting = [
        Job(kind=Kind.CRAWL, subject=site, arguments={"sources": ids}, foreground=True)
        for site, ids in ids_by_site(sources).items()
    ]
    summaries: list[CrawlSummary] = []
    give_up_at = time.monotonic() + _WAIT_SECONDS
    with _site_jobs() as jobs:
        while waiting or jobs:
            waiting, started = _start_some(jobs, waiting)
            summaries += started
            if jobs:
                give_up_at = time.monotonic() + _WAIT_SECONDS
            elif time.monotonic() > give_up_at:
                raise BusyError("Another process is already running this job ({job})", job=waiting[0].lock_name)
            if observer and jobs:
                observer(*progress_of(summaries, len(sources)))
            elif observer:
                observer(0, message("Waiting for another crawl of {site} to finish", site=waiting[0].subject))
            yield from jobs.work()


def _start_some(jobs: SiteJobs, waiting: Sequence[Job]) -> tuple[list[Job], list[CrawlSummary]]:
    """Returns the jobs that still wait, with the busy ones last, and the sources that were started."""
    room = jobs.room
    still_waiting = list(waiting[room:])
    started = []
    for job in waiting[:room]:
        try:
            started += jobs.start(job)
        except BusyError:
            still_waiting.append(job)
    return still_waiting, started
