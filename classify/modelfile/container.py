"""The model file: an uncompressed zip of one JSON description and the raw arrays that it refers to."""

import io
import zipfile
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

import orjson

from classify.errors import ModelFileError
from classify.modelfile.reader import Reader
from classify.modelfile.upgrades import upgraded

FORMAT_VERSION = 2
MAX_DESCRIPTION_BYTES = 32 * 2**20
#: An empty list takes 3 bytes of JSON and 60 of memory.
_MAX_CONTAINERS = 200_000
_DESCRIPTION = "menlei-model.json"


def dump(value: Any) -> bytes:
    """Store plain values, containers, arrays, sparse matrices and stored classes. Equal models give equal bytes."""
    from classify.modelfile.writer import Writer

    writer = Writer()
    description = orjson.dumps({"version": FORMAT_VERSION, "content": writer.describe(value)})
    if not _is_small(description):
        raise ModelFileError("This model has too many terms or user words to be saved")
    buffer = io.BytesIO()
    with zipfile.ZipFile(buffer, "w") as archive:
        archive.writestr(zipfile.ZipInfo(_DESCRIPTION), description)
        for name, array in writer.arrays.items():
            archive.writestr(zipfile.ZipInfo(name), array.tobytes())
    return buffer.getvalue()


def load(data: bytes, trial: Callable[[Any], object] = id) -> Any:
    """The stored value. Its arrays are read-only, as a model is.

    `trial` uses the value once. If that fails, the parts do not fit together, and the file counts as damaged.
    """
    with _reporting_damage():
        reader, content = _open(data)
        value = reader.build(content)
        trial(value)
        return value


def needs_units(data: bytes) -> bool:
    """As the stored model's recipe says. It is known long before NumPy and the model itself have loaded."""
    with _reporting_damage():
        reader, model = _open(data)
        return reader.build(model["state"]["recipe"]).needs_units


def read_file(path: str | Path) -> bytes:
    try:
        return Path(path).read_bytes()
    except OSError as error:
        raise ModelFileError("The model file cannot be read: {cause}", cause=error.strerror) from error


@contextmanager
def _reporting_damage() -> Iterator[None]:
    try:
        yield
    except ModelFileError, ImportError, MemoryError:
        raise
    except Exception as error:  # damage shows as nearly any exception of zipfile, NumPy or SciPy
        raise ModelFileError("This is not a Menlei model file, or it is damaged") from error


def _open(data: bytes) -> tuple[Reader, Any]:
    """The reader of the file's arrays, and the node that describes its value."""
    members = _unpack(data)
    description = orjson.loads(members[_DESCRIPTION])
    version = description["version"]
    if version > FORMAT_VERSION:
        raise ModelFileError("This model file has format {version}, which needs a newer Menlei", version=version)
    return Reader(members), upgraded(description["content"], version)


def _unpack(data: bytes) -> dict[str, bytes]:
    with zipfile.ZipFile(io.BytesIO(data)) as archive:
        members = archive.infolist()
        compressed = any(member.compress_type != zipfile.ZIP_STORED for member in members)
        claimed_size = sum(max(member.file_size, member.compress_size) for member in members)
        if compressed or claimed_size > len(data):
            raise ValueError("the content would be larger than the file")
        contents = {member.filename: archive.read(member) for member in members}  # checks each CRC
    if not _is_small(contents[_DESCRIPTION]):
        raise ValueError("the description would take too much memory")
    return contents


def _is_small(description: bytes) -> bool:
    containers = description.count(b"[") + description.count(b"{")
    return len(description) <= MAX_DESCRIPTION_BYTES and containers <= _MAX_CONTAINERS
