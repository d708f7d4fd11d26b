"""The grader process validates every reply."""

import msgspec
import numpy as np
import pytest
from safety.fuzzing import fuzz_replies

from fairmark.errors import BadReplyError
from fairmark.values.codec import EncodedValue, decode_value, encode_value
from fairmark.values.codec.nodes import Array, Bytes, Frame, Index, Items, Objects, Pairs, Series

COLLIDING_INTEGERS = [number * (2**61 - 1) for number in range(5, 500)]
_colliding = encode_value(COLLIDING_INTEGERS, id)
_keys = msgspec.msgpack.decode(_colliding.tree)[2]

INVALID_VALUES = {
    "an array of pointers": (Array("|O8", [1]), bytes(8)),
    "an array larger than its bytes": (Array("<f8", [10**6]), bytes(8)),
    "an empty array with a huge extent": (Array("<f8", [0, 2**40]), b""),
    "an invalid code point": (Array("<U1", [1]), b"\xff" * 4),
    "a lone surrogate": (Array("<U1", [1]), (0xD800).to_bytes(4, "little")),
    "a huge integer": (Bytes("int", 2**20), b"\x01" * 2**20),
    "a scalar broadcast to a huge index": (Series(None, 10**7, 1.0), b""),
    "too many tables": (Items("list", [Frame(0, 0, [])] * 20_000), b""),
    "too many generators": (Items("list", [Bytes("rng", 0)] * 20_000), b""),
    "a set that collides": (Items("set", _keys), _colliding.block),
    "a dict that collides": (Pairs(_keys, [0] * len(_keys)), _colliding.block),
    "an index that collides": (
        Frame(0, Index([None], [Objects([len(_keys)], _keys)]), []),
        _colliding.block,
    ),
}


@pytest.mark.parametrize(("tree", "block"), INVALID_VALUES.values(), ids=INVALID_VALUES)
def test_an_invalid_value_is_rejected(tree, block):
    with pytest.raises(BadReplyError):
        decode_value(EncodedValue(msgspec.msgpack.encode(tree), block), str)


@pytest.mark.parametrize("depth", [40, 100_000])
def test_deep_nesting_is_rejected(depth):
    list_header = msgspec.msgpack.encode(Items("list", [None]))[:-1]
    with pytest.raises(BadReplyError):
        decode_value(EncodedValue(list_header * depth + b"\xc0", b""), str)


def test_large_valid_values_are_accepted():
    value = [set(range(5000)), dict.fromkeys(map(str, range(5000))), 10**5000, COLLIDING_INTEGERS]
    assert decode_value(encode_value(value, id), str) == value
    assert decode_value(encode_value(np.array(["é", "😀"]), id), str).tolist() == ["é", "😀"]


def test_corrupted_replies_are_decoded_or_rejected():
    counts, _ = fuzz_replies(5000)
    assert min(counts["accepted"], counts["rejected"]) > 300
