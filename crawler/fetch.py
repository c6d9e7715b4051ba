"""One page that a user asked for, downloaded outside any crawl."""

import asyncio

from classify.errors import InputError
from classify.example import Original
from crawler.client import TIMEOUT_SECONDS, Client, Reply
from crawler.redirects import follow
from crawler.urls import same_site, typed_address, without_tracking


def fetch_page(address: str, *, intranet: bool = False) -> tuple[Original, str]:
    """The page, and its address after any redirect. Raises `InputError` with the cause.

    `intranet` opens private networks to the address's own site, and not to another that it redirects to.
    """
    try:
        reply = asyncio.run(asyncio.wait_for(_fetch(typed_address(address), intranet), TIMEOUT_SECONDS))
    except TimeoutError:
        raise InputError("The page did not arrive within {limit} seconds", limit=TIMEOUT_SECONDS) from None
    reply.raise_for_status()
    return reply.original(), without_tracking(reply.url)


async def _fetch(first: str, intranet: bool) -> Reply:
    client = Client()
    try:
        return await follow(first, lambda url: client.get(url, intranet=intranet and same_site(url, first)))
    finally:
        await client.close()
