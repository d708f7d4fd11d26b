"""Saves results to the gradebook in batches, since a commit for each would wait for the disk."""

import time

from msgspec import Struct

from fairmark.gradebook.grades import select_tracks
from fairmark.gradebook.records import ScoreChange, StoredResult, StoredSubmission
from fairmark.gradebook.store import Gradebook
from fairmark.model.assignment import Scoring

_MAX_UNSAVED_SECONDS = 0.5


class _BufferedGroup(Struct):
    """The results of one group, which are saved together, and their submission if it may be new."""

    results: list[StoredResult]
    submission: StoredSubmission | None


class ResultWriter:
    """Buffers results, and holds no lock between commits. Call `close` to save the last ones."""

    def __init__(self, gradebook: Gradebook, scoring: Scoring) -> None:
        self._gradebook = gradebook
        self._scoring = scoring
        self._buffer: list[_BufferedGroup] = []
        self._deadline = float("inf")

    def add_results(
        self, results: list[StoredResult], submission: StoredSubmission | None, start_time: float
    ) -> None:
        """Buffer the `results` of one group, with their `submission`, and commit if it is time.

        `start_time` is the `time.monotonic()` at which work on them began. The buffer ages from
        then, so the result of a slow job is committed at once, and a kill loses little work.
        """
        self._buffer.append(_BufferedGroup(results, submission))
        self._deadline = min(self._deadline, start_time + _MAX_UNSAVED_SECONDS)
        if time.monotonic() >= self._deadline:
            self._commit_buffer()

    def close(self) -> None:
        if self._buffer:
            self._commit_buffer()

    def _commit_buffer(self) -> None:
        groups, self._buffer, self._deadline = self._buffer, [], float("inf")
        with self._gradebook.open_transaction():
            for group in groups:
                if group.submission:
                    self._gradebook.save_submission(group.submission)
                for stored in group.results:
                    previous = self._gradebook.get_result(stored.record.student, with_plots=False)
                    self._gradebook.save_result(stored)
                    if previous and (change := self._compare_results(previous, stored)):
                        self._gradebook.save_score_change(change)

    def _compare_results(self, previous: StoredResult, new: StoredResult) -> ScoreChange | None:
        """Return how the score changed from `previous` to `new`, or None if nothing did."""
        results = [
            select_tracks(stored.result, stored.record.enrollment, self._scoring)
            for stored in (previous, new)
        ]
        old_scores, new_scores = ({q.id: q.score for q in result.questions} for result in results)
        questions = [
            id_ for id_ in old_scores | new_scores if old_scores.get(id_) != new_scores.get(id_)
        ]
        before, after = (None if result.status == "error" else result.score for result in results)
        resubmitted = new.record.submission_digest not in ("", previous.record.submission_digest)
        if not questions and before == after and not resubmitted:
            return None
        return ScoreChange(new.record.student, before, after, questions, resubmitted)
