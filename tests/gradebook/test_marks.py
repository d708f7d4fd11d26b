"""`marks.csv`, and its three-way merge with the marks that are saved through the gradebook."""

import re

import pytest
from grading_harness import (
    BIASED,
    CORRECT,
    InputError,
    Mark,
    MarkConflictError,
    Scoring,
    enter_points,
    read_rows,
    read_tree,
    run_until_statement,
)

SHEET = "Student,ID,Spread (1)\nA,a,{}\n"


def list_points(harness, student, question_id="q2"):
    return [version.mark.points for version in harness.get_mark_history(student, question_id)]


def write_marks(harness, rows):
    harness.write_file("out/marks.csv", f"student,question,points,override,comment\n{rows}\n")


def test_marks_and_overrides_make_the_total_and_unmarked_is_not_zero(harness):
    harness.grade_class(
        {"01.py": BIASED, "b.py": BIASED, "c.py": CORRECT, "d.pdf": "", "e.py": CORRECT}
    )
    marks = (
        "Marks;;;;\r\nStudent;Question;Points;Override;Comment\r\n"
        "1;Q2;1,5;2;Well put\r\nb;q2;0;;\r\nb;penalty;;1;\r\nc;q2;;;\r\nd;total;;4;by hand"
    )
    harness.write_file("out/marks.csv", marks)
    harness.grade_class()
    assert harness.read_grades("total") == {"01": "9.5", "b": "5", "c": "", "d": "4", "e": ""}
    assert harness.read_grades("written")["c"] == ""
    assert harness.read_grades("score")["01"] == "6"
    assert "Well put" in (harness.output_directory / "feedback/01.html").read_text(encoding="utf-8")
    assert (harness.marks_path).read_bytes().decode() == marks + "\r\nd;q2;;;\r\ne;q2;;;\r\n"


def test_an_invalid_mark_is_refused_with_its_line(harness):
    harness.grade_class({"a.py": CORRECT})
    for rows, message in {
        "a,q2,3,": "line 2: points is 3, of at most 2",
        "a,q2,-1,": "below 0",
        "a,q2,nan,": "points is 'nan', not a number",
        "a,q2,1,5,": "the row has 5 cells for 4 headings",
        "a,q1,1,": "q1 has no written part",
        "a,q9,,1": "'q9' is not one of q1, q2, q3",
        "z,q2,1,": "no student 'z'",
        "a,q2,1,\na,q2,2,": "line 3: a already has a mark for q2 on line 2",
    }.items():
        harness.write_file("out/marks.csv", f"student,question,points,override\n{rows}\n")
        with pytest.raises(InputError, match=message):
            harness.grade_class()


@pytest.mark.parametrize("row", ["a,q2,x,,", "a,q2,3,,", "a,q1,,4,", "a,q9,,1,", "c,q2,1,,"])
def test_a_run_that_is_refused_for_its_marks_changes_nothing(harness, row):
    harness.grade_class({"a.py": CORRECT, "b.py": BIASED}, "id\na\nb\nc\n")
    write_marks(harness, f"b,q2,1,,\n{row}")
    before = read_tree(harness.output_directory)
    harness.change_cache_key()
    with pytest.raises(InputError, match=r"marks\.csv, line 3"):
        harness.grade_class({"b.py": CORRECT, "d.py": CORRECT}, forget_roster=True)
    assert read_tree(harness.output_directory) == before


def test_each_edit_is_a_version_and_a_cleared_cell_or_deleted_row_withdraws_the_mark(harness):
    harness.grade_class({"a.py": CORRECT})
    totals = []
    for rows in ("a,q2,1,,", "a,q2,1.0,,", "a,q2,2,,", "a,q2,,,", "a,q2,0,,", ""):
        write_marks(harness, rows)
        harness.grade_class()
        totals.append(harness.read_grades("total")["a"])
    assert totals == ["10", "10", "11", "", "9", ""]
    assert list_points(harness, "a") == [1, 2, None, 0, None]
    assert {version.marker for version in harness.get_mark_history("a", "q2")} == {"marks.csv"}
    assert [row["points"] for row in read_rows(harness.marks_path)] == [""]


