"""Recognises a known mistake by its behaviour. When in doubt, it names none."""

import math
from collections.abc import Callable, Iterable, Sequence
from typing import Any

import msgspec
import numpy as np
from msgspec import Struct

from fairmark.assertions.close import assert_close
from fairmark.assertions.mismatch import Mismatch
from fairmark.grading.outcomes import CaseOutcome, Check, CheckOutcome
from fairmark.model.execution_error import ExecutionError
from fairmark.model.mistake import Mistake, Observation, RecordedAnswer
from fairmark.runtimes.session import CallRecord
from fairmark.values.codec import EncodedValue, decode_value
from fairmark.values.drawing import Drawing

_MAX_STANDARD_ERRORS = 4.5  # between the statistics of two random answers that match
_STYLE_FIELDS = ("png", "colour", "limits")


def observe_outcome(outcome: CheckOutcome) -> list[Observation]:
    return [_observe_case(case) for case in outcome.cases]


def diagnose_failure(
    failed: CheckOutcome,
    outcomes: Iterable[CheckOutcome],
    mistakes: Sequence[Mistake],
    get_behaviour: Callable[[Mistake, Check], list[Observation]],
) -> Mistake | None:
    """Return the only one of `mistakes` that behaves as in `failed` and the related `outcomes`."""
    # The quickest checks go first, so that most mistakes are excluded before a sampler runs.
    completed = sorted((each for each in outcomes if each.cases), key=lambda o: o.call_seconds)
    checked_names = {name for outcome in completed for name in outcome.looked_up_names}
    if any(observation.fingerprint for observation in observe_outcome(failed)):
        # A mistake in another checked function shows exactly there, and only statistically here.
        mistakes = [
            mistake
            for mistake in mistakes
            if failed.looked_up_names & {*mistake.names} or checked_names.isdisjoint(mistake.names)
        ]

    def matches_mistake(mistake: Mistake) -> bool:
        names = {*failed.looked_up_names, *mistake.names}
        related = (outcome for outcome in completed if outcome.looked_up_names <= names)
        return all(
            _match_observations(observe_outcome(outcome), get_behaviour(mistake, outcome.check))
            for outcome in sorted(related, key=lambda outcome: outcome.passed)
        )

    matches = list(filter(matches_mistake, mistakes))
    return matches[0] if len(matches) == 1 else None


def _observe_case(case: CaseOutcome) -> Observation:
    statistics = case.error.fingerprint if isinstance(case.error, Mismatch) else {}
    return Observation(
        passed=not case.error,
        answers=[(call.label, _record_answer(call)) for call in case.calls],
        fingerprint={key: (float(value), float(se)) for key, (value, se) in statistics.items()},
    )


def _record_answer(call: CallRecord) -> RecordedAnswer:
    if isinstance(call.reply, ExecutionError):
        return str(call.reply)
    return call.reply.value.tree, call.reply.value.block


def _match_observations(actual: list[Observation], known: list[Observation]) -> bool:
    return len(actual) == len(known) and all(
        a.passed == b.passed and (a.passed or _match_statistics(a, b) or _match_answers(a, b))
        for a, b in zip(actual, known, strict=True)
    )


def _match_statistics(actual: Observation, known: Observation) -> bool:
    if not actual.fingerprint or actual.fingerprint.keys() != known.fingerprint.keys():
        return False
    pairs = ((actual.fingerprint[key], known.fingerprint[key]) for key in actual.fingerprint)
    return all(
        abs(value - other) <= _MAX_STANDARD_ERRORS * math.hypot(se, other_se)
        for (value, se), (other, other_se) in pairs
    )


def _match_answers(actual: Observation, known: Observation) -> bool:
    labels = [label for label, _ in actual.answers]
    if not labels or labels != [label for label, _ in known.answers]:
        return False
    return all(map(_match_values, _decode_answers(actual), _decode_answers(known)))


def _decode_answers(observation: Observation) -> list[Any]:
    """Decode the values. A returned function is a log density, so its first value is subtracted."""
    values, first_values = [], dict[str, float]()
    for label, answer in observation.answers:
        value: Any = answer
        if not isinstance(answer, str):
            value = decode_value(EncodedValue(*answer), lambda handle: "an object")
        if not label.endswith("(...)"):
            first_values.clear()
        elif isinstance(value, float | np.floating) and math.isfinite(value):
            value = float(value) - first_values.setdefault(label, float(value)) + 1
        values.append(value)
    return values


def _match_values(actual: Any, known: Any) -> bool:
    if isinstance(actual, Drawing) or isinstance(known, Drawing):
        return type(actual) is type(known) and _match_drawings(actual, known)
    if actual is None or known is None:
        return actual is known
    try:
        assert_close(actual, known)
    except Exception:  # values that cannot be compared do not match
        return False
    return True


def _match_drawings(actual: Any, known: Any) -> bool:
    """Compare the data of two drawings, and which labels they have, but not wording or style."""
    if isinstance(actual, Struct):
        names = [f.name for f in msgspec.structs.fields(actual) if f.name not in _STYLE_FIELDS]
        return all(_match_drawings(getattr(actual, n), getattr(known, n, None)) for n in names)
    if isinstance(actual, list | tuple) and isinstance(known, list | tuple):
        return len(actual) == len(known) and all(map(_match_drawings, actual, known))
    are_bytes = isinstance(actual, bytes) and isinstance(known, bytes)
    if are_bytes and not (len(actual) % 8 or len(known) % 8):
        return _match_values(np.frombuffer(actual), np.frombuffer(known))
    return bool(actual) == bool(known) if isinstance(actual, str) else bool(actual == known)
