"""The exception that every fairmark assertion raises for a wrong answer."""

from collections.abc import Mapping

from fairmark.model.result import DrawsHistogram


class Mismatch(AssertionError):
    """The AssertionError for a wrong answer. Raise it from an assertion of your own.

    `summary` is shown even for a hidden check, so it must hold no input, no expected value and no
    text that the answer chose. Those go in `got` and `expected`, which only public checks show.

    `fingerprint` maps statistics of a random answer to (value, standard error). Diagnosis uses it
    to tell whether two wrong samplers are wrong in the same way. `draws` is a standardised
    histogram for the feedback page.

    >>> print(Mismatch("the weights do not sum to 1", got="0.9", expected="1"))
    the weights do not sum to 1
    got: 0.9
    expected: 1
    """

    def __init__(
        self,
        summary: str,
        *,
        got: str = "",
        expected: str = "",
        fingerprint: Mapping[str, tuple[float, float]] | None = None,
        draws: DrawsHistogram | None = None,
    ) -> None:
        details = [("got", got), ("expected", expected)]
        lines = [f"{label}: {text}" for label, text in details if text]
        super().__init__("\n".join([summary, *lines]))
        self.summary = summary
        self.got = got
        self.expected = expected
        self.fingerprint = dict(fingerprint or {})
        self.draws = draws
