"""Every request that the grader process sends to a program. `request_codec` serialises them."""

from collections.abc import Callable
from typing import Any, TypeAlias

from msgspec import Struct

from fairmark.model.document import Cell


class LoadProgram(Struct, frozen=True):
    """Write `files`, and run the top level. The last reply is `Loaded`."""

    module_name: str
    cells: tuple[Cell, ...]
    files: dict[str, bytes]
    is_notebook: bool
    emulate_kernel: bool
    seed: int  # of the global generators
    skipped_indices: frozenset[int]  # statements that hung or crashed in an earlier load
    definitions_only: bool  # skip every statement that might take long


class ForkChild(Struct, frozen=True):
    """Fork, and serve the socket that follows in the child. The last reply is `ChildExited`."""


class GetVariable(Struct, frozen=True):
    name: str


class CallFunction(Struct, frozen=True):
    target: str | int  # a top-level name, or a handle
    args: tuple[Any, ...]
    kwargs: dict[str, Any]
    render_picture: bool = False  # whether a returned figure includes its PNG


class GetAttribute(Struct, frozen=True):
    handle: int
    name: str


class GetNextItem(Struct, frozen=True):
    handle: int


class RunOverlay(Struct, frozen=True):
    """Run more top-level code, in this process only."""

    source: str


class FindDependencies(Struct, frozen=True):
    """List the top-level names that calling `names` may use."""

    names: list[str]


class SubstituteFunctions(Struct, frozen=True):
    """Replace top-level functions by callbacks, and recompute the variables that depend on them."""

    functions: dict[str, Callable[..., Any]]


class RunExamples(Struct, frozen=True):
    """Run doctest examples in a copy of the globals. Returns each one's output and error."""

    sources: list[str]


class RunCaseFunction(Struct, frozen=True):
    """Call the test function `name` of a test file on the program's variables."""

    name: str
    file_source: str


class ResumeWithValue(Struct, frozen=True):
    """Answer a reply on which the program is waiting."""

    value: Any = None


class ResumeWithError(Struct, frozen=True):
    """Answer a reply on which the program is waiting, by raising a built-in exception there."""

    exception_name: str
    message: str


# Each of these is answered by `Returned` or `Raised`.
ValueRequest: TypeAlias = (
    GetVariable
    | CallFunction
    | GetAttribute
    | GetNextItem
    | RunOverlay
    | FindDependencies
    | SubstituteFunctions
    | RunExamples
    | RunCaseFunction
)
Resumption: TypeAlias = ResumeWithValue | ResumeWithError
Request: TypeAlias = LoadProgram | ForkChild | ValueRequest | Resumption