def test_a_value_that_is_removed_from_the_file_is_reported_once(harness):
    harness.grade_class({"a.py": CORRECT, "b.py": CORRECT})
    write_marks(harness, "a,q2,1,,\nb,q2,2,,\nb,total,,7,From the PDF.")
    assert harness.grade_class().withdrawals == []
    harness.write_file("out/marks.csv", "student,question,points\na,q2,0\nb,q2,2\nb,total,\n")
    sheet = harness.write_file("canvas.csv", "Student,ID,Spread (1)\nA,a,\nB,b,\n")
    first, second = (harness.run_command("export", harness.output_directory, sheet) for _ in "12")
    (line,) = (line for line in first.stdout.splitlines() if ": had " in line)
    assert re.fullmatch(r"  b, total: had .*7.*From the PDF.*", line)
    assert "Removed" not in second.stdout
    write_marks(harness, "a,q2,0,,")
    assert [withdrawal[:2] for withdrawal in harness.grade_class().withdrawals] == [("b", "q2")]


def test_saved_marks_appear_in_the_file_and_no_other_byte_changes(harness):
    harness.grade_class({"a.py": CORRECT, "b.py": CORRECT, "c.py": CORRECT})
    marks = 'Marks;;;\nQuestion;Mine;Student;Points{}\nq2;"x";c;{}\n\nQ2;y;b;1,50\nq2;z;a;{}\n'
    harness.write_file("out/marks.csv", marks.format("", "2", ""))
    harness.marks_path.chmod(0o600)
    harness.grade_class()
    harness.save_mark("a", "q2", points=0.25, comment='-1; see "df"\nabove')
    harness.save_mark("b", "total", override=7)
    harness.save_mark("c", "q2")
    for _ in range(2):
        harness.grade_class()
        edited = marks.format(";comment;override", "", '0,25;"\'-1; see ""df""\nabove"')
        assert harness.marks_path.read_bytes().decode() == edited + "total;;b;;;7\r\n"
    assert harness.read_grades("total") == {"a": "9.25", "b": "7", "c": ""}
    assert list_points(harness, "a") == [0.25]
    assert harness.marks_path.stat().st_mode & 0o777 == 0o600


@pytest.mark.parametrize(("kept_row", "total"), [("a,q2,1,,", "10"), ("a,q2,2,,", "11")])
def test_an_edit_on_both_sides_is_a_conflict_that_loses_neither(harness, kept_row, total):
    harness.grade_class({"a.py": CORRECT})
    write_marks(harness, "a,q2,1,,")
    harness.save_mark("a", "q2", points=2)
    with pytest.raises(MarkConflictError, match="a, q2: line 2 has points 1; TA saved points 2"):
        harness.export_sheet(SHEET.format(""))
    assert [row["points"] for row in read_rows(harness.marks_path)] == ["1", "2"]
    with pytest.raises(InputError, match="line 3: a already has a mark for q2 on line 2"):
        harness.grade_class()
    write_marks(harness, kept_row)
    assert harness.export_sheet(SHEET.format(""))[1] == SHEET.format(total)
    assert list_points(harness, "a")[0] == 2


def test_the_same_edit_on_both_sides_and_edits_of_different_marks_merge(harness):
    harness.grade_class({"a.py": CORRECT, "b.py": CORRECT, "c.py": CORRECT})
    write_marks(harness, "a,q2,1,,\nb,q2,0,,\nc,q2,,,")
    harness.save_mark("a", "q2", points=1)
    harness.save_mark("c", "q2", points=2)
    harness.grade_class()
    assert harness.read_grades("total") == {"a": "10", "b": "9", "c": "11"}
    assert list_points(harness, "a") == [1]


