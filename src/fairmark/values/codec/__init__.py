"""Encodes values that leave the sandbox as data only, which the grader process validates.

An encoded value is a small msgpack tree and one block of array memory. Each array consumes the next
slice of that block, so the decoded value is never much larger than the encoded one.
"""

from fairmark.values.codec.decoder import decode_value
from fairmark.values.codec.encoder import encode_value
from fairmark.values.codec.nodes import EncodedValue, Handle

__all__ = ["EncodedValue", "Handle", "decode_value", "encode_value"]
