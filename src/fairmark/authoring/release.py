"""Writes the students' directory, after testing that it works and gives nothing away."""

import hashlib
import shutil
import tempfile
from collections.abc import Iterator
from pathlib import Path

import msgspec
from msgspec.structs import replace

from fairmark.authoring.data import format_data_notice
from fairmark.authoring.leaks import find_leaks
from fairmark.authoring.public_checks import extract_public_sources
from fairmark.authoring.stubs import generate_stubs
from fairmark.authoring.wheel import build_wheel
from fairmark.errors import GraderError, InputError
from fairmark.files import write_files
from fairmark.formats import load_assignment
from fairmark.formats.native.course import AssignmentPaths, find_release
from fairmark.formats.native.loader import load_native_assignment
from fairmark.formats.native.manifest import (
    CHECKS_DIRECTORY,
    HINTS_FILE,
    MANIFEST_FILE,
    ReleaseManifest,
    read_manifest,
)
from fairmark.grading.grader import Grader
from fairmark.model.mistake import Mistake
from fairmark.model.submission import Submission

_PYTEST_INI = f"[pytest]\ntestpaths = {CHECKS_DIRECTORY}\n"
_CHECK_FILE_HEADER = (
    "# Public checks. Grading uses the course's own copy, so editing this changes no mark.\n"
)
_CACHE_DIRECTORIES = {"__pycache__", ".pytest_cache", ".hypothesis"}
_GETTING_STARTED = """\
## Getting started

You need Python 3.11 or later. Open a terminal in this folder. On Windows, right-click inside the
folder and choose *Open in Terminal*; on a Mac, right-click the folder and choose *New Terminal at
Folder*. Then install the checker, once (on a Mac or Linux, type `python3` for `python`):

```sh
python -m pip install -r requirements.txt
```

If that says `externally-managed-environment`, first run `python3 -m venv .venv` and, in each new
terminal, `source .venv/bin/activate`.

Write your answers in **one** of `{slug}.py` and `{slug}.ipynb`.

```sh
python -m fairmark check            # run the public checks
python -m fairmark check --watch    # run them again on every save; Ctrl-C stops it
python -m fairmark submit           # write {slug}-submission.zip, the file to hand in
```
"""


def write_release(paths: AssignmentPaths, output_directory: Path) -> Path:
    """Write and return `output_directory/<slug>`. Nothing is written there if a test fails."""
    target = output_directory / paths.slug
    _check_overwrite(target)
    assignment = load_native_assignment(paths)
    files = dict(_list_handout_files(paths)) | assignment.files
    with Grader(assignment, confined=False, render_pictures=False) as grader:
        files |= _extract_check_files(grader, paths)
        hints = list(_record_mistakes(grader))
        searched = files | {"a mistake's hint": " ".join(each.hint for each in hints).encode()}
        if leaks := list(find_leaks(paths, searched, _locate_hidden_checks(grader))):
            raise GraderError("\n  ".join(["Nothing was released, because:", *leaks]))
        files[f"{CHECKS_DIRECTORY}/{HINTS_FILE}"] = msgspec.msgpack.encode(hints)
        wheel_name, wheel = build_wheel()
        files[f"install/{wheel_name}"] = wheel
        files["requirements.txt"] = f"./install/{wheel_name}\n".encode()
        manifest = msgspec.json.encode(_create_manifest(grader, paths, files))
    files[f"{CHECKS_DIRECTORY}/{MANIFEST_FILE}"] = msgspec.json.format(manifest)

    with tempfile.TemporaryDirectory() as temporary_directory:
        staged = Path(temporary_directory, paths.slug)
        write_files(staged, files)
        assert assignment.reference
        _test_release(staged, assignment.reference)
        if target.exists():
            shutil.rmtree(target)
        shutil.copytree(staged, target, ignore=shutil.ignore_patterns("__pycache__"))
    return target


