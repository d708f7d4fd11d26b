"""An assignment's known mistakes. A released directory stores these records in `hints.bin`."""

from msgspec import Struct

# An encoded value's tree and block, or the message of an error.
RecordedAnswer = tuple[bytes, bytes] | str


class Observation(Struct, array_like=True, frozen=True):
    """What a program did on one case of a check."""

    passed: bool
    answers: list[tuple[str, RecordedAnswer]] = []  # with the label of each call
    fingerprint: dict[str, tuple[float, float]] = {}  # statistics, with their standard errors


class Mistake(Struct, frozen=True, omit_defaults=True):
    """A wrong solution, with the hint for students whose code behaves like it."""

    name: str
    question: str
    hint: str
    names: list[str]  # the top-level names that it redefines
    behaviour: dict[str, list[Observation]] = {}  # by check id; only in a released directory
    source: str = ""  # runs after the reference; never released
