"""Values to the JSON nodes of a model file's description. Every JSON object names its `type`."""

import math
from typing import Any

import numpy as np

from classify.modelfile.classes import ARRAY_KINDS, SPARSE_LAYOUTS, stored_classes


class Writer:
    def __init__(self) -> None:
        #: By the name of the zip member that will hold each.
        self.arrays: dict[str, np.ndarray] = {}
        self._names = {location: name for name, location in stored_classes().items()}
        self._numbers: dict[int, int] = {}

    def describe(self, value: Any) -> Any:
        if isinstance(value, np.generic):
            value = value.item()
        if isinstance(value, float) and not math.isfinite(value):
            return {"type": "float", "value": str(value)}
        if value is None or isinstance(value, str | int | float):
            return value
        if isinstance(value, list):
            return [self.describe(item) for item in value]
        if isinstance(value, tuple):
            return {"type": "tuple", "items": self.describe(list(value))}
        if isinstance(value, dict):
            return {"type": "dict", "keys": self.describe(list(value)), "values": self.describe(list(value.values()))}
        if isinstance(value, np.ndarray):
            return self._array(value)
        if type(value).__name__ in SPARSE_LAYOUTS:
            parts = self.describe([value.data, value.indices, value.indptr])
            shape = self.describe(list(value.shape))
            return {"type": "sparse", "layout": type(value).__name__, "parts": parts, "shape": shape}
        return self._object(value)

    def _array(self, array: np.ndarray) -> dict[str, Any]:
        if array.dtype == object and all(isinstance(item, str) for item in array.flat):
            array = array.astype(str)
        if array.dtype.kind not in ARRAY_KINDS:
            raise TypeError(f"a model file cannot hold an array of {array.dtype}")
        member = f"arrays/{len(self.arrays)}"
        self.arrays[member] = array
        return {"type": "array", "member": member, "dtype": array.dtype.str, "shape": array.shape}

    def _object(self, value: Any) -> dict[str, Any]:
        """An object that several parts share is stored once, and is shared again when it is read."""
        if id(value) in self._numbers:
            return {"type": "reference", "to": self._numbers[id(value)]}
        name = self._names.get(f"{type(value).__module__}:{type(value).__qualname__}")
        if name is None:
            raise TypeError(f"a model file cannot hold {type(value).__qualname__}; see classify.modelfile.classes")
        number = self._numbers.setdefault(id(value), len(self._numbers))
        state = {key: self.describe(item) for key, item in vars(value).items() if not key.startswith("_")}
        return {"type": "object", "class": name, "id": number, "state": state}