def test_an_absent_file_is_restored_from_the_gradebook(harness):
    harness.grade_class({"a.py": CORRECT, "b.py": CORRECT})
    write_marks(harness, "b,q1,,2,Because.\na,q2,1.5,,")
    harness.grade_class()
    harness.marks_path.unlink()
    harness.grade_class()
    rows = ["a,,q2,2,1.5,,", "b,,q2,2,,,", "b,,q1,,,2,Because."]
    assert harness.marks_path.read_text(encoding="utf-8").splitlines()[1:] == rows
    harness.grade_class()
    assert list_points(harness, "a") == [1.5]


def test_a_kill_between_writing_the_file_and_the_commit_loses_nothing(harness):
    harness.grade_class({"a.py": CORRECT})
    harness.save_mark("a", "q2", points=2)
    arguments = ("export", "out", harness.write_file("sheet.csv", SHEET.format("")))
    run_until_statement("REPLACE INTO merge_base", 1, *arguments, cwd=harness.directory)
    assert [row["points"] for row in read_rows(harness.marks_path)] == ["2"]
    assert harness.export_sheet(SHEET.format(""))[1] == SHEET.format(11)
    assert list_points(harness, "a") == [2]


def test_a_file_that_is_saved_during_the_first_run_is_kept(harness):
    def save_file(finished_count, job_count):
        if finished_count:
            write_marks(harness, "a,q2,1,,")

    harness.grade_class({"a.py": CORRECT}, report_progress=save_file)
    assert harness.read_grades("total") == {"a": "10"}


def test_a_mark_keeps_the_digest_of_the_answer_that_it_was_given_for(harness):
    harness.grade_class({"a.py": CORRECT})
    with harness.open_gradebook() as gradebook:
        first = gradebook.get_answer_digests("a", "q2")
    write_marks(harness, "a,q2,1,2,")
    harness.grade_class({"a.py": CORRECT.replace("uses up", "costs")})
    assert harness.read_grades("total") == {"a": "9"}
    for rows in ("a,q2,1,2,A comment.", "a,q2,2,3,"):
        write_marks(harness, rows)
        harness.grade_class()
    old, commented, new = (version.digests for version in harness.get_mark_history("a", "q2"))
    assert old == commented == first
    assert new.answer != old.answer
    assert new.submission != old.submission


def test_a_mark_for_a_student_who_is_not_graded_yet_gets_the_digest_of_their_answer(harness):
    write_marks(harness, "a,q2,1,,")
    harness.grade_class({"a.py": CORRECT})
    [version] = harness.get_mark_history("a", "q2")
    with harness.open_gradebook() as gradebook:
        assert version.digests == gradebook.get_answer_digests("a", "q2")
    assert version.mark == Mark(points=1)


@pytest.mark.parametrize(
    ("scoring", "override", "expected"),
    [
        (Scoring(max_score=90), 3, ("60", "30", "90")),
        (Scoring(max_score=90), 1.5, ("60", "15", "75")),
        (Scoring(pass_threshold=0.8), 2, ("0", "9", "9")),
        (Scoring(pass_threshold=0.8), 1, ("0", "0", "0")),
    ],
)
def test_an_override_is_rescaled_as_the_automatic_score_is(harness, scoring, override, expected):
    harness.grade_class({"a.py": BIASED}, scoring=scoring)
    write_marks(harness, f"a,q2,0,{override},")
    assert harness.export_sheet(SHEET.format(""))[1] == SHEET.format(expected[-1])
    columns = ("score", "overrides", "total")
    assert tuple(harness.read_grades(column)["a"] for column in columns) == expected


def test_a_partners_own_row_holds_for_that_partner_alone(harness):
    harness.grade_class({"a/a.py": CORRECT, "a/partners.txt": "p"})
    enter_points(harness.marks_path, 1)
    harness.save_mark("p", "q2", points=2)
    harness.grade_class()
    assert harness.read_grades("total") == {"a": "10", "p": "11"}
