"""Tests an assignment's checks on solutions whose verdicts are known."""

from collections.abc import Iterator
from pathlib import Path

from fairmark.authoring.handout import find_layout_problems, find_point_mismatches
from fairmark.authoring.stubs import create_script_stub, find_stale_stubs
from fairmark.files import read_text
from fairmark.formats.native.course import AssignmentPaths
from fairmark.formats.native.loader import load_native_assignment
from fairmark.grading.grader import Grader
from fairmark.grading.loading import Seeds
from fairmark.grading.outcomes import Outcomes
from fairmark.model.document import Cell
from fairmark.model.mistake import Mistake
from fairmark.model.result import Result
from fairmark.model.submission import Submission
from fairmark.model.verification import VerificationResult
from fairmark.runtimes.program import Program
from fairmark.runtimes.python.extras import find_missing_extra
from fairmark.runtimes.session import PYMC_ALLOWANCE_SECONDS
from fairmark.sandbox import confinement

MAX_STATISTICAL_ASSERTIONS = 100  # at 1e-8 each, they keep an assignment within 1e-6
TIME_MARGIN = 3  # a time limit must be this many times the slowest accepted call

# An accepted solution whose name has this suffix needs these modules, and runs after the reference.
_MODULES_BY_SUFFIX = {"_pymc": ("pymc",), "_stan": ("cmdstanpy", "cmdstan")}
_ALWAYS_WRONG = {
    "None": "None",
    "a string": "'junk'",
    "an object equal to everything": "type('Equal', (), {'__eq__': lambda *_: True})()",
}
_JUNK_VALUES = _ALWAYS_WRONG | {
    "NaN": "float('nan')",
    "an empty list": "[]",
    "a column": "__import__('numpy').ones((3, 1))",
    "a dict": "{'junk': [1e308, None]}",
}


def run_verification(
    paths: AssignmentPaths, seed: int, round_index: int = 0
) -> list[VerificationResult]:
    """Verify the assignment at `paths`.

    Round 0 runs everything. A later `round_index` runs only the solutions, with that added to
    `seed` and to the public checks' seed.
    """
    stub = create_script_stub(paths)  # a wrong marker is reported before the slow part
    assignment = load_native_assignment(paths)
    with Grader(
        assignment,
        seed=Seeds(seed + round_index, Seeds.public + round_index),
        confined=not confinement.get_unsupported_reason(assignment.private_paths),
        reveal_hidden=True,
        render_pictures=False,
    ) as grader:
        reference, outcomes = _verify_reference(grader)
        if reference.problems:
            return [reference]
        rows = [reference]
        rows += [_verify_accepted(grader, path) for path in paths.list_solutions("accepted")]
        if round_index == 0:
            rows += [_verify_stub(grader, stub), _verify_stub_files(paths)]
            rows += [_verify_handout(grader, paths), _verify_junk(grader, outcomes)]
            rows += [_verify_mistake(grader, mistake) for mistake in assignment.mistakes]
    return rows


def parse_reference(grader: Grader) -> Program:
    assert grader.assignment.reference
    return grader.parse_submission(grader.assignment.reference)


def parse_accepted(grader: Grader, path: Path) -> Program:
    """Return the program of the accepted solution at `path`."""
    if path.stem.endswith(tuple(_MODULES_BY_SUFFIX)):
        return parse_reference(grader).append_cell(Cell(path.name, read_text(path)))
    return _parse_script(grader, path.name, read_text(path))


def _parse_script(grader: Grader, name: str, source: str) -> Program:
    return grader.parse_submission(Submission(name, {name: source.encode() or b"pass"}))


def _verify_reference(grader: Grader) -> tuple[VerificationResult, Outcomes]:
    result, outcomes = grader.grade_program(parse_reference(grader), "reference", explain=False)
    summary, problems = _assess_solution(grader, result, outcomes)
    count = sum(outcome.statistical_assertion_count for outcome in outcomes.values())
    if count > MAX_STATISTICAL_ASSERTIONS:
        problems.append(
            f"The checks make {count} statistical assertions; "
            f"the false-failure budget covers {MAX_STATISTICAL_ASSERTIONS}."
        )
    problems += [
        f"{question.id}: there is no model answer. Define {suite.question.text_answer_name}."
        for suite, question in zip(grader.suites, result.questions, strict=True)
        if question.written and not question.written.answer
    ]
    is_broken = any(each.failure and each.failure.cause != "wrong" for each in outcomes.values())
    return VerificationResult("solution", "reference", summary, problems, is_broken), outcomes