def _list_handout_files(paths: AssignmentPaths) -> Iterator[tuple[str, bytes]]:
    """Yield the handout directory's files but the data, with fresh stubs and a longer README."""
    for path in sorted(paths.handout_directory.rglob("*")):
        name = path.relative_to(paths.handout_directory)
        is_hidden = any(part.startswith((".", "__pycache__")) for part in name.parts)
        is_excluded = name.parts[0] == "data" or name.name == f"{paths.slug}-submission.zip"
        if path.is_file() and not is_hidden and not is_excluded:
            yield name.as_posix(), path.read_bytes()
    yield from ((path.name, text.encode()) for path, text in generate_stubs(paths).items())
    notice = format_data_notice(paths)
    sections = [
        paths.read_handout().rstrip(),
        *([f"## This copy's data\n\n{notice}"] if notice else []),
        _GETTING_STARTED.format(slug=paths.slug),
    ]
    yield "README.md", "\n\n".join(sections).encode()
    yield "pytest.ini", _PYTEST_INI.encode()


def _extract_check_files(grader: Grader, paths: AssignmentPaths) -> dict[str, bytes]:
    public_names: dict[Path, list[str]] = {}
    for suite in grader.suites:
        for check in suite.remove_hidden().function_checks:
            public_names.setdefault(check.path, []).append(check.id)
    sources = extract_public_sources(paths.graders_directory, public_names)
    return {
        f"{CHECKS_DIRECTORY}/{name}": (_CHECK_FILE_HEADER + text).encode()
        for name, text in sources.items()
    }


def _locate_hidden_checks(grader: Grader) -> dict[str, str]:
    """Map each function name that only hidden checks have to its file and line."""
    checks = [check for suite in grader.suites for check in suite.function_checks]
    public_names = {check.id for check in checks if not check.hidden}
    return {c.id: f"{c.path.name}, line {c.line}" for c in checks if c.id not in public_names}


def _record_mistakes(grader: Grader) -> Iterator[Mistake]:
    """Yield each mistake that a public check catches, with its behaviour instead of its code."""
    for mistake in grader.assignment.mistakes:
        (suite,) = grader.select_suites([mistake.question])
        behaviour = {
            check.id: [
                # A fingerprint replaces thousands of draws, which no student's would equal.
                replace(each, answers=[]) if each.fingerprint else each
                for each in grader.mistakes.get_behaviour(mistake, suite.question, check)
            ]
            for check in suite.remove_hidden().function_checks
        }
        if not all(each.passed for observations in behaviour.values() for each in observations):
            yield replace(mistake, behaviour=behaviour, source="")


def _create_manifest(
    grader: Grader, paths: AssignmentPaths, files: dict[str, bytes]
) -> ReleaseManifest:
    questions = {
        name: replace(question, written=question.written and replace(question.written, rubric=[]))
        for name, question in paths.settings.questions.items()
    }
    suites = [suite.remove_hidden() for suite in grader.suites]
    return ReleaseManifest(
        paths.slug,
        replace(paths.settings, questions=questions),
        hidden_points={suite.question.id: suite.withheld_points for suite in suites},
        files={name: _hash_content(content) for name, content in files.items()},
        answers={suite.question.id: grader.answers.list_checked(suite) for suite in suites},
    )


def _test_release(directory: Path, reference: Submission) -> None:
    """Grade `reference` in the released `directory`, which lacks the private files."""
    advice = "A public check may use only the released data and the Python files in graders/."
    try:
        assignment = load_assignment(directory / CHECKS_DIRECTORY)
        with Grader(assignment, confined=False, render_pictures=False) as grader:
            result, _ = grader.grade_program(grader.parse_submission(reference), "", explain=False)
    except GraderError as error:
        problem = str(error).replace(f"{directory}/", "")
        raise GraderError(f"Nothing was released: {problem}\n{advice}") from None
    if failed := [check for check in result.checks if check.status != "passed"]:
        raise GraderError(
            f"Nothing was released: in the students' directory the reference fails {failed[0].id}. "
            f"{failed[0].message}\n{advice}"
        )


def _check_overwrite(target: Path) -> None:
    """Raise InputError unless `target` is absent, empty or an unmodified earlier release."""
    if not target.exists():
        return
    earlier = find_release(target)
    released_hashes = read_manifest(earlier.graders_directory).files if earlier else {}
    for path in target.rglob("*") if target.is_dir() else [target]:
        name = path.relative_to(target)
        if not path.is_file() or path.name == MANIFEST_FILE or _CACHE_DIRECTORIES & {*name.parts}:
            continue
        if released_hashes.get(name.as_posix()) != _hash_content(path.read_bytes()):
            raise InputError(f"A release would overwrite {path}. Choose another --out, or move it.")


def _hash_content(content: bytes) -> str:
    return hashlib.sha256(content).hexdigest()
