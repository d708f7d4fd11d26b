"""Decodes corrupted replies as the grader process does. Each must give data or BadReplyError.

Usage: python tests/safety/fuzzing.py REPLY_COUNT
"""

import random
import sys
import time
import warnings
from collections import Counter
from functools import partial

import msgspec
import numpy as np
import pandas as pd

from fairmark.errors import BadReplyError
from fairmark.model.document import Cell
from fairmark.runtimes import replies
from fairmark.runtimes.error_formatter import ErrorFormatter
from fairmark.runtimes.program import Program
from fairmark.runtimes.proxies import create_proxy
from fairmark.runtimes.python.exceptions import classify_exception
from fairmark.values.codec import EncodedValue, decode_value, encode_value
from fairmark.values.drawing import Drawing, DrawnMark, Panel

_TABLE = pd.DataFrame({"a": [1, 2], "b": ["x", None], "c": pd.to_datetime(["2020", "2021"])})
VALUES = [
    [None, True, -1, 2**70, 0.5, "é", b"bytes", 1j, ...],
    {"key": ({1, 2}, [(), {}]), (1, 2): np.float32(3), 3: np.float64(4)},
    [np.eye(2), np.array(["ab", "c"]), np.array([None, [1]], object), np.zeros((0, 3), bool)],
    [np.array([1], "m8[s]"), np.datetime64("2020-01-01"), np.random.default_rng(0), len, iter("")],
    _TABLE,
    _TABLE.set_index(["a", "b"])["c"],
    Drawing((Panel(marks=(DrawnMark("line", bytes(32)),)),)),
]
_RAISED = replies.Raised("KeyError", "KeyError: 1", [("work.py", 1)], "name", "printed")
_STATEMENT = replies.Statement(1, "work.py", 1, ["name"])
OTHER_REPLIES = [
    _RAISED,
    replies.StatementSkipped(_STATEMENT, _RAISED),
    replies.Loaded(["f"], ["x"], True),
]
EDGE_VALUES = [
    *(None, True, 0, 1, -1, 2, 3, 2**31, 2**63 - 1, -(2**63), 10**7, float("nan"), b"", [], {}),
    *([0], [-1], [2**40, 0], [1] * 65, [2, 1], [[]], "", "O", "|O8", "|V8", "<U1", "<U9999", "<f3"),
    *("|b1", "<M8[Y]", "<m8[as]", "<c16", ">f2"),
    *("set", "complex", "int", "drawing", "rng", "Items"),
    *("Array", "Objects", "Frame", "Series", "Index", "Pairs", "Bytes", "Handle", "exit", "Raised"),
    *("OSError", "NameError", "FileNotFoundError", "ExceptionGroup", "TooLargeError: "),
]


def fuzz_replies(reply_count, seed=0):
    """Return the counts of accepted and rejected replies, and the CPU seconds of the slowest."""
    rng = random.Random(seed)
    encoded_values = [encode_value(value, lambda _: 0) for value in VALUES]
    trees = (msgspec.msgpack.decode(encoded.tree) for encoded in encoded_values)
    subtrees = [subtree for tree in trees for subtree in _list_subtrees(tree)]
    counts, max_seconds = Counter(), 0
    for _ in range(reply_count):
        frame = _generate_frame(rng, encoded_values, subtrees)
        started_at = time.thread_time()
        try:
            with warnings.catch_warnings(action="ignore"):
                _handle_frame(frame)
            counts["accepted"] += 1
        except BadReplyError:
            counts["rejected"] += 1
        except BaseException as error:
            error.add_note(f"frame: {frame!r}")
            raise
        max_seconds = max(max_seconds, time.thread_time() - started_at)
    return counts, max_seconds


def _handle_frame(frame):
    program = Program("work", (Cell("work.py", "pass"),))
    errors = ErrorFormatter(program, partial(classify_exception, 100, program.files))
    match replies.decode_reply(frame):
        case replies.Returned(value):
            decode_value(value, partial(create_proxy, None, ""))
        case replies.Raised() as raised:
            str(errors.convert_exception(raised)).encode()
        case replies.StatementSkipped(statement, raised):
            errors.record_skip(statement, errors.convert_exception(raised))
            errors.list_notes()


def _generate_frame(rng, encoded_values, subtrees):
    """Return a corrupted reply, made from one of `encoded_values` or of `OTHER_REPLIES`."""
    tree, block = msgspec.structs.astuple(rng.choice(encoded_values))
    match rng.randrange(8):
        case 0:
            reply = replies.Returned(EncodedValue(tree, block))
            return _mutate_bytes(rng, replies.encode_reply(reply))
        case 1:
            return _mutate_tree(rng, replies.encode_reply(rng.choice(OTHER_REPLIES)), subtrees)
        case 2:
            block = _mutate_bytes(rng, block)
        case 3:
            tree = _mutate_bytes(rng, tree)
        case _:
            tree, block = _mutate_tree(rng, tree, subtrees), block + rng.randbytes(64)
    return replies.encode_reply(replies.Returned(EncodedValue(tree, block)))


def _mutate_bytes(rng, data):
    data = bytearray(data)
    for _ in range(rng.randint(1, 3)):
        start = rng.randint(0, len(data))
        data[start : start + rng.choice([0, 1, 1, 8])] = rng.randbytes(rng.choice([0, 1, 1, 4]))
    return bytes(data)


def _mutate_tree(rng, encoded, subtrees):
    """Replace one or two nodes of `encoded`. The result is valid msgpack, so it is parsed."""
    root = [msgspec.msgpack.decode(encoded)]
    for _ in range(rng.randint(1, 2)):
        parent = rng.choice([subtree for subtree in _list_subtrees(root) if subtree])
        replacement = msgspec.msgpack.encode(rng.choice(rng.choice([EDGE_VALUES, subtrees])))
        parent[rng.randrange(len(parent))] = msgspec.msgpack.decode(replacement)
    return msgspec.msgpack.encode(root[0])


def _list_subtrees(tree):
    if isinstance(tree, list):
        yield tree
        for child in tree:
            yield from _list_subtrees(child)


if __name__ == "__main__":
    counts, max_seconds = fuzz_replies(int(sys.argv[1]), seed=1)
    print(f"{dict(counts)}; the slowest took {max_seconds * 1000:.0f} ms of CPU time")
