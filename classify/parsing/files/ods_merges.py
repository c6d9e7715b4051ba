"""The merged cells of an .ods workbook, which python-calamine does not list."""

import io
import zipfile
from collections import defaultdict

from lxml import etree

#: The row and column of the first cell and of the last, from 0.
type CellRange = tuple[tuple[int, int], tuple[int, int]]

_TABLE = "{urn:oasis:names:tc:opendocument:xmlns:table:1.0}"


def ods_merges(data: bytes) -> dict[str, list[CellRange]]:
    """By sheet name, the cells that span several rows."""
    merges: dict[str, list[CellRange]] = defaultdict(list)
    next_row: dict[str, int] = defaultdict(int)
    with zipfile.ZipFile(io.BytesIO(data)).open("content.xml") as content:
        for _, row in etree.iterparse(content, tag=f"{_TABLE}table-row", resolve_entities=False):
            sheet = next(row.iterancestors(f"{_TABLE}table")).get(f"{_TABLE}name", "")
            top = next_row[sheet]
            column = 0
            for cell in row:
                height = _count(cell, "number-rows-spanned")
                if height > 1:
                    merges[sheet].append(((top, column), (top + height - 1, column)))
                column += _count(cell, "number-columns-repeated")
            next_row[sheet] += _count(row, "number-rows-repeated")
            row.clear()
    return merges


def _count(element: etree._Element, attribute: str) -> int:
    return int(element.get(_TABLE + attribute, "1"))
