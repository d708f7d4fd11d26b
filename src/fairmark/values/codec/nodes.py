"""The node types of an encoded value, and its size limits.

Released student directories store encoded values. A node's msgpack tag is its class name and its
fields are encoded by position, so a renamed class needs `tag=` and fields keep their order.
"""

import re
from typing import TypeAlias, Union

from msgspec import Struct

MAX_MESSAGE_BYTES = 64 * 2**20
MAX_TREE_BYTES = 8 * 2**20
MAX_BLOCK_BYTES = MAX_MESSAGE_BYTES - MAX_TREE_BYTES - 2**20
MAX_DEPTH = 32
MAX_COLUMNS = 10_000
MAX_INTEGER_BYTES = 2**17

PLAIN_DTYPE = re.compile(r"[<>|][biufcU][1-9]\d{0,3}|[<>][mM]8\[\w{1,2}\]")


class EncodedValue(Struct, array_like=True, frozen=True):
    """A value as bytes: the msgpack `tree` of nodes, and the `block` of their array memory."""

    tree: bytes
    block: bytes

    @property
    def estimated_bytes(self) -> int:
        """The approximate memory of the decoded value, in bytes."""
        return 8 * len(self.tree) + len(self.block)


class TaggedNode(Struct, array_like=True, tag=True):
    """The base of every node that is not a msgpack scalar."""


class Items(TaggedNode):
    """A value built from `items`. `kind` is "list", "tuple", "set", "complex" or "..."."""

    kind: str
    items: list["Node"]


class Pairs(TaggedNode):
    """A dict, as parallel lists of `keys` and `values`."""

    keys: list["Node"]
    values: list["Node"]


class Array(TaggedNode):
    """An array of a plain `dtype` and `shape`, stored in the block; or a NumPy `scalar`."""

    dtype: str
    shape: list[int]
    scalar: bool = False


class Float64(TaggedNode):
    """A NumPy float64. It is faster than an Array, and a sampler passes one at every step."""

    value: float


class Objects(TaggedNode):
    """An object array of `shape`, with its `items` in row-major order."""

    shape: list[int]
    items: list["Node"]


class Index(TaggedNode):
    """A pandas index: the `names` of its levels, and an array for each of the `levels`."""

    names: list["Node"]
    levels: list["Node"]


class Series(TaggedNode):
    """A pandas Series of `values`. An integer `index` is the length of a default RangeIndex."""

    name: "Node"
    index: "Index | int"
    values: "Node"


class Frame(TaggedNode):
    """A pandas DataFrame, with an array of `values` for each of its `columns`."""

    columns: "Index | int"
    index: "Index | int"
    values: list["Node"]


class Bytes(TaggedNode):
    """The next `size` bytes of the block. `kind` is "bytes", "int", "drawing" or "rng"."""

    kind: str
    size: int


class Handle(TaggedNode):
    """A reference to an object that is not data, and so stays in the sandbox.

    `number` identifies it there. `type_name` is the name of its class, and `callable` and
    `iterator` say which protocols it supports.
    """

    number: int
    type_name: str
    callable: bool
    iterator: bool


Node: TypeAlias = Union[  # noqa: UP007
    bool, int, float, str, Items, Pairs, Array, Float64, Objects, Index, Series, Frame,
    Bytes, Handle, None,
]  # fmt: skip
