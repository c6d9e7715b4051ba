"""How documents and original bytes are compressed for the database."""

from collections.abc import Sequence
from compression import zstd
from dataclasses import asdict
from datetime import datetime
from typing import Any, NamedTuple

from classify.document import Document
from classify.example import AttachedAs, Original
from webapp.core.text import storable

type Packed = bytes | memoryview


def pack_document(document: Document) -> bytes:
    return zstd.compress(document.to_json())


def unpack_document(packed: Packed) -> Document:
    return Document.from_json(zstd.decompress(packed))


def pack_originals(originals: Sequence[Original]) -> tuple[list[dict[str, Any]], bytes]:
    """One frame for all parts, which share most of their markup."""
    parts: list[dict[str, Any]] = [
        {
            "size": len(original.body),
            "format": original.format,
            "content_type": storable(original.content_type),
            "encoding": original.encoding,
            "title": storable(original.title),
            "subtitle": storable(original.subtitle),
            "published": original.published and original.published.isoformat(),
        }
        for original in originals
    ]
    for part, original in zip(parts, originals, strict=True):
        if original.attached:
            part["attached"] = {name: storable(value) for name, value in asdict(original.attached).items()}
    return parts, zstd.compress(b"".join(original.body for original in originals))


def unpack_originals(parts: Sequence[dict[str, Any]], packed: Packed) -> list[Original]:
    bodies = zstd.decompress(packed)
    start = 0
    originals = []
    for part in parts:
        end = start + part["size"]
        body = bodies[start:end]
        start = end
        published = datetime.fromisoformat(part["published"]) if part["published"] else None
        original = Original(body, part["format"], part["content_type"], part["encoding"], part["title"], published)
        original.subtitle = part.get("subtitle", "")
        original.attached = AttachedAs(**part["attached"]) if "attached" in part else None
        originals.append(original)
    return originals


class PackedOriginals(NamedTuple):
    """The fields of a `Version` that parsing needs."""

    parts: list[dict[str, Any]]
    packed: bytes
    anchor_text: str
    content_selector: str

    def parse(self, units: bool = False) -> Document:
        from classify.parsing.originals import parse_parts

        originals = unpack_originals(self.parts, self.packed)
        return parse_parts(originals, units=units, anchor_text=self.anchor_text, content_selector=self.content_selector)