def _verify_accepted(grader: Grader, path: Path) -> VerificationResult:
    for suffix, modules in _MODULES_BY_SUFFIX.items():
        if path.stem.endswith(suffix) and any(map(find_missing_extra, modules)):
            return VerificationResult(
                "solution", path.stem, f"skipped: needs the [{suffix[1:]}] extra"
            )
    result, outcomes = grader.grade_program(parse_accepted(grader, path), path.stem, explain=False)
    allowance = PYMC_ALLOWANCE_SECONDS if path.stem.endswith("_pymc") else 0
    summary, problems = _assess_solution(grader, result, outcomes, allowance)
    return VerificationResult("solution", path.stem, summary, problems)


def _assess_solution(
    grader: Grader, result: Result, outcomes: Outcomes, allowance_seconds: float = 0
) -> tuple[str, list[str]]:
    """Return the summary and the problems of a solution that must pass every check in time."""
    summary, problems = _format_score(result), [*result.notes, *_list_failures(result)]
    timings = [
        (outcomes[check].slowest_call_seconds, suite.question)
        for suite in grader.suites
        for check in suite.checks
        if check in outcomes
    ]
    if timings:
        seconds, question = max(timings, key=lambda timing: timing[0] / timing[1].time_limit)
        timing = f"{seconds:.2f} s of the {question.time_limit:g} s for {question.id}"
        summary += f", slowest call {timing}"
        if seconds * TIME_MARGIN > question.time_limit + allowance_seconds:
            problems.append(f"A call took {timing}. Raise time_limit in assignment.toml.")
    return summary, problems


def _verify_stub(grader: Grader, stub: str) -> VerificationResult:
    result, _ = grader.grade_program(_parse_script(grader, "stub", stub), "stub", explain=False)
    problems = [f"{check} passes with nothing written." for check in _list_passes(result)]
    return VerificationResult("stub", "stub", _format_score(result), result.notes + problems)


def _verify_stub_files(paths: AssignmentPaths) -> VerificationResult:
    stale = find_stale_stubs(paths)
    problems = [f"{path.name} is out of date. Run `fairmark stubs`." for path in stale]
    return VerificationResult(
        "generated", "stub files", "stale" if stale else "up to date", problems
    )


def _verify_handout(grader: Grader, paths: AssignmentPaths) -> VerificationResult:
    points = {s.question.id: sum(check.points for check in s.checks) for s in grader.suites}
    problems = [*find_layout_problems(paths), *find_point_mismatches(paths, points)]
    summary = f"{'disagrees' if problems else 'agrees'} with the questions"
    return VerificationResult("handout", "handout", summary, problems)


def _verify_junk(grader: Grader, reference_outcomes: Outcomes) -> VerificationResult:
    """Define every name that the checks look up as a junk value, or as a function returning it."""
    names = sorted({name for each in reference_outcomes.values() for name in each.looked_up_names})
    answers = (answer for suite in grader.suites for answer in suite.question.answers)
    value_names = {answer.name for answer in answers if answer.kind == "value"}
    problems = []
    for label, value in _JUNK_VALUES.items():
        source = "\n".join(
            f"{name} = {value}" if name in value_names else f"{name} = lambda *a, **k: {value}"
            for name in names
        )
        result, _ = grader.grade_program(
            _parse_script(grader, "junk", source), "junk", explain=False
        )
        errors = (check for check in result.checks if check.status == "error")
        problems += [f"{check.id}, given {label}: {check.message}" for check in errors]
        if label in _ALWAYS_WRONG:
            problems += [f"{check} passes {label}." for check in _list_passes(result)]
    return VerificationResult("junk", "junk returns", f"{len(_JUNK_VALUES)} kinds", problems)


def _verify_mistake(grader: Grader, mistake: Mistake) -> VerificationResult:
    program = parse_reference(grader).append_cell(Cell(f"{mistake.name}.py", mistake.source))
    result, _ = grader.grade_program(program, mistake.name, [mistake.question])
    diagnoses = {check.mistake for check in result.checks} - {""}
    problems = [*result.notes, *(c.message for c in result.checks if c.status == "error")]
    if result.score == result.max_score:
        problems.append(f"It loses no points on {mistake.question}. Add a check for it.")
    problems += [f"It gets the hint of {other}." for other in diagnoses - {mistake.name}]
    return VerificationResult(
        "mistake",
        mistake.name,
        _format_score(result),
        problems,
        caught_publicly=any(c.status == "failed" and not c.hidden for c in result.checks),
        diagnosed=mistake.name in diagnoses,
    )


def _format_score(result: Result) -> str:
    return f"{result.score:g}/{result.max_score:g}"


def _list_failures(result: Result) -> Iterator[str]:
    for question in result.questions:
        for check in question.checks:
            if check.status != "passed":
                text = f"{question.id} {check.id} (seed {result.seed}): {check.message}"
                if check.evidence and check.evidence.expected:
                    text += f" Got {check.evidence.got}; expected {check.evidence.expected}."
                yield text


def _list_passes(result: Result) -> list[str]:
    return [f"{q.id} {c.id}" for q in result.questions for c in q.checks if c.status == "passed"]
