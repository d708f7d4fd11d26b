"""Locates a part of an answer, for the messages about it."""

from dataclasses import dataclass

from fairmark.assertions.describe import describe, kind_of
from fairmark.assertions.mismatch import Mismatch


@dataclass(frozen=True, slots=True)
class AnswerPath:
    """The part of the answer called `name` that `keys` lead to.

    Keys may come from hidden inputs, so summaries omit them.
    """

    name: str
    keys: tuple[object, ...] = ()

    def append_key(self, key: object) -> "AnswerPath":
        """Return the path of this part's entry `key`."""
        return AnswerPath(self.name, (*self.keys, key))

    def create_mismatch(self, problem: str, got: str, expected: str) -> Mismatch:
        """Create a Mismatch of `got` and `expected`, whose summary ends with `problem`."""
        if not self.keys:
            return Mismatch(f"{self.name} {problem}", got=got, expected=expected)
        subscripts = "".join(f"[{describe(key)}]" for key in self.keys)
        summary = f"an entry of {self.name} {problem}"
        return Mismatch(summary, got=f"{got} at {subscripts}", expected=expected)

    def create_type_mismatch(self, value: object, expected_kind: str, expected: str) -> Mismatch:
        """Create a Mismatch for a `value` that is not `expected_kind`, such as "a dict"."""
        advice = " (is a return missing?)" if value is None and not self.keys else ""
        problem = f"is {kind_of(value)}, not {expected_kind}{advice}"
        return self.create_mismatch(problem, describe(value), expected)
