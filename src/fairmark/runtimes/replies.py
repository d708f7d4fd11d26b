"""Every reply that a program may send to the grader process. None of them is trusted."""

from typing import Annotated, TypeAlias

import msgspec
from msgspec import Meta, Struct

from fairmark.errors import BadReplyError
from fairmark.values.codec import EncodedValue

MAX_TEXT_LENGTH = 2000
MAX_STAN_SOURCE_LENGTH = 50_000
MAX_NAMES = 10_000
MAX_FRAMES = 8

Text = Annotated[str, Meta(max_length=MAX_TEXT_LENGTH)]
Names = Annotated[list[Text], Meta(max_length=MAX_NAMES)]


class _Reply(Struct, array_like=True, tag=True, frozen=True):
    pass


class Returned(_Reply, frozen=True):
    value: EncodedValue
    printed: Text = ""
    seconds: Annotated[float, Meta(ge=0, le=1e6)] = 0  # CPU time, for reports; never for limits


class Raised(_Reply, frozen=True):
    exception_name: Text  # of the nearest built-in exception
    text: Text  # as on the last line of a traceback
    frames: Annotated[list[tuple[Text, int]], Meta(max_length=MAX_FRAMES)] = []  # file and line
    undefined_name: Text = ""
    missing_module: Text = ""
    missing_file: Text = ""
    printed: Text = ""


class CallbackCalled(_Reply, frozen=True):
    """The program calls a function that the grader passed in, and waits for its result."""

    number: int
    arguments: EncodedValue


class SamplerStarted(_Reply, frozen=True):
    """The call has asked PyMC for something that it must compile first."""


class ExecutableNeeded(_Reply, frozen=True):
    """The program waits for the executable of the Stan program `source`."""

    source: Annotated[str, Meta(max_length=MAX_STAN_SOURCE_LENGTH)]


class CheckpointReached(_Reply, frozen=True):
    """The top-level code has reached a named point, and serves requests until it is resumed."""

    name: Text


class Statement(_Reply, frozen=True):
    """A top-level statement. As a reply, it announces that the statement is about to run."""

    index: int
    file: Text
    line: int
    bound_names: Names
    imports_library: bool = False


class StatementSkipped(_Reply, frozen=True):
    statement: Statement
    error: Raised


class Loaded(_Reply, frozen=True):
    function_names: Names
    variable_names: Names
    is_forkable: bool  # threads and child processes do not survive a fork


class ChildExited(_Reply, frozen=True):
    status: int
    is_restored: bool  # whether the working directory is as it was after loading


Reply: TypeAlias = (
    Returned
    | Raised
    | CallbackCalled
    | ExecutableNeeded
    | SamplerStarted
    | CheckpointReached
    | Statement
    | StatementSkipped
    | Loaded
    | ChildExited
)

_decoder: msgspec.msgpack.Decoder[Reply] = msgspec.msgpack.Decoder(Reply)
encode_reply = msgspec.msgpack.encode


def decode_reply(frame: bytes) -> Reply:
    """Decode and validate `frame`, or raise BadReplyError."""
    try:
        return _decoder.decode(frame)
    except (msgspec.DecodeError, UnicodeError, RecursionError) as error:
        raise BadReplyError("the reply is not well-formed") from error


def clip_text(text: str) -> str:
    """Make any `text` valid in a reply."""
    return text[:MAX_TEXT_LENGTH].encode(errors="replace").decode()
