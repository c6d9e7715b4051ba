"""One source's way onto the web: on its own site only, and within its time."""

import re
import time
from collections.abc import Awaitable, Callable
from typing import Any

from classify.errors import message
from classify.limits import MAX_DOCUMENT_BYTES
from crawler.client import Reply
from crawler.diagnosis import NEEDS_LOGIN, SAYS_MISSING
from crawler.plan import Plan, Validators
from crawler.reasons import CrawlError, Reason
from crawler.redirects import follow
from crawler.urls import host_of, is_home, same_site, without_tracking

Download = Callable[[str, dict[str, str], dict[str, Any]], Awaitable[Reply]]
_LOGIN = re.compile(r"[/.](log[io]n|sign_?in|passport|sso|oauth2?)(\.|/|\?|$)", re.I)
_ERROR = re.compile(r"/(404(?!\d)|error|not_?found)\w*(\.\w+|/)?(\?|$)", re.I)


class Visitor:
    def __init__(self, plan: Plan, download: Download) -> None:
        self.plan, self._download = plan, download
        self._deadline = time.time() + plan.bounds.seconds

    async def get(self, first: str, validators: Validators, max_bytes: int = MAX_DOCUMENT_BYTES) -> Reply:
        """A page, or a 304. Raises `CrawlError` for anything else."""
        meta = {"plan": self.plan, "deadline": self._deadline, "download_maxsize": max_bytes}

        def step(url: str) -> Awaitable[Reply]:
            if url != first:
                _check_redirect(first, url)
            if not same_site(url, self.plan.url):
                cause = message("It leads to another site; to follow it there, add {address} as a source", address=url)
                raise CrawlError(Reason.OTHER_SITE, cause)
            return self._download(url, validators.headers(), meta)

        reply = await follow(first, step)
        if reply.status != 304 or not validators:
            reply.raise_for_status()
        reply.url = without_tracking(reply.url)
        return reply


def _check_redirect(first: str, url: str) -> None:
    if _LOGIN.search(url):
        raise CrawlError(Reason.LOGIN, NEEDS_LOGIN)
    if _ERROR.search(url):
        raise CrawlError(Reason.MISSING, SAYS_MISSING)
    # A channel may move to a host of its own.
    main_host = host_of(url).startswith("www.") or host_of(url) == host_of(first)
    if main_host and is_home(url) and not is_home(first):
        raise CrawlError(Reason.MISSING, message("The page is gone: the site redirects it to its home page"))
