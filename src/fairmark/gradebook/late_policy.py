"""Computes how late a submission is, and what that costs."""

import math
from datetime import date, datetime, timedelta

from msgspec import Struct

from fairmark.errors import InputError
from fairmark.gradebook.records import StoredAttempt
from fairmark.gradebook.roster import Extension
from fairmark.model.assignment import LatePenalty


class Lateness(Struct, frozen=True):
    days: int = 0
    percent: float = 0
    flag: str = ""  # for the instructor, if `days` is an assumption


class LatePolicy(Struct, frozen=True):
    due: datetime | None = None
    penalty: LatePenalty | None = None

    def compute_lateness(self, attempt: StoredAttempt, extensions: list[Extension]) -> Lateness:
        """Compare `attempt` with the latest of the due date and the `extensions`."""
        if attempt.time and self.due:
            due_dates = [self.due, *(_apply_extension(self.due, each) for each in extensions)]
            delay = min(_compute_delay(attempt.time, due) for due in due_dates)
            if delay <= timedelta(minutes=self.penalty.grace_minutes if self.penalty else 0):
                return Lateness()
            return self._apply_penalty(math.ceil(delay / timedelta(days=1)))
        if attempt.time and self.penalty:
            raise InputError("assignment.toml has a late_penalty but no due. Add the due date.")
        if not attempt.late:
            return Lateness()
        if extensions:
            return Lateness(flag="Marked late, with no time: taken to be within the extension.")
        return self._apply_penalty(1, "Marked late, with no time: counted as one day.")

    def _apply_penalty(self, days: int, flag: str = "") -> Lateness:
        if self.penalty is None:
            return Lateness(days)
        percent = min(days * self.penalty.percent_per_day, self.penalty.max_percent)
        return Lateness(days, percent, flag)


def _apply_extension(due: datetime, extension: Extension) -> datetime:
    if isinstance(extension, datetime):
        if extension.tzinfo and due.tzinfo:
            return extension.astimezone(due.tzinfo)
        return extension if extension.tzinfo else extension.replace(tzinfo=due.tzinfo)
    if isinstance(extension, date):
        return datetime.combine(extension, due.timetz())
    return due + extension


def _compute_delay(time: datetime, due: datetime) -> timedelta:
    if time.tzinfo is None:  # Blackboard and Brightspace give the course's local time
        return time - due.replace(tzinfo=None)
    if due.tzinfo is None:
        raise InputError(
            "This download gives times with a zone, and due in assignment.toml has none. "
            f"Add your offset from UTC, as in due = {due.isoformat()}-05:00."
        )
    return time - due
