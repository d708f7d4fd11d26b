"""Model-written submissions to the benchmark assignment, identical for every grader."""

import ast
import json
import random
import re
from dataclasses import dataclass
from pathlib import Path

SLUG = "methods"
COURSE_DIRECTORY = Path(__file__).with_name("course")
_SOLUTIONS_DIRECTORY = COURSE_DIRECTORY / "solutions" / SLUG
_SOLUTION_BLOCK = re.compile(r"# BEGIN SOLUTION\n +(.*)\n +# END SOLUTION", re.DOTALL)

_reference_source = (_SOLUTIONS_DIRECTORY / f"{SLUG}.py").read_text(encoding="utf-8")
IMPORTS_CELL, *SOLUTION_CELLS = map(str.strip, re.split(r"# %%.*\n", _reference_source)[1:])


@dataclass(frozen=True)
class GeneratedSubmission:
    """One student's code, and whether it should get the full score."""

    student_id: str
    answers: list[str]  # the source of one function per question
    is_correct: bool

    def render_script(self) -> str:
        """Return the submission as the source of a script."""
        return "\n\n\n".join([IMPORTS_CELL, *self.answers]) + "\n"

    def render_notebook(self, stub_file: Path) -> str:
        """Return the JSON of the released notebook `stub_file`, with its stubs filled in."""
        notebook = json.loads(stub_file.read_bytes())
        for answer in self.answers:
            signature_prefix = answer.partition("(")[0] + "("
            (cell,) = (c for c in notebook["cells"] if signature_prefix in "".join(c["source"]))
            cell["source"] = answer
        return json.dumps(notebook, indent=1)


def make_correct_submission(student_id: str = "model") -> GeneratedSubmission:
    """Return the reference solution as the submission of `student_id`."""
    answers = [_SOLUTION_BLOCK.sub(r"\1", cell) for cell in SOLUTION_CELLS]
    return _make_unique_submission(student_id, answers, is_correct=True)


def generate_submissions(
    class_size: int, question_count: int = len(SOLUTION_CELLS)
) -> list[GeneratedSubmission]:
    """Generate `class_size` submissions to the first `question_count` questions, reproducibly.

    Each answer is wrong with probability 0.13 and missing with probability 0.03, so a third of the
    six-question submissions are fully correct.
    """
    rng, submissions = random.Random(0), []
    mistake_files = sorted(_SOLUTIONS_DIRECTORY.glob("mistakes/*.py"))
    variants_by_question = [
        (
            _SOLUTION_BLOCK.sub(r"\1", cell),
            ast.unparse(ast.parse(file.read_bytes()).body[1:]),
            _SOLUTION_BLOCK.sub("raise NotImplementedError", cell),
        )
        for cell, file in zip(SOLUTION_CELLS, mistake_files, strict=True)
    ][:question_count]
    for number in range(1, class_size + 1):
        indices = rng.choices(range(3), [84, 13, 3], k=question_count)
        answers = [each[index] for each, index in zip(variants_by_question, indices, strict=True)]
        submissions.append(_make_unique_submission(f"s{number:05}", answers, not any(indices)))
    return submissions


def _make_unique_submission(
    student_id: str, answers: list[str], is_correct: bool
) -> GeneratedSubmission:
    """Add `student_id` to the code of each answer, so that no cache can hit, even on an AST."""
    unique_answers = [f"{answer}\n\n\nauthor = {student_id!r}" for answer in answers]
    return GeneratedSubmission(student_id, unique_answers, is_correct)
