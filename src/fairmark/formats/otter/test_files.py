"""Reads otter's two test formats into questions, and shares out the points by otter's rules."""

import ast
import doctest
import sys
from collections.abc import Iterator, Sequence
from contextlib import contextmanager, suppress
from textwrap import dedent
from typing import Any

from fairmark.errors import GraderError, InputError
from fairmark.formats.otter.bundle import Bundle
from fairmark.formats.otter.layout import get_otter_metadata
from fairmark.model.assignment import CaseFunction, Doctest, InlineCase, Question
from fairmark.model.notebook import is_notebook_name, read_notebook
from fairmark.runtimes.python import otter_api

Options = dict[str, Any]  # of a test or a case, with otter's keys
# A test's options, and each case's options and code.
ParsedTest = tuple[Options, list[tuple[Options, Doctest | CaseFunction]]]


def read_questions(bundle: Bundle, time_limit: float) -> tuple[Question, ...]:
    """Return a question with `time_limit` for each test in `bundle`, in otter's order."""
    tests: dict[str, Any] = {
        name.removesuffix(".py"): source.decode("utf-8-sig", "replace")
        for name, source in sorted(bundle.get_subdirectory("tests").items())
        if name.endswith(".py") and "/" not in name
    }
    if not (tests := tests or dict(_read_notebook_tests(bundle))):
        raise InputError(
            f"{bundle.name} has no otter tests: no tests/*.py, and no notebook with tests in its "
            "metadata. Use the autograder zip that `otter assign` or `otter generate` wrote."
        )
    questions = []
    for name, test in tests.items():
        try:
            parsed = _parse_test_file(test) if isinstance(test, str) else _parse_test_dict(test)
            questions.append(_create_question(parsed, name, time_limit))
        except Exception as error:
            problem = f"it lacks {error}" if isinstance(error, KeyError) else error
            raise GraderError(f"The test {name} in {bundle.name} is broken: {problem}") from None
    return tuple(questions)


def share_points(total: Any, case_points: Sequence[float | None]) -> list[float]:
    """Return each case's points, given a test's `total` and the `case_points` that are stated."""
    if isinstance(total, list):
        if len(total) != len(case_points):
            raise ValueError(f"it lists {len(total)} points for {len(case_points)} cases")
        total, case_points = None, total
    stated = sum(points for points in case_points if points is not None)
    if total is None:
        total = stated or 1
    if stated > total:
        raise ValueError(f"its cases have {stated} points, but its total is {total}")
    share = (total - stated) / max(case_points.count(None), 1)
    return [share if points is None else points for points in case_points]


def _read_notebook_tests(bundle: Bundle) -> Iterator[tuple[str, Any]]:
    """Yield the tests in the instructor's notebooks. A student could edit those in their own."""
    for name, content in bundle.files.items():
        if is_notebook_name(name):
            with suppress(InputError, AttributeError):
                metadata = get_otter_metadata(read_notebook(name, content).metadata)
                yield from sorted(metadata.get("tests", {}).items())


def _parse_test_dict(test: Options) -> ParsedTest:
    (suite,) = test["suites"]
    if suite.get("setup") or suite.get("teardown") or suite.get("type", "doctest") != "doctest":
        raise ValueError("otter runs plain doctest suites only, with no setup or teardown")
    texts = [dedent(case["code"]) for case in suite["cases"]]
    for text in texts:
        doctest.DocTestParser().parse(text, test["name"])  # raises ValueError if it is malformed
    options = ({"hidden": True} | case for case in suite["cases"])
    return test, list(zip(options, map(Doctest, texts), strict=True))


def _parse_test_file(source: str) -> ParsedTest:
    tree, file_globals = ast.parse(source), Options()
    with _provide_otter_modules():
        for statement in tree.body:
            # Support files and the student's modules exist only in the sandbox.
            with suppress(ImportError, NameError, OSError):
                exec(compile(ast.Module([statement], []), "<test>", "exec"), file_globals)
    if file_globals.get("OK_FORMAT"):
        return _parse_test_dict(file_globals["test"])

    for node in tree.body:
        is_case = isinstance(node, ast.FunctionDef) and "test_case(" in ast.unparse(node)
        if is_case and getattr(node, "name", "") not in file_globals:
            raise ValueError(f"the test case at line {node.lineno} cannot be defined")
    cases = {
        name: options
        for name, value in file_globals.items()
        if isinstance(options := getattr(value, otter_api.CASE_ATTRIBUTE, None), dict)
    }
    hidden_names = {name for name, options in cases.items() if options["hidden"]}
    tree.body = [node for node in tree.body if getattr(node, "name", None) not in hidden_names]
    public_source = ast.unparse(tree)
    return file_globals, [
        (o, CaseFunction(name, source, public_source)) for name, o in cases.items()
    ]


@contextmanager
def _provide_otter_modules() -> Iterator[None]:
    replacements = otter_api.create_modules()
    originals = {name: sys.modules[name] for name in replacements if name in sys.modules}
    sys.modules.update(replacements)
    try:
        yield
    finally:
        for name in replacements:
            del sys.modules[name]
        sys.modules.update(originals)


def _create_question(parsed: ParsedTest, checkpoint: str, time_limit: float) -> Question:
    test, cases = parsed
    shares = share_points(test.get("points"), [options.get("points") for options, _ in cases])
    inline_cases = tuple(
        InlineCase(
            name=options.get("name") or f"{test['name']} - {number}",
            code=code,
            points=points,
            hidden=bool(options["hidden"]),
            success_message=options.get("success_message") or "",
            failure_message=options.get("failure_message") or "",
        )
        for number, ((options, code), points) in enumerate(zip(cases, shares, strict=True), start=1)
    )
    return Question(
        id=str(test["name"]),
        time_limit=time_limit,
        inline_cases=inline_cases,
        checkpoint=checkpoint,
        all_or_nothing=bool(test.get("all_or_nothing")),
    )
