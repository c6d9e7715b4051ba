"""Bytes to text, by a detector that sees all of them. A declared Chinese charset is too often wrong to be trusted."""

from collections.abc import Iterator
from itertools import chain

from resiliparse.parse.encoding import EncodingDetector, detect_encoding
from w3lib.encoding import html_body_declared_encoding, html_to_unicode, read_bom, resolve_encoding

from classify.example import Original

#: uchardet bears with cut characters and any amount of ASCII, but misjudges a few words. chardet is its opposite.
#: So chardet gets the names, tables and texts under this size, and uchardet the rest.
SHORT_BYTES = 1 << 17
#: uchardet is reliable when it names one of these. Its other guesses yield to what the page declares.
_DETECTED = ("utf-8", "gb18030", "big5")
#: Where a browser means something else by a detector's name. HZ is ASCII with "~{" in it.
_CODECS = {"ascii": "utf-8", "hz": "utf-8", "utf-16": "utf-16"}


def _codec(detected: str | None) -> str:
    """Empty input has no encoding, and noise may be given one that has no codec."""
    name = detected or "ascii"
    return _CODECS.get(name) or resolve_encoding(name) or "utf-8"


def short_text_encoding(data: bytes) -> str:
    import chardet

    candidates = ("utf-8", "utf-16", "utf-16-le", "utf-16-be", "gb18030", "big5hkscs")
    found = chardet.detect(data, include_encodings=candidates, no_match_encoding="gb18030", compat_names=False)
    return _codec(found["encoding"])


def table_encoding(chunks: Iterator[bytes]) -> str:
    """A table may not fit in memory, so it comes in chunks of `SHORT_BYTES`."""
    first = next(chunks, b"")
    if len(first) < SHORT_BYTES:
        return short_text_encoding(first)
    detector = EncodingDetector()
    for chunk in chain([first], chunks):
        detector.update(chunk)
    return _codec(detector.encoding(html5_compatible=False))


def encoding_of(original: Original) -> str:
    if original.encoding:
        return original.encoding
    if original.format == "text" and len(original.body) < SHORT_BYTES:
        return short_text_encoding(original.body)
    detected = detect_encoding(original.body, max_len=0, html5_compatible=False)
    if detected in _DETECTED:
        return _codec(detected)
    return html_body_declared_encoding(original.body) or _codec(detected)


def decode(original: Original) -> str:
    return _decoded(original.body, encoding_of(original))


def text_or_utf8(original: Original) -> str | bytes:
    """For the HTML parser, which works on UTF-8: a body in that encoding is not decoded only to be encoded again."""
    encoding = encoding_of(original)
    if encoding == "utf-8" and read_bom(original.body)[0] is None:
        return original.body
    return _decoded(original.body, encoding)


def _decoded(body: bytes, encoding: str) -> str:
    """With a browser's decoders, which know GBK's euro sign as Python's do not."""
    return html_to_unicode(f"text/html; charset={encoding}", body)[1]
