"""A document with what is known about it from outside its content."""

from dataclasses import dataclass
from datetime import datetime
from typing import Literal

from classify.document import Document

Format = Literal["html", "xml", "text"]


@dataclass(slots=True)
class Original:
    """The bytes that a document was parsed from, with all that is needed to parse them again."""

    body: bytes
    format: Format = "html"
    content_type: str = ""
    #: Set where the reader already knew it, as for a response or a table's cell.
    encoding: str = ""
    #: The headline and date that came beside the bytes, in a table or a feed. They outrank what the bytes say.
    title: str = ""
    published: datetime | None = None


@dataclass(slots=True)
class Example:
    """One input row. Without a label it is an unlabelled example."""

    id: str
    document: Document
    label: str | None = None
    site: str = ""
    url: str = ""
    split: str = ""
    #: Examples that share a story are reprints of each other. Empty means not known yet.
    story: str = ""
    original: Original | None = None
