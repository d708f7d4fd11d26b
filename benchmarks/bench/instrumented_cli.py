"""Run fairmark's command line, and log the CPU time spent in the students' functions.

Usage: `python -m benchmarks.bench.instrumented_cli LOG_FILE ARGUMENTS`.

The logged time includes follow-through retries. It excludes top-level code, calls that raise, and
calls that only shrink a failing example; including any of these would loosen the target. The
reference and the known mistakes are excluded too, because they do not run in a `QuestionRunner`.
"""

import sys
from pathlib import Path
from typing import Any

from fairmark.cli import main
from fairmark.grading.outcomes import Outcomes
from fairmark.grading.question_runner import QuestionRunner

_original_run_checks = QuestionRunner.run_checks


def _run_checks_and_log_cpu_time(*arguments: Any, **options: Any) -> Outcomes:
    outcomes = _original_run_checks(*arguments, **options)
    with log_file.open("a", encoding="utf-8") as file:
        print(sum(outcome.call_seconds for outcome in outcomes.values()), file=file)
    return outcomes


if __name__ == "__main__":
    log_file = Path(sys.argv.pop(1))
    QuestionRunner.run_checks = _run_checks_and_log_cpu_time
    main()
