"""Due dates, extensions and the late penalty, from the download to `grades.csv`."""

import pytest
from grading_harness import CORRECT, LATE_POLICY, enter_points


def test_the_late_penalty_is_separate_from_the_raw_score(harness):
    harness.add_settings(LATE_POLICY % "max_percent = 30, grace_minutes = 5")
    times = {"a": "15-17-05", "b": "15-17-06", "c": "16-17-01", "d": "25-00-00", "e": "17-16-00"}
    files = {f"hw_{id_}_attempt_2027-01-{time}-00_a.py": CORRECT for id_, time in times.items()}
    harness.grade_class(files, "id,extension\na,\nb,\nc,\nd,\ne,2027-01-17\n")
    enter_points(harness.marks_path, 1)
    harness.grade_class()
    assert set(harness.read_grades("score").values()) == {"9"}
    assert harness.read_grades("days_late") == {"a": "0", "b": "1", "c": "2", "d": "10", "e": "0"}
    assert harness.read_grades("total") == {"a": "10", "b": "9", "c": "8", "d": "7", "e": "10"}


def test_an_extension_never_brings_the_due_date_forward(harness):
    harness.add_settings(LATE_POLICY % "max_percent = 100")
    files = {"hw_a_attempt_2027-01-15-12-00-00_a.py": CORRECT}
    harness.grade_class(files, "id,extension\na,2027-01-08\n")  # left from the last assignment
    assert harness.read_grades("days_late") == {"a": "0"}


def test_an_extension_in_another_zone_is_read_in_the_zone_of_due(harness):
    harness.add_settings(LATE_POLICY % "max_percent = 100")
    files = {"hw_a_attempt_2027-01-16-18-00-00_a.py": CORRECT}
    harness.grade_class(files, "id,extension\na,2027-01-16T17:00-08:00\n")
    assert harness.read_grades("days_late") == {"a": "0"}


def test_a_late_flag_counts_as_one_day_unless_there_is_an_extension(harness):
    harness.grade_class(
        {"a_LATE_1_5_a.py": CORRECT, "b_LATE_2_6_a.py": CORRECT}, "id,extension\n1,\n2,2\n"
    )
    harness.add_settings(LATE_POLICY % "max_percent = 100")
    outcome = harness.grade_class()
    assert outcome.graded_count == 0
    assert harness.read_grades("penalty") == {"1": "0.9", "2": "0"}
    assert list(outcome.summary.flags) == ["1", "2"]


@pytest.mark.parametrize(("file", "warned"), [("a.py", True), ("a_1_5_a.py", False)])
def test_a_late_penalty_without_submission_times_gives_a_warning(harness, file, warned):
    harness.add_settings(LATE_POLICY % "max_percent = 100")
    assert (
        any("no late penalty" in line for line in harness.grade_class({file: CORRECT}).warnings)
        == warned
    )


def test_naming_a_partner_does_not_share_their_extension(harness):
    harness.add_settings(LATE_POLICY % "max_percent = 100")
    files = {"a_LATE_1_5_a.py": CORRECT, "a_LATE_1_6_partners.txt": "2"}
    harness.grade_class(files, "id,extension\n1,\n2,2\n")
    assert harness.read_grades("penalty") == {"1": "0.9", "2": "0"}


def test_an_extension_applies_to_a_student_from_an_earlier_download(harness):
    harness.add_settings(LATE_POLICY % "max_percent = 100")
    harness.grade_class({"hw_a_attempt_2027-01-16-12-00-00_a.py": CORRECT}, "id\na\n")
    assert harness.read_grades("days_late") == {"a": "1"}
    harness.grade_later_download({"b.py": CORRECT}, roster="id,name,extension\na,A,2\nb,B,\n")
    assert harness.read_grades("days_late") == {"a": "0", "b": "0"}
    assert harness.read_grades("name") == {"a": "A", "b": "B"}
