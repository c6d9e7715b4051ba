"""Bytes to text."""

from w3lib.encoding import html_to_unicode, http_content_type_encoding

from classify.example import Original

#: Single-byte encodings are left out: they accept any bytes, so one damaged character would hand them a Chinese page.
_CANDIDATES = ("utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "gb18030", "big5hkscs")
_PAGE_SAMPLE_BYTES = 1 << 15


def detect_encoding(sample: bytes, also: tuple[str, ...] = (), default: str | None = None) -> str:
    """The encoding that the bytes are in, whatever they declare. Empty when none fits."""
    import chardet

    return (
        chardet.detect(
            sample,
            max_bytes=len(sample) + 1,
            include_encodings=_CANDIDATES + also,
            no_match_encoding=default,
            compat_names=False,
        )["encoding"]
        or ""
    )


def encoding_of(original: Original) -> str:
    """The encoding that came with the bytes, or else the one that they are in. Empty when none fits every byte."""
    return (
        original.encoding
        or http_content_type_encoding(original.content_type)
        or detect_encoding(original.body[:_PAGE_SAMPLE_BYTES])
    )


def decode(original: Original) -> str:
    """The text as a browser reads it on a Chinese site. Its decoders know GBK's euro sign, which Python's do not."""
    return html_to_unicode(f"text/html; charset={encoding_of(original)}", original.body, url="http://example.cn/")[1]
