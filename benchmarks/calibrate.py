"""Measures how often the statistical assertions fail right answers and catch wrong ones.

Prints the Markdown tables of docs/monte-carlo.md. Exits with 1 if right answers fail more often
than a budget allows, or cost more than 1.2 runs on average.
"""

import argparse
import itertools
import sys
import time
import zlib

import numpy as np
from calibration_cases import RIGHT_ANSWERS, WRONG_ANSWERS, CalibrationCase

from fairmark import Mismatch
from fairmark.assertions.sequential import DEFAULT_BUDGET
from fairmark.assertions.streams import seed_streams

BUDGETS = (1e-2, 1e-3, DEFAULT_BUDGET)
MAX_MEAN_RUNS = 1.2


def run_trial(
    case: CalibrationCase, seed: np.random.SeedSequence, budgets: tuple[float, ...]
) -> tuple[list[bool], int]:
    """Run `case` from `seed`, and return whether it fails at each of `budgets`.

    Also return the number of runs that the last budget needs.
    """
    answers: list[object] = []

    def run_assertion(budget: float) -> tuple[bool, int]:
        indices = itertools.count()

        def replay_answer(rng: np.random.Generator) -> object:
            # Every budget sees the same answers.
            if (index := next(indices)) == len(answers):
                answers.append(answers[0] if case.fixed_seed and answers else case.run(rng))
            return answers[index]

        with seed_streams(seed) as streams:
            try:
                case.assertion(replay_answer, budget=budget)
            except Mismatch:
                return True, streams.run_count
        return False, streams.run_count

    failed, run_count = run_assertion(budgets[-1])
    # Acceptance at the first run does not depend on the budget.
    failed_at_larger_budgets = [
        (failed or run_count > 1) and run_assertion(budget)[0] for budget in budgets[:-1]
    ]
    return [*failed_at_larger_budgets, failed], run_count


def measure_case(
    case: CalibrationCase, trial_count: int, seed: int, budgets: tuple[float, ...]
) -> tuple[np.ndarray, float]:
    """Run `trial_count` trials of `case` from `seed`.

    Return the number of failures at each of `budgets`, and the mean number of runs.
    """
    key = zlib.crc32(format_label(case).encode("utf-8"))
    outcomes = [
        run_trial(case, np.random.SeedSequence([seed, key, i]), budgets) for i in range(trial_count)
    ]
    failures, run_counts = zip(*outcomes, strict=True)
    return np.sum(failures, axis=0), float(np.mean(run_counts))


def format_label(case: CalibrationCase) -> str:
    """Return the first two cells of the table row of `case`."""
    return f"`{case.assertion.func.__name__}` | {case.name}"


def print_row(*cells: object) -> None:
    """Print `cells` as a row of a Markdown table."""
    print("|", " | ".join(map(str, cells)), "|", flush=True)


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--trials", type=int, default=20_000, help="for each main right answer")
    parser.add_argument("--wrong-trials", type=int, default=5000, help="for each main wrong one")
    parser.add_argument("--seed", type=int, default=0)
    parser.add_argument("--only", default="", help="only the rows that contain this text")
    options = parser.parse_args()

    def select_cases(
        cases: list[CalibrationCase], trial_count: int
    ) -> list[tuple[CalibrationCase, int]]:
        """Pair each of `cases` that --only selects with its number of trials."""
        counts = [(case, trial_count if case.is_main else trial_count // 10) for case in cases]
        return [
            (case, count) for case, count in counts if count and options.only in format_label(case)
        ]

    over_budget = []
    print_row("assertion", "right answer", "trials", "failed at 1e-2", "at 1e-3", "at 1e-8", "runs")
    print_row(*["---"] * 2, *["--:"] * 5)
    for case, trial_count in select_cases(RIGHT_ANSWERS, options.trials):
        failures, mean_runs = measure_case(case, trial_count, options.seed, BUDGETS)
        print_row(format_label(case), f"{trial_count:,}", *failures, f"{mean_runs:.2f}")
        if np.any(failures > trial_count * np.array(BUDGETS)) or mean_runs > MAX_MEAN_RUNS:
            over_budget.append(format_label(case))

    print()
    print_row("assertion", "wrong answer", "trials", "caught", "runs")
    print_row(*["---"] * 2, *["--:"] * 3)
    for case, trial_count in select_cases(WRONG_ANSWERS, options.wrong_trials):
        (detected,), mean_runs = measure_case(case, trial_count, options.seed, (DEFAULT_BUDGET,))
        print_row(
            format_label(case),
            f"{trial_count:,}",
            f"{detected / trial_count:.2%}",
            f"{mean_runs:.1f}",
        )

    print(f"\n{time.process_time():.0f} CPU seconds")
    for name in over_budget:
        print(f"over budget: {name}", file=sys.stderr)
    return 1 if over_budget else 0


if __name__ == "__main__":
    sys.exit(main())
