"""Imports grader files, and reports an author's errors with their file and line."""

import inspect
import sys
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from importlib.util import module_from_spec, spec_from_file_location
from pathlib import Path
from types import ModuleType

from fairmark.errors import GraderError
from fairmark.grading.cases import read_parameter_rows, unwrap_given, use_example_settings
from fairmark.grading.checks import OPTIONS_ATTRIBUTE
from fairmark.grading.crashes import describe_crash
from fairmark.grading.function_check import FIXTURE_NAMES, FunctionCheck
from fairmark.model.assignment import Question


@dataclass(frozen=True)
class Seeds:
    """Public checks have a fixed seed, so that `check` and `grade` give the same verdict."""

    hidden: int
    public: int = 20_250_901


def load_check_files(
    questions: Sequence[Question], seeds: Seeds
) -> dict[str, tuple[FunctionCheck, ...]]:
    """Return the function checks of those `questions` that have a grader file, by question id."""
    files = {question.id: question.check_file for question in questions if question.check_file}
    if not files:
        return {}  # and Hypothesis is not imported
    import_paths = dict.fromkeys(str(path) for file in files.values() for path in file.import_paths)
    with _extend_import_path(list(import_paths)), use_example_settings():
        return {id_: tuple(_collect_checks(file.path, id_, seeds)) for id_, file in files.items()}


@contextmanager
def _extend_import_path(directories: list[str]) -> Iterator[None]:
    """Import from `directories`, and then unload their modules, whose names others may reuse."""
    original_path, original_modules = sys.path.copy(), set(sys.modules)
    sys.path[:0] = directories
    try:
        yield
    finally:
        sys.path[:] = original_path
        for name in set(sys.modules) - original_modules:
            file = vars(sys.modules[name]).get("__file__") if sys.modules[name] else None
            if file and str(Path(file).parent) in directories:
                del sys.modules[name]


def _import_file(path: Path) -> ModuleType:
    spec = spec_from_file_location(f"{path.parent.name}_{path.stem}", path)
    assert spec
    module = sys.modules[spec.name] = module_from_spec(spec)
    try:
        # Compiled here, because cached bytecode can miss an edit made within the same second.
        exec(compile(path.read_bytes(), path, "exec"), vars(module))
    except Exception as error:
        raise GraderError(describe_crash(error, path)) from error
    return module


def _collect_checks(path: Path, question_id: str, seeds: Seeds) -> Iterator[FunctionCheck]:
    earlier: dict[object, FunctionCheck] = {}  # by function
    for name, function in vars(_import_file(path)).items():
        if not inspect.isfunction(function):
            continue
        options = getattr(function, OPTIONS_ATTRIBUTE, None)
        if not options and not name.startswith("test"):
            continue
        line = inspect.unwrap(unwrap_given(function)).__code__.co_firstlineno
        location = f"{path}, line {line}"
        if not options:
            raise GraderError(f"{location}: {name} needs @check(points=...) above it.")
        if not all(needed in earlier for needed in options.needs):
            raise GraderError(f"{location}: `needs` takes checks from earlier in the same file.")
        try:
            parameter_rows = read_parameter_rows(function)
        except (TypeError, ValueError):
            raise GraderError(
                f"{location}: parametrize needs at least one row, "
                "and in each row a value for every name."
            ) from None
        check = earlier[function] = FunctionCheck(
            question_id=question_id,
            id=name,
            function=function,
            parameter_rows=parameter_rows,
            points=options.points,
            hidden=options.hidden,
            hint=options.hint,
            needs=tuple(earlier[needed] for needed in options.needs),
            seed=seeds.hidden if options.hidden else seeds.public,
            path=path,
            line=line,
        )
        _validate_check(check, location)
        yield check


def _validate_check(check: FunctionCheck, location: str) -> None:
    if unknown := sorted(check.fixture_names - FIXTURE_NAMES):
        known = ", ".join(sorted(FIXTURE_NAMES))
        raise GraderError(f"{location}: a check may take {known}, but not {unknown[0]}.")
    uses_secrets = "reference" in check.fixture_names or any(each.hidden for each in check.needs)
    if uses_secrets and not check.hidden:
        raise GraderError(
            f"{location}: a public check ships to students, so it cannot use `reference` or "
            "need a hidden check. Add hidden=True, or state the expected value."
        )
