"""What `fairmark verify` finds."""

from typing import Literal

from msgspec import Struct


class VerificationResult(Struct, frozen=True):
    """One row of the verification table. It passes if it has no problems."""

    kind: Literal["solution", "stub", "generated", "handout", "junk", "mistake"]
    name: str
    summary: str = ""
    problems: list[str] = []
    broken: bool = False  # a check or the reference crashed
    caught_publicly: bool = False  # of a mistake: a public check fails it
    diagnosed: bool = False  # of a mistake: it gets its own hint
