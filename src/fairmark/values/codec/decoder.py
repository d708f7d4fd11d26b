"""Decodes a value in the grader process, from untrusted bytes."""

from collections.abc import Callable
from math import prod
from typing import Any

import msgspec
import numpy as np

from fairmark.errors import BadReplyError
from fairmark.values.codec.nodes import (
    MAX_BLOCK_BYTES,
    MAX_COLUMNS,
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
    TaggedNode,
)
from fairmark.values.drawing import Drawing

_COLLECTION_BUILDERS: dict[str, Callable[[list[Any]], object]] = {
    "list": list,
    "tuple": tuple,
    "set": lambda items: set(_validate_keys(items)),
    "complex": lambda parts: complex(*parts),
    "...": lambda _: ...,
}
_BYTES_DECODERS: dict[str, Callable[[memoryview], object]] = {
    "bytes": bytes,
    "int": lambda data: int.from_bytes(data, signed=True),
    "drawing": lambda data: msgspec.msgpack.decode(data, type=Drawing),
    "rng": lambda data: np.random.default_rng(int.from_bytes(data[:16])),
}
_MAX_COLLISIONS = 100  # unequal keys with one hash; a table of n such takes n² steps to build
_decode_tree = msgspec.msgpack.Decoder(Node).decode


def decode_value(encoded: EncodedValue, create_proxy: Callable[[Handle], object]) -> Any:
    """Decode the untrusted value `encoded`, or raise BadReplyError.

    Each `Handle` in it is replaced by what `create_proxy` returns for it.
    """
    if len(encoded.tree) > MAX_TREE_BYTES:
        raise BadReplyError("the reply is too large")
    try:
        return _Decoder(encoded.block, create_proxy).decode_node(_decode_tree(encoded.tree), 0)
    except Exception as error:  # msgspec, NumPy and pandas raise different types
        raise BadReplyError("the reply is not well-formed data") from error


class _Decoder:
    """Builds one value from its node tree, consuming `block` from the start."""

    def __init__(self, block: bytes, create_proxy: Callable[[Handle], object]) -> None:
        self._block = memoryview(block)
        self._create_proxy = create_proxy
        self._remaining_objects = MAX_COLUMNS

    def decode_node(self, node: Node, depth: int) -> Any:
        """Decode `node`, which is nested `depth` levels deep."""
        if not isinstance(node, TaggedNode):
            return node
        if depth > MAX_DEPTH:
            raise ValueError(f"depth {depth} exceeds MAX_DEPTH ({MAX_DEPTH})")
        match node:
            case Float64(number):
                return np.float64(number)
            case Array(dtype, shape, scalar) if PLAIN_DTYPE.fullmatch(dtype):
                data = self._read_bytes(_count_elements(shape) * np.dtype(dtype).itemsize)
                array = np.frombuffer(data, dtype).reshape(shape).copy()
                if array.dtype.kind == "U":  # NumPy does not validate code points
                    str(data, "utf-32-be" if dtype[0] == ">" else "utf-32-le")
                return array[()] if scalar else array
            case Items(kind, items):
                return _COLLECTION_BUILDERS[kind](self._decode_items(items, depth))
            case Pairs(keys, values):
                return dict(
                    zip(
                        _validate_keys(self._decode_items(keys, depth)),
                        self._decode_items(values, depth),
                        strict=True,
                    )
                )
            case Objects(shape, items) if _count_elements(shape) == len(items):
                return np.fromiter(self._decode_items(items, depth), object, len(items)).reshape(
                    shape
                )
            case Bytes(kind, size) if kind != "int" or size <= MAX_INTEGER_BYTES:
                self._reserve_objects(kind in ("drawing", "rng"))
                return _BYTES_DECODERS[kind](self._read_bytes(size))
            case Handle():
                return self._create_proxy(node)
        return self._decode_pandas(node, depth)

    def _decode_pandas(self, node: Node, depth: int) -> Any:
        """Decode `node` as a Series or a DataFrame, and reject any other node."""
        import pandas as pd

        self._reserve_objects(1 + (len(node.values) if isinstance(node, Frame) else 0))
        match node:
            case Series(name, index, values):
                label, column = (
                    self.decode_node(name, depth + 1),
                    self._decode_column(values, depth),
                )
                return pd.Series(column, self._decode_index(index, depth), name=label, copy=False)
            case Frame(columns, index, values):
                data = {i: self._decode_column(column, depth) for i, column in enumerate(values)}
                labels, rows = self._decode_index(columns, depth), self._decode_index(index, depth)
                return pd.DataFrame(data, index=rows).set_axis(labels, axis="columns")
        raise ValueError(f"node is a malformed or misplaced {type(node).__name__}")

    def _decode_index(self, index: "Index | int", depth: int) -> Any:
        import pandas as pd

        if isinstance(index, int):
            return pd.RangeIndex(_count_elements([index]))
        if len(index.levels) > MAX_DEPTH:
            raise ValueError(f"index has {len(index.levels)} levels; the limit is {MAX_DEPTH}")
        names = self._decode_items(index.names, depth)
        levels = [self._decode_column(level, depth) for level in index.levels]
        self._reserve_objects(len(levels))
        for level in levels:
            if level.dtype == object:
                _validate_keys(level.tolist())
        if len(levels) == 1:
            return pd.Index(levels[0], name=names[0], tupleize_cols=False)
        return pd.MultiIndex.from_arrays(levels, names=names)

    def _decode_column(self, node: Node, depth: int) -> Any:
        # pandas would repeat a scalar down the whole index.
        if not isinstance(node, Array | Objects) or len(node.shape) != 1:
            raise ValueError(
                f"node must be a one-dimensional array, not this {type(node).__name__}"
            )
        return self.decode_node(node, depth + 1)

    def _decode_items(self, nodes: list[Node], depth: int) -> list[Any]:
        return [self.decode_node(node, depth + 1) for node in nodes]

    def _reserve_objects(self, count: int) -> None:
        """Count `count` objects that cost far more than their encoded size, as pandas ones do."""
        self._remaining_objects -= count
        if self._remaining_objects < 0:
            raise ValueError(
                f"the value has more than {MAX_COLUMNS} columns, drawings or generators"
            )

    def _read_bytes(self, size: int) -> memoryview:
        """Consume and return the next `size` bytes of the block."""
        if not 0 <= size <= len(self._block):
            raise ValueError(f"size is {size}, but the block has {len(self._block)} bytes left")
        data, self._block = self._block[:size], self._block[size:]
        return data


def _validate_keys(items: list[Any]) -> list[Any]:
    """Return `items`, or raise ValueError if their hashes were chosen to collide."""
    by_hash: dict[int, set[Any]] = {}
    for item in items if len(items) > _MAX_COLLISIONS else ():
        colliding = by_hash.setdefault(hash(item), set())
        colliding.add(item)
        if len(colliding) > _MAX_COLLISIONS:
            raise ValueError(f"more than {_MAX_COLLISIONS} unequal keys have one hash")
    return items


def _count_elements(shape: list[int]) -> int:
    """Return the size of an array of `shape`, or raise ValueError if `shape` is invalid.

    The extents of an empty array are limited too, because a later loop could iterate over them.
    """
    if (
        len(shape) > MAX_DEPTH
        or min(shape, default=0) < 0
        or prod(filter(None, shape)) > MAX_BLOCK_BYTES
    ):
        raise ValueError(f"shape is negative or too large: {shape[:MAX_DEPTH]}")
    return prod(shape)
