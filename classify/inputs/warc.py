"""The pages in a web archive."""

from collections.abc import Iterator
from compression import zstd
from io import BufferedIOBase, BytesIO
from types import SimpleNamespace
from typing import IO, Any, cast

import brotli
from warcio.archiveiterator import WARCIterator
from warcio.exceptions import ArchiveLoadFailed
from warcio.statusandheaders import StatusAndHeadersParserException

from classify.errors import InputError, Message, located, message
from classify.inputs.entries import Entry, read_original
from classify.limits import MAX_FILE_BYTES, check_size

_PAGE_TYPES = ("text/html", "application/xhtml", "text/xml", "application/xml", "text/plain", "application/pdf")


def warc_entries(name: str, stream: IO[bytes]) -> Iterator[Entry | Message]:
    """Successful responses that hold a page. Images, scripts, redirects and error pages are passed over."""
    has_pages = False
    try:
        # With `read1`, all that precedes a cut in a packed file arrives before the error does.
        for record in WARCIterator(SimpleNamespace(read=cast(BufferedIOBase, stream).read1, tell=stream.tell)):
            url = record.rec_headers.get_header("WARC-Target-URI", "")
            http = record.http_headers
            content_type = (http.get_header("Content-Type", "text/html") if http else record.content_type) or ""
            if (
                record.rec_type not in ("response", "resource")
                or (http and http.get_statuscode() != "200")
                or not url.startswith("http")
                or url.endswith("/robots.txt")
                or not content_type.lower().startswith(_PAGE_TYPES)
            ):
                continue
            has_pages = True
            try:
                original = read_original(url, _body(record), content_type)
            except brotli.error, zstd.ZstdError, EOFError:
                yield located(f"{name} ({url})", 0, message("it is damaged or cut short"))
                continue
            except InputError as error:
                yield located(f"{name} ({url})", 0, error.message)
                continue
            record.raw_stream.read(1024)  # what follows the last chunk
            if record.length and record.raw_stream.limit:
                yield located(f"{name} ({url})", 0, message("it is damaged or cut short"))
            else:
                yield Entry(f"{name} ({url})", original, id=url, url=url)
    except (ArchiveLoadFailed, StatusAndHeadersParserException) as error:
        raise InputError("it is not a WARC file, or it is damaged") from error
    if not has_pages:
        raise InputError("it holds no web pages")


def _body(record: Any) -> IO[bytes]:
    """warcio unpacks gzip and deflate. Some archivers unpack a body and keep its header, so that may be untrue."""
    stream = record.content_stream()
    coding = record.http_headers.get_header("Content-Encoding", "").lower() if record.http_headers else ""
    if coding not in ("br", "zstd"):
        return stream
    packed = stream.read(MAX_FILE_BYTES)
    if packed.lstrip().startswith((b"<", b"\xef\xbb\xbf<")):
        return BytesIO(packed)
    if coding == "zstd":
        return cast(IO[bytes], zstd.ZstdFile(BytesIO(packed)))
    decompressor = brotli.Decompressor()
    body = decompressor.process(packed, output_buffer_limit=MAX_FILE_BYTES + 1)
    check_size(len(body), MAX_FILE_BYTES)
    if not decompressor.is_finished():
        raise InputError("it is damaged or cut short")
    return BytesIO(body)
