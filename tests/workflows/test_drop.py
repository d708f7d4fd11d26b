"""`fairmark drop`."""

import pytest
from grading_harness import BIASED, CORRECT, InputError, enter_points, read_exports


def test_a_dropped_student_leaves_every_export_and_keeps_their_marks(harness):
    harness.grade_class({"a.py": CORRECT, "007.py": BIASED})
    enter_points(harness.marks_path, 2)
    marks = harness.marks_path.read_bytes()
    process = harness.run_command("drop", harness.output_directory, "7")
    assert (process.returncode, process.stdout[:12]) == (0, "Dropped 007.")
    exports = read_exports(harness.output_directory)
    assert not any("007" in name for name in exports)
    assert b"007" not in exports["marking/q2.html"]
    assert exports["marks.csv"] == marks
    assert harness.get_mark_history("007", "q2")[-1].mark.points == 2
    outcome, _ = harness.export_sheet("Student,ID,Spread (1)\nA,a,\nB,007,\n")
    assert (outcome.filled_count, outcome.without_result) == (1, ["B (007)"])

    harness.grade_later_download({"a.py": CORRECT})
    assert harness.read_grades("total") == {"a": "11"}
    harness.grade_class()
    assert harness.read_grades("total") == {"a": "11", "007": "8"}


def test_a_dropped_student_on_the_roster_comes_back_without_the_submission(harness):
    harness.grade_class({"a.py": CORRECT, "b.py": BIASED}, "id\na\nb\n")
    harness.drop_students("b")
    with pytest.raises(InputError, match="'b' is already dropped"):
        harness.drop_students("b")
    (change,) = harness.grade_later_download({"a.py": CORRECT}).score_changes
    assert (change.student, change.resubmitted) == ("b", False)
    assert harness.read_grades("status") == {"a": "graded", "b": "missing"}


def test_a_dropped_partner_is_not_enrolled_again_by_the_stored_submission(harness):
    harness.grade_class({"a/a.py": CORRECT, "a/partners.txt": "p\nq"})
    harness.drop_students("p")
    assert harness.read_grades("partners") == {"a": "q", "q": "a"}
    harness.grade_later_download({"b.py": CORRECT})
    assert harness.read_grades("partners") == {"a": "q", "b": "", "q": "a"}


def test_an_unknown_student_or_one_whose_submission_is_shared_is_refused(harness):
    harness.grade_class({"a/a.py": CORRECT, "a/partners.txt": "p", "b.py": CORRECT})
    with pytest.raises(InputError, match="no student 'z'"):
        harness.drop_students("b", "z")
    with pytest.raises(InputError, match="also counts for 'p'"):
        harness.drop_students("a")
    assert harness.drop_students("p", "a") == ["a", "p"]
    assert list(harness.read_grades("score")) == ["b"]
