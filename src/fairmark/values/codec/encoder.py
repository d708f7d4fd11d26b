"""Encodes a value as data, in the sandbox."""

import numbers
import sys
from collections.abc import Callable, Iterator, KeysView, Mapping, Sequence, Set, ValuesView
from decimal import Decimal
from typing import Any

import msgspec
import numpy as np

from fairmark.values.adapters import adapt_value
from fairmark.values.codec.nodes import (
    MAX_BLOCK_BYTES,
    MAX_DEPTH,
    MAX_INTEGER_BYTES,
    MAX_TREE_BYTES,
    PLAIN_DTYPE,
    Array,
    Bytes,
    EncodedValue,
    Float64,
    Frame,
    Handle,
    Index,
    Items,
    Node,
    Objects,
    Pairs,
    Series,
)
from fairmark.values.drawing import Drawing


class TooLargeError(ValueError):
    """A value exceeds the size limits of a reply.

    The grader process recognises this class by its name, and shows the message to the student.
    """


def encode_value(
    value: object, register_object: Callable[[object], int], *, picture: bool = False
) -> EncodedValue:
    """Encode `value`, or raise TooLargeError.

    An object that is not data is passed to `register_object`, which stores it and returns the
    number for its `Handle`. With `picture`, a figure's `Drawing` includes a small PNG.
    """
    encoder = _Encoder(register_object, picture)
    tree = msgspec.msgpack.encode(encoder.encode_node(value, 0))
    if len(tree) > MAX_TREE_BYTES:
        raise TooLargeError(f"more than {MAX_TREE_BYTES >> 20} MB of lists and text")
    return EncodedValue(tree, b"".join(encoder.chunks))


class _Encoder:
    """Builds the node tree of one value, and collects its array memory in `chunks`."""

    def __init__(self, register_object: Callable[[object], int], include_png: bool) -> None:
        self.chunks: list[bytes] = []
        self._register_object = register_object
        self._include_png = include_png
        self._remaining_bytes = MAX_BLOCK_BYTES
        self._remaining_items = MAX_TREE_BYTES // 8

    def encode_node(self, value: Any, depth: int) -> Node:
        """Encode `value`, which is nested `depth` levels deep."""
        if value is None or type(value) in (bool, float):
            return value  # type: ignore[no-any-return]
        if type(value) is np.float64:
            return Float64(float(value))
        if depth > MAX_DEPTH:
            raise TooLargeError(f"nested more than {MAX_DEPTH} deep")
        if isinstance(value, str):
            return str.encode(value, errors="replace").decode()
        if isinstance(value, np.ndarray | np.generic):
            return self._encode_array(value, depth)
        if isinstance(value, int):
            if -(2**63) <= value < 2**63:
                return int(value)
            if value.bit_length() >= 8 * MAX_INTEGER_BYTES:
                raise TooLargeError("an integer of more than a million bits")
            return self._encode_bytes(
                "int", value.to_bytes(value.bit_length() // 8 + 1, signed=True)
            )
        value = adapt_value(value, picture=self._include_png)
        if isinstance(value, numbers.Real | Decimal):
            return float(value)
        if isinstance(value, complex):
            return Items("complex", [value.real, value.imag])
        if isinstance(value, bytes | bytearray):
            return self._encode_bytes("bytes", bytes(value))
        if isinstance(value, Drawing):
            return self._encode_bytes("drawing", msgspec.msgpack.encode(value))
        if isinstance(value, np.random.Generator):
            return self._encode_bytes("rng", value.bytes(16))
        if value is ...:
            return Items("...", [])
        if isinstance(value, Mapping):
            return Pairs(
                self._encode_items(value.keys(), depth), self._encode_items(value.values(), depth)
            )
        if isinstance(value, Sequence | KeysView | ValuesView):
            return Items(
                "tuple" if isinstance(value, tuple) else "list", self._encode_items(value, depth)
            )
        if isinstance(value, Set):
            return Items("set", self._encode_items(value, depth))
        return self._encode_object(value, depth)

    def _encode_object(self, value: Any, depth: int) -> Node:
        """Encode `value` as a pandas object or an array if it is one, and otherwise as a Handle."""
        if pandas := sys.modules.get("pandas"):
            if isinstance(value, pandas.DataFrame):
                columns = self._encode_items(
                    [column.to_numpy() for _, column in value.items()], depth
                )
                return Frame(
                    self._encode_index(value.columns, depth),
                    self._encode_index(value.index, depth),
                    columns,
                )
            if isinstance(value, pandas.Series):
                name, values = self._encode_items([value.name, value.to_numpy()], depth)
                return Series(name, self._encode_index(value.index, depth), values)
            if value is pandas.NA or value is pandas.NaT:
                return float("nan")
        if hasattr(type(value), "__array__"):
            return self._encode_array(np.asarray(value), depth)
        type_name = type(value).__name__
        return Handle(
            self._register_object(value), type_name, callable(value), isinstance(value, Iterator)
        )

    def _encode_items(self, values: Any, depth: int) -> list[Node]:
        self._remaining_items -= len(values)
        if self._remaining_items < 0:
            raise TooLargeError("more than a million items outside NumPy arrays")
        return [self.encode_node(value, depth + 1) for value in values]

    def _encode_array(self, value: Any, depth: int) -> Node:
        if hasattr(value, "mask") and value.mask.any():
            value = value.astype(float).filled(np.nan)
        array = np.asarray(value)
        if not PLAIN_DTYPE.fullmatch(array.dtype.str):
            if (
                array.dtype == object
                and (adapted := adapt_value(array, picture=self._include_png)) is not array
            ):
                return self.encode_node(adapted, depth + 1)
            self._reserve_bytes(array.size * 8)
            return Objects(list(array.shape), self._encode_items(array.ravel().tolist(), depth))
        self._reserve_bytes(array.nbytes)
        self.chunks.append(array.tobytes())
        return Array(array.dtype.str, list(array.shape), isinstance(value, np.generic))

    def _encode_index(self, index: Any, depth: int) -> "Index | int":
        """Encode the pandas `index`; a default RangeIndex is encoded as its length."""
        is_unnamed_range = type(index).__name__ == "RangeIndex" and index.name is None
        if is_unnamed_range and (index.start, index.step) == (0, 1):
            return len(index)
        levels = [index.get_level_values(level).to_numpy() for level in range(index.nlevels)]
        return Index(
            self._encode_items(list(index.names), depth), self._encode_items(levels, depth)
        )

    def _encode_bytes(self, kind: str, data: bytes) -> Node:
        self._reserve_bytes(len(data))
        self.chunks.append(data)
        return Bytes(kind, len(data))

    def _reserve_bytes(self, size: int) -> None:
        """Count `size` bytes against the limit of the block."""
        self._remaining_bytes -= size
        if self._remaining_bytes < 0:
            raise TooLargeError(f"more than {MAX_BLOCK_BYTES >> 20} MB of arrays")
