"""One guarded, bounded HTTP request. Every download goes through here."""

import socket
import ssl
import string
from dataclasses import dataclass
from functools import cache
from importlib.metadata import version
from urllib.parse import quote

import aiohttp
import certifi
from aiohttp.http import HttpProcessingError
from yarl import URL

from classify.errors import message
from classify.example import Original
from classify.limits import MAX_DOCUMENT_BYTES
from crawler.guard import PrivateAddressError, public_socket
from crawler.plan import Validators
from crawler.reasons import ConnectionLostError, CrawlError, Reason
from crawler.urls import host_of

ROBOT_NAME = "Menlei"
TIMEOUT_SECONDS = 30
_KEPT_HEADERS = {b"content-type", b"etag", b"last-modified", b"location", b"retry-after"}
_FILE_TYPES = ("image/", "audio/", "video/", "font/", "application/pdf", "application/zip", "application/ms")


@dataclass(slots=True)
class Reply:
    url: str
    status: int
    #: Names are in lower case.
    headers: dict[str, str]
    body: bytes

    @property
    def validators(self) -> Validators:
        return Validators(self.headers.get("etag", ""), self.headers.get("last-modified", ""))

    def original(self, encoding: str = "") -> Original:
        return Original(self.body, "html", self.headers.get("content-type", ""), encoding)

    def raise_for_status(self) -> None:
        status = self.status
        if status in (404, 410):
            raise CrawlError(Reason.MISSING, message("The page does not exist (HTTP {status})", status=status))
        if status in (401, 407):
            raise CrawlError(Reason.LOGIN, message("The page needs a login (HTTP {status})", status=status))
        if status == 429:
            raise CrawlError(Reason.FAILED, message("The site asks for fewer requests (HTTP 429); set a longer delay"))
        if status >= 500 or status == 408:
            raise CrawlError(Reason.FAILED, message("The site's server has a fault (HTTP {status})", status=status))
        if status >= 300:
            raise CrawlError(Reason.REFUSED, message("The site refused the request (HTTP {status})", status=status))


@cache
def _trusted_certificates() -> ssl.SSLContext:
    """The system's, which hold an intranet's own authority, and Mozilla's, which Python on macOS lacks."""
    context = ssl.create_default_context()
    context.load_verify_locations(certifi.where())
    return context


class Client:
    def __init__(self) -> None:
        # Apart, so that a guarded request never reuses an intranet connection.
        self._sessions: dict[bool, aiohttp.ClientSession] = {}

    def _session(self, intranet: bool) -> aiohttp.ClientSession:
        if intranet not in self._sessions:
            self._sessions[intranet] = aiohttp.ClientSession(
                connector=aiohttp.TCPConnector(
                    limit=0, resolver=aiohttp.ThreadedResolver(), socket_factory=None if intranet else public_socket
                ),
                cookie_jar=aiohttp.CookieJar(unsafe=True),  # "unsafe" admits hosts that are IP addresses
                timeout=aiohttp.ClientTimeout(total=TIMEOUT_SECONDS),
                max_field_size=65536,
                read_bufsize=1 << 18,
                headers={
                    "User-Agent": f"{ROBOT_NAME}/{version('menlei')} (news archive crawler; obeys robots.txt)",
                    "Accept": "text/html,application/xhtml+xml,application/xml;q=0.9,*/*;q=0.8",
                    "Accept-Language": "zh-CN,zh;q=0.9,en;q=0.5",
                },
            )
        return self._sessions[intranet]

    async def get(
        self, url: str, headers: dict[str, str] | None = None, *, intranet: bool, max_bytes: int = MAX_DOCUMENT_BYTES
    ) -> Reply:
        """Follows no redirect. Raises `CrawlError` if no whole answer came."""
        try:
            async with self._session(intranet).get(
                URL(url, encoded=True),
                headers=headers,
                allow_redirects=False,
                ssl=_trusted_certificates() if url.startswith("https:") else True,
            ) as response:
                kept = {
                    name.lower().decode(): quote(value, string.punctuation + " ")
                    for name, value in response.raw_headers
                    if name.lower() in _KEPT_HEADERS
                }
                return Reply(url, response.status, kept, await _read(response, max_bytes))
        except (aiohttp.ClientError, HttpProcessingError, OSError, ValueError) as error:
            raise _explain(error, host_of(url)) from error

    async def close(self) -> None:
        for session in self._sessions.values():
            await session.close()


async def _read(response: aiohttp.ClientResponse, max_bytes: int) -> bytes:
    """The bound is on the decompressed bytes."""
    if response.status == 200 and response.content_type.startswith(_FILE_TYPES):
        raise CrawlError(Reason.FILE)
    chunks, size = [], 0
    async for chunk in response.content.iter_any():
        chunks.append(chunk)
        size += len(chunk)
        if max(size, response.content_length or 0) > max_bytes:
            raise CrawlError(Reason.TOO_LARGE, message("The page is larger than {limit} MB", limit=max_bytes >> 20))
    return b"".join(chunks)


def _explain(error: Exception, host: str) -> CrawlError:
    if isinstance(getattr(error, "os_error", None), PrivateAddressError):
        cause = message("{host} is on a private network, which only a source marked as intranet may reach", host=host)
        return CrawlError(Reason.PRIVATE, cause)
    if isinstance(error, TimeoutError):
        cause = message("{host} did not send the page within {limit} seconds", host=host, limit=TIMEOUT_SECONDS)
    elif isinstance(error, aiohttp.ClientConnectorCertificateError):
        cause = message("The security certificate of {host} is expired, for another name or not trusted", host=host)
    elif isinstance(error, aiohttp.ClientSSLError):
        cause = message("No secure connection could be made to {host}; try the address with http://", host=host)
    elif isinstance(error, aiohttp.ClientConnectorDNSError | socket.gaierror | ValueError):
        cause = message("No server is named {host}; check the spelling and the network", host=host)
    elif isinstance(error, aiohttp.ClientConnectorError):
        cause = message("Could not connect to {host}", host=host)
    else:
        return ConnectionLostError(Reason.FAILED, message("{host} sent a broken or incomplete answer", host=host))
    return CrawlError(Reason.FAILED, cause)
