"""The JSON nodes of a model file's description back to values.

Reading runs nothing from the file. It makes only the stored classes, and fills in their public attributes.
"""

import math
from importlib import import_module
from pkgutil import resolve_name
from typing import Any

from classify.errors import ModelFileError
from classify.modelfile.classes import ARRAY_KINDS, SPARSE_LAYOUTS, stored_classes
from classify.parameters import check_parameters

#: A sparse matrix or an empty array can claim any size at no cost to the file.
_MAX_SPARSE_WIDTH = 2**25
_MAX_EMPTY_WIDTH = 2**12


class Reader:
    def __init__(self, members: dict[str, bytes]) -> None:
        self._members = members
        self._locations = stored_classes()
        self._objects: dict[Any, Any] = {}

    def build(self, node: Any) -> Any:
        match node:
            case None | str() | int() | float():
                return node
            case list():
                return [self.build(item) for item in node]
            case {"type": "float", "value": str(value)}:
                return float(value)
            case {"type": "tuple", "items": list(items)}:
                return tuple(self.build(items))
            case {"type": "dict", "keys": list(keys), "values": list(values)}:
                return dict(zip(self.build(keys), self.build(values), strict=True))
            case {"type": "array", "dtype": str()}:
                return self._array(node)
            case {"type": "sparse", "layout": layout} if layout in SPARSE_LAYOUTS:
                return self._sparse(node)
            case {"type": "object", "class": str(name), "state": dict(state)}:
                instance = self._instance(name, {key: self.build(value) for key, value in state.items()})
                self._objects[node.get("id")] = instance
                return instance
            case {"type": "reference", "to": target}:
                return self._objects[target]
        raise ValueError("a value of unknown kind")

    def _array(self, node: dict[str, Any]) -> Any:
        import numpy as np  # a recipe is read without it

        if np.dtype(node["dtype"]).kind not in ARRAY_KINDS:
            raise ValueError("an array of unknown kind")
        data = self._members.pop(node["member"])  # so that one member cannot back many arrays
        array = np.frombuffer(data, node["dtype"]).reshape(node["shape"])
        if not array.size and math.prod(filter(None, array.shape)) > _MAX_EMPTY_WIDTH:
            raise ValueError("an empty array of impossible size")
        return array

    def _sparse(self, node: dict[str, Any]) -> Any:
        layout = getattr(import_module("scipy.sparse"), node["layout"])
        matrix = layout(tuple(self.build(node["parts"])), shape=tuple(node["shape"]), copy=True)
        matrix.check_format(full_check=True)  # SciPy's C code trusts the indices
        if max(matrix.shape) > _MAX_SPARSE_WIDTH:
            raise ValueError("a sparse matrix of impossible size")
        return matrix

    def _instance(self, name: str, state: dict[str, Any]) -> Any:
        if name not in self._locations:
            raise ModelFileError("This model file uses “{name}”, which needs a newer Menlei", name=name[:60])
        cls = resolve_name(self._locations[name])
        if any(key.startswith("_") or callable(getattr(cls, key, None)) for key in state):
            raise ValueError("the state would replace a method")
        instance = object.__new__(cls)
        vars(instance).update(state)
        if hasattr(cls, "get_params"):
            check_parameters(instance)
        return instance
