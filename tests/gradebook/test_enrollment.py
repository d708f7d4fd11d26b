"""Who is in the class, their tracks and their partners, from the files to `grades.csv`."""

import json

from courses import SETTINGS, build_course
from grading_harness import BIASED, CORRECT, GradingHarness, enter_points, read_rows


def test_the_roster_names_students_finds_the_missing_and_is_remembered(harness):
    harness.grade_class({"007.py": CORRECT, "guest.py": BIASED}, "id,name\n7,=1+1\n8,B\n")
    outcome = harness.grade_class()
    assert harness.read_grades("status") == {"007": "graded", "8": "missing", "guest": "graded"}
    assert harness.read_grades("name")["007"] == "'=1+1"
    assert harness.read_grades("total")["8"] == ""
    assert outcome.summary.flags == {"guest": ["Not on the roster."]}
    harness.grade_class(forget_roster=True)
    assert list(harness.read_grades("status")) == ["007", "guest"]
    assert not (harness.output_directory / "results/8.json").exists()
    assert not (harness.output_directory / "feedback/8.html").exists()


def test_a_track_counts_only_for_those_on_it_and_needs_no_regrade(tmp_path):
    settings = SETTINGS.replace('"The mean"', '"The mean"\n    track = "graduate"')
    course = build_course(tmp_path / "course", {"graders/spread/assignment.toml": settings})
    harness = GradingHarness(tmp_path, course)
    harness.grade_class({"a.py": CORRECT})
    first = (harness.output_directory / "results/a.json").read_bytes()
    assert harness.read_grades("max_score") == {"a": "9"}
    assert harness.grade_class(roster="id,track,partner\na,,b\nb,graduate,\n").graded_count == 0
    assert harness.read_grades("score") == harness.read_grades("max_score") == {"a": "6", "b": "9"}
    assert harness.read_grades("q1") == {"a": "", "b": "3"}
    assert json.loads((harness.output_directory / "results/a.json").read_bytes())["max_score"] == 6
    harness.grade_class(forget_roster=True)
    assert (harness.output_directory / "results/a.json").read_bytes() == first


def test_partners_share_a_grade_and_its_marks(harness):
    files = {"a/spread.py": BIASED, "a/partners.txt": "B@example.edu\r\n", "c.py": CORRECT}
    harness.grade_class(files, "id,email,group\na,,\nb,b@example.edu,\nc,,1\nd,,1\n")
    assert [row["student"] for row in read_rows(harness.marks_path)] == ["a", "c"]
    enter_points(harness.marks_path, 1)
    harness.grade_class()
    assert harness.read_grades("total") == {"a": "7", "b": "7", "c": "10", "d": "10"}
    assert harness.read_grades("partners") == {"a": "b", "b": "a", "c": "d", "d": "c"}


def test_naming_a_partner_cannot_cost_them_anything(harness):
    files = {"a/a.py": BIASED, "a/partners.txt": "b\nc\nd\nnobody", "b/b.py": CORRECT}
    outcome = harness.grade_class(files | {"b/partners.txt": "d"}, "id,group\na,\nb,1\nc,1\nd,\n")
    assert harness.read_grades("score") == {"a": "6", "b": "9", "c": "9", "d": "0"}
    assert outcome.summary.flags["d"] == ["A partner of a and b, whose submissions differ."]
    assert "nobody, who is not on the roster" in harness.read_grades("notes")["a"]


def test_an_unusual_id_stays_text_and_inside_the_directory(harness):
    harness.grade_class({"=1+1/a.py": CORRECT, "=1+1/partners.txt": "../../x"})
    assert {path.name for path in harness.output_directory.glob("results/*")} == {
        "=1+1.json",
        "%2E.%2F..%2Fx.json",
    }
    enter_points(harness.marks_path, 2)
    harness.grade_class()
    assert harness.read_grades("total") == {"'=1+1": "11", "../../x": "11"}


def test_a_later_download_cannot_take_a_shared_result_away(harness):
    harness.grade_class({"a/a.py": CORRECT, "a/partners.txt": "p"})
    outcome = harness.grade_later_download({"b/b.py": BIASED, "b/partners.txt": "p"})
    assert harness.read_grades("score") == {"a": "9", "b": "6", "p": "9"}
    assert outcome.summary.flags == {"b": ["The partner p has a submission of their own."]}


def test_a_result_file_holds_nothing_for_the_instructor_only(harness):
    harness.grade_class({"guest.py": CORRECT}, "id\na\n")
    text = (harness.output_directory / "results/guest.json").read_text(encoding="utf-8")
    assert "roster" not in text
    assert json.loads(text)["format"] == 1
    assert set(json.loads(text)) == {
        *("format", "assignment", "student", "file", "seed", "status", "score", "max_score"),
        *("notes", "questions", "hidden_points"),
    }
