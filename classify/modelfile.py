"""The model file: an uncompressed zip of one JSON description and the raw arrays that it refers to.

Loading runs nothing from the file. It makes only the classes in `STORED_CLASSES`, and fills in their public attributes.
"""

import inspect
import io
import zipfile
from importlib import import_module
from typing import Any

import numpy as np
import orjson

from classify.errors import MenleiError, ModelFileError
from classify.stored import STORED_CLASSES, stored_class

FORMAT_VERSION = 1
MAX_DESCRIPTION_BYTES = 256 * 2**20
_DESCRIPTION = "menlei-model.json"
_ARRAY_KINDS = "biufU"  # never "O": an array of objects is an array of pointers
_NAMES = {location: name for name, location in STORED_CLASSES.items()}


def dump(value: Any) -> bytes:
    """Store plain values, containers, arrays, sparse matrices and stored classes. Equal models give equal bytes."""
    arrays: list[np.ndarray] = []
    description = orjson.dumps({"version": FORMAT_VERSION, "content": _describe(value, arrays)})
    buffer = io.BytesIO()
    with zipfile.ZipFile(buffer, "w") as archive:
        archive.writestr(zipfile.ZipInfo(_DESCRIPTION), description)
        for number, array in enumerate(arrays):
            archive.writestr(zipfile.ZipInfo(f"arrays/{number}"), array.tobytes())
    return buffer.getvalue()


def load(data: bytes) -> Any:
    """The stored value. Its arrays are read-only, as a model is."""
    try:
        members = _unpack(data)
        description = orjson.loads(members[_DESCRIPTION])
        if (version := description["version"]) > FORMAT_VERSION:
            raise ModelFileError("This model file has format {version}, which needs a newer Menlei", version=version)
        return _build(description["content"], members)
    except (MenleiError, ImportError, MemoryError):
        raise
    except Exception as error:  # damage shows as nearly any exception of zipfile, NumPy or SciPy
        raise ModelFileError("This is not a Menlei model file, or it is damaged") from error


def _unpack(data: bytes) -> dict[str, bytes]:
    with zipfile.ZipFile(io.BytesIO(data)) as archive:
        members = archive.infolist()
        if (
            any(member.compress_type != zipfile.ZIP_STORED for member in members)
            or sum(member.file_size for member in members) > len(data)
            or archive.getinfo(_DESCRIPTION).file_size > MAX_DESCRIPTION_BYTES
        ):
            raise ValueError("the content would be larger than the file")
        return {member.filename: archive.read(member) for member in members}  # checks each CRC


def _describe(value: Any, arrays: list[np.ndarray]) -> Any:
    """JSON for the value. Every JSON object names its `type`."""

    def inner(item: Any) -> Any:
        return _describe(item, arrays)

    if isinstance(value, np.generic):
        value = value.item()
    if isinstance(value, float) and not np.isfinite(value):
        return {"type": "float", "value": str(value)}
    if value is None or isinstance(value, str | int | float):
        return value
    if isinstance(value, list):
        return [inner(item) for item in value]
    if isinstance(value, tuple):
        return {"type": "tuple", "items": inner(list(value))}
    if isinstance(value, dict):
        return {"type": "dict", "keys": inner(list(value)), "values": inner(list(value.values()))}
    if isinstance(value, np.ndarray):
        if value.dtype == object and all(isinstance(item, str) for item in value.flat):
            value = value.astype(str)
        if value.dtype.kind not in _ARRAY_KINDS:
            raise TypeError(f"a model file cannot hold an array of {value.dtype}")
        arrays.append(value)
        return {"type": "array", "member": f"arrays/{len(arrays) - 1}", "dtype": value.dtype.str, "shape": value.shape}
    if type(value).__name__ in ("csr_array", "csr_matrix", "csc_array", "csc_matrix"):
        parts = inner([value.data, value.indices, value.indptr])
        return {"type": "sparse", "layout": type(value).__name__, "parts": parts, "shape": inner(list(value.shape))}
    if name := _NAMES.get(f"{type(value).__module__}:{type(value).__qualname__}"):
        attributes = vars(value) if hasattr(value, "__dict__") else value.__slots__
        state = {key: inner(getattr(value, key)) for key in attributes if not key.startswith("_")}
        return {"type": "object", "class": name, "state": state}
    raise TypeError(f"a model file cannot hold {type(value).__qualname__}; see classify.stored")


def _build(node: Any, members: dict[str, bytes]) -> Any:
    def inner(item: Any) -> Any:
        return _build(item, members)

    match node:
        case None | str() | int() | float():
            return node
        case list():
            return [inner(item) for item in node]
        case {"type": "float", "value": str(value)}:
            return float(value)
        case {"type": "tuple", "items": list(items)}:
            return tuple(inner(items))
        case {"type": "dict", "keys": list(keys), "values": list(values)}:
            return dict(zip(inner(keys), inner(values), strict=True))
        case {"type": "array", "dtype": str(dtype)} if np.dtype(dtype).kind in _ARRAY_KINDS:
            return np.frombuffer(members.pop(node["member"]), dtype).reshape(node["shape"])
        case {"type": "sparse", "layout": "csr_array" | "csr_matrix" | "csc_array" | "csc_matrix" as layout}:
            parts = tuple(inner(node["parts"]))
            matrix = getattr(import_module("scipy.sparse"), layout)(parts, shape=tuple(node["shape"]), copy=True)
            matrix.check_format(full_check=True)  # SciPy's C code trusts the indices
            return matrix
        case {"type": "object", "class": str(name), "state": dict(state)}:
            return _instance(name, {key: inner(value) for key, value in state.items()})
    raise ValueError("unknown kind of value")


def _instance(name: str, state: dict[str, Any]) -> Any:
    if name not in STORED_CLASSES:
        raise ModelFileError("This model file uses “{name}”, which needs a newer Menlei", name=name[:60])
    cls = stored_class(name)
    if any(key.startswith("_") or callable(getattr(cls, key, None)) for key in state):
        raise ValueError("the state would replace a method")
    # A parameter added since the file was written takes its default.
    defaults = {key: p.default for key, p in inspect.signature(cls).parameters.items() if p.default is not p.empty}
    instance: Any = object.__new__(cls)
    for key, value in (defaults | state).items():
        object.__setattr__(instance, key, value)
    return instance
