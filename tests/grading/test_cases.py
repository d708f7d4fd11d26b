import pytest
from courses import build_course, make_script, make_solution

from fairmark.errors import GraderError
from fairmark.formats import resolve_assignment
from fairmark.grading.grader import Grader


def load_with_table(tmp_path, arguments):
    checks = f"""
        import pytest
        from fairmark import check

        @check(points=1)
        @pytest.mark.parametrize({arguments})
        def test_table(student, x, y):
            assert student.double(x) == y
    """
    course = build_course(tmp_path, {"graders/spread/test_q3.py": checks})
    return resolve_assignment("spread", course.root)


@pytest.mark.parametrize(
    "arguments",
    [
        "'x, y', zip([1, 3], [2, 6])",
        "('x', 'y'), [(1, 2), pytest.param(3, 6, id='three')]",
        "argnames='x, y', argvalues=[(1, 2), (3, 6)]",
    ],
)
def test_every_row_of_a_table_is_run(tmp_path, arguments):
    with Grader(load_with_table(tmp_path, arguments), confined=False) as grader:
        result = grader.grade_submission(
            make_script(make_solution("def double(x): return x + 1")), "s01", ["q3"]
        )
    (check,) = result.checks
    assert (check.status, check.evidence.call) == ("failed", "double(3)")


@pytest.mark.parametrize("arguments", ["'x, y', []", "'x, y', [(1, 2, 3)]", "'x, y', [1]"])
def test_a_table_that_cannot_be_run_is_reported_at_its_line(tmp_path, arguments):
    with pytest.raises(GraderError, match=r"test_q3\.py, line 4: .*parametrize"):
        Grader(load_with_table(tmp_path, arguments), confined=False)
