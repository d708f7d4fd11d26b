"""The errors that fairmark raises. Those that end a command carry its exit status."""


class FairmarkError(Exception):
    """An error whose message is written for the user: the cause, then the remedy."""

    exit_status = 2


class InputError(FairmarkError):
    """Wrong use, or a file that cannot be read."""


class GraderError(FairmarkError):
    """A grader or a reference solution is broken. Never the student's fault."""

    exit_status = 3


class WorkerLostError(FairmarkError):
    """One of fairmark's own processes died, so the submission must be graded again."""

    exit_status = 3


class BadReplyError(Exception):
    """A sandboxed process sent bytes that are not a valid reply. It fails one check only."""
