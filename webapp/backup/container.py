"""The backup file: a zip of `manifest.json` and, for each table, numbered chunks of rows.

A chunk is its columns as JSON, compressed, and beside it their blobs end to end, which are compressed already.
The zip's CRCs are the checksums, and the manifest says which chunks there must be.
"""

import sys
from collections.abc import Collection, Iterable, Iterator, Sequence
from compression import zstd
from contextlib import contextmanager
from dataclasses import asdict, dataclass
from io import BytesIO
from pathlib import Path
from typing import IO, Any
from zipfile import ZipFile

import orjson

from classify.errors import InputError
from classify.parallel.batches import batched

FORMAT = 1
MANIFEST = "manifest.json"
#: Starts the file, so that one that was cut short is still known for a backup.
MARK = "menlei-backup"
#: Rows held at once. A judgement: enough to compress well, in little memory.
CHUNK_BYTES = 4 * 2**20
type Row = Sequence[Any]


@dataclass
class Table:
    columns: list[str]
    #: The columns that hold bytes.
    blobs: list[str]
    #: The highest id ever given out, which a deleted row may have had.
    last_id: int | None
    rows: int = 0
    chunks: int = 0


@dataclass
class Manifest:
    release: str
    created_at: str
    #: The schema that the rows have, as (app, migration) pairs.
    migrations: list[tuple[str, str]]
    tables: dict[str, Table]


def is_backup(path: Path) -> bool:
    with path.open("rb") as file:
        return MARK.encode() in file.read(100)


class Writer:
    def __init__(self, file: ZipFile) -> None:
        self._put = file.writestr
        self._put(MARK, str(FORMAT))

    def add_rows(self, name: str, table: Table, rows: Iterable[Row]) -> Iterator[int]:
        """Yields the number of rows in each chunk as it is written, and counts them in `table`."""
        for chunk in batched(rows, CHUNK_BYTES, _bytes_in_memory):
            columns: dict[str, Sequence[Any]] = dict(zip(table.columns, zip(*chunk, strict=True), strict=True))
            if table.blobs:
                blobs = [blob for column in table.blobs for blob in columns[column] if blob]
                self._put(f"{name}/{table.chunks}.bin", b"".join(blobs))
            for column in table.blobs:
                columns[column] = [None if blob is None else len(blob) for blob in columns[column]]
            self._put(f"{name}/{table.chunks}.json.zst", zstd.compress(orjson.dumps(columns), 1))
            table.rows += len(chunk)
            table.chunks += 1
            yield len(chunk)

    def add_manifest(self, manifest: Manifest) -> None:
        self._put(MANIFEST, orjson.dumps(asdict(manifest), option=orjson.OPT_INDENT_2))


def _bytes_in_memory(row: Row) -> int:
    return sum(map(sys.getsizeof, row))


class Reader:
    def __init__(self, file: IO[bytes], path: Path) -> None:
        self.path = path
        if not is_backup(path):
            raise InputError("{path} is not a Menlei backup", path=path)
        with self._reporting_damage():
            self._zip = ZipFile(file)
            if int(self._zip.read(MARK)) > FORMAT:
                raise self.too_new()
            fields = orjson.loads(self._zip.read(MANIFEST))
            fields["tables"] = {name: Table(**table) for name, table in fields["tables"].items()}
            fields["migrations"] = [(app, name) for app, name in fields["migrations"]]
            self.manifest = Manifest(**fields)

    def too_new(self) -> InputError:
        return InputError("{path} was written by a newer release of Menlei; upgrade to restore it", path=self.path)

    @contextmanager
    def _reporting_damage(self) -> Iterator[None]:
        try:
            yield
        except InputError:
            raise
        except Exception as error:  # a flipped bit in a zip's headers can raise nearly anything
            raise InputError("{path} is damaged or incomplete ({cause})", path=self.path, cause=error) from error

    def chunks(self, name: str, names: Collection[str]) -> Iterator[list[Row]]:
        """A table's rows, some at a time, with their values in the order of `names`."""
        table = self.manifest.tables[name]
        for number in range(table.chunks):
            with self._reporting_damage():
                columns = orjson.loads(zstd.decompress(self._zip.read(f"{name}/{number}.json.zst")))
                if table.blobs:
                    blobs = BytesIO(self._zip.read(f"{name}/{number}.bin"))
                    for column in table.blobs:
                        columns[column] = [None if size is None else blobs.read(size) for size in columns[column]]
                rows: list[Row] = list(zip(*(columns[column] for column in names), strict=True))
            yield rows
