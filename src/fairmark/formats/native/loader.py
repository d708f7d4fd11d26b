"""Loads an assignment of a course, or a released directory."""

import ast
import hashlib
from collections.abc import Iterator, Sequence
from pathlib import Path

import msgspec

from fairmark.errors import GraderError, InputError
from fairmark.files import read_text
from fairmark.formats.native.answers import ReferenceSource, get_text_variable, parse_solution
from fairmark.formats.native.course import COURSE_DIRECTORIES, AssignmentPaths, Course, find_release
from fairmark.formats.native.layout import NativeLayout
from fairmark.formats.native.manifest import MANIFEST_FILE, read_hints, read_manifest
from fairmark.formats.native.settings import SETTINGS_FILE
from fairmark.model.assignment import (
    Answer,
    Assignment,
    AssignmentSource,
    CheckFile,
    Question,
    WrittenPart,
)
from fairmark.model.document import ProgramRules
from fairmark.model.mistake import Mistake
from fairmark.model.submission import Submission
from fairmark.runtimes.python.statements import list_bound_names


class NativeFormat:
    """An `AssignmentFormat`. Its path is a course's `graders/<slug>`, or a release's `checks`."""

    def matches_path(self, path: Path) -> bool:
        parent_name = path.resolve().parent.name
        is_in_course = parent_name == "graders" and (path / SETTINGS_FILE).is_file()
        return is_in_course or (path.name == "checks" and (path / MANIFEST_FILE).is_file())

    def load_assignment(self, path: Path, time_limit: float | None = None) -> Assignment:
        if time_limit:
            raise InputError(
                f"--time-limit {time_limit:g} is for otter. Set time_limit in {SETTINGS_FILE}."
            )
        return load_native_assignment(locate_assignment(path.absolute()))


def locate_assignment(graders_directory: Path) -> AssignmentPaths:
    """Return the assignment whose grader files are in `graders_directory`."""
    release = find_release(graders_directory.parent)
    return release or Course(graders_directory.parents[1]).get_assignment(graders_directory.name)


def load_native_assignment(paths: AssignmentPaths) -> Assignment:
    """Load the assignment at `paths`, without running or importing any of its code."""
    settings = paths.settings
    data_files = paths.list_data_files()
    grading_files = paths.list_grading_files()
    files = {f"data/{name}": path.read_bytes() for name, path in data_files.items()}
    if paths.solutions_directory:
        source = ReferenceSource(paths.reference_file)
        questions = tuple(_read_course_questions(paths, source))
        reference_name = paths.reference_file.name
        reference = Submission(reference_name, {reference_name: source.text.encode()})
        mistakes = tuple(
            _read_mistake(path, questions) for path in paths.list_solutions("mistakes")
        )
        private_paths = tuple(paths.root / name for name in COURSE_DIRECTORIES)
    else:
        questions = tuple(_read_released_questions(paths))
        reference, mistakes, private_paths = None, read_hints(paths.graders_directory), ()
    text_answers = {q.id: name for q in questions if (name := q.text_answer_name)}
    source_files = [*grading_files, *filter(Path.is_file, paths.data_directory.rglob("*"))]
    return Assignment(
        slug=paths.slug,
        title=settings.title,
        questions=questions,
        time_limit=settings.time_limit,
        memory_limit=settings.memory_limit,
        rules=ProgramRules(module_name=paths.slug, layout=NativeLayout(text_answers)),
        source=AssignmentSource(paths.root, paths.graders_directory, tuple(source_files)),
        digest=_compute_digest(paths, grading_files, files),
        due=settings.due,
        late_penalty=settings.late_penalty,
        files=files,
        stubs={file.name: file.read_bytes() for file in paths.stub_files if file.is_file()},
        reference=reference,
        mistakes=mistakes,
        data_directory=paths.data_directory,
        private_paths=private_paths,
    )


def _read_course_questions(paths: AssignmentPaths, source: ReferenceSource) -> Iterator[Question]:
    directory, answers = paths.graders_directory, source.find_answers()
    for path in directory.glob("test_*.py"):
        if (name := path.stem.removeprefix("test_")) not in paths.settings.questions:
            raise GraderError(f"{path}: {SETTINGS_FILE} has no [questions.{name}] for this file.")
    for question_id in paths.settings.questions:
        model_answer = source.find_text(get_text_variable(question_id))
        question = _create_question(paths, question_id, answers.get(question_id, []), model_answer)
        if not question.check_file and not question.written:
            raise GraderError(
                f"{directory / f'test_{question_id}.py'}: {question_id} has no checks, "
                "and no written part either."
            )
        yield question


def _read_released_questions(paths: AssignmentPaths) -> Iterator[Question]:
    manifest = read_manifest(paths.graders_directory)
    for question_id in manifest.settings.questions:
        question = _create_question(paths, question_id, manifest.answers.get(question_id, []))
        withheld_points = manifest.hidden_points.get(question_id, 0)
        yield msgspec.structs.replace(question, withheld_points=withheld_points)


def _create_question(
    paths: AssignmentPaths, question_id: str, answers: Sequence[Answer], model_answer: str = ""
) -> Question:
    settings, directory = paths.settings.questions[question_id], paths.graders_directory
    written = settings.written
    text_answer = Answer(get_text_variable(question_id), "text")
    code_answers = [answer for answer in answers if answer.name != text_answer.name]
    path = directory / f"test_{question_id}.py"
    import_paths = (directory, directory.parent) if paths.solutions_directory else (directory,)
    return Question(
        id=question_id,
        title=settings.title,
        time_limit=settings.time_limit or paths.settings.time_limit,
        track=settings.track,
        answers=(*code_answers, text_answer) if written else tuple(code_answers),
        written=WrittenPart(written.points, tuple(written.rubric), model_answer)
        if written
        else None,
        check_file=CheckFile(path, import_paths) if path.is_file() else None,
    )


def _read_mistake(path: Path, questions: Sequence[Question]) -> Mistake:
    question_ids = [each.id for each in questions if path.stem.startswith(f"{each.id}_")]
    if not question_ids:
        raise GraderError(f"{path}: the name must start with a question's id, as in q1_what.py.")
    source = read_text(path)
    tree = parse_solution(path, source)
    if not (docstring := ast.get_docstring(tree)):
        raise GraderError(f"{path}, line 1: a mistake needs a docstring, which is its hint.")
    hint = " ".join(docstring.split())
    return Mistake(
        path.stem, max(question_ids, key=len), hint, list_bound_names(tree), source=source
    )


def _compute_digest(
    paths: AssignmentPaths, grading_files: list[Path], files: dict[str, bytes]
) -> str:
    """Hash all that a result depends on. The due date, penalty and rubrics are not in it."""
    settings = paths.settings
    questions = [
        (name, each.title, each.time_limit, each.track, each.written and each.written.points)
        for name, each in settings.questions.items()
    ]
    limits = [settings.time_limit, settings.memory_limit]
    digest = hashlib.sha256(msgspec.json.encode([*limits, questions]))
    contents = {
        path.relative_to(paths.root).as_posix(): path.read_bytes()
        for path in grading_files
        if path != paths.graders_directory / SETTINGS_FILE
    }
    for name, content in sorted((contents | files).items()):
        digest.update(name.encode() + hashlib.sha256(content).digest())
    return digest.hexdigest()
