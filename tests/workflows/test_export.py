"""Filling in Canvas and Moodle sheets."""

import pytest
from courses import build_course
from grading_harness import BIASED, CORRECT, GradingHarness, InputError

CANVAS = """\
Student,ID,SIS User ID,Section,Quiz (1),Spread (2),Spread Current Score\r
,,,,,Manual Posting,\r
    Points Possible,,,,5.00,11.00,(read only)\r
"É, A",1,007,"Sec ""1"", am",4.00,{},80\r
"B",2,,S,,{},\r
C,3,,S,,EX,\r
D,4,,S,,,\r
E,5,,S,,,\r
F,9,,S,,,\r
"""
MOODLE = """\
\ufeffKennung;"Vollständiger Name";Status;Bewertung;Bestwertung;Änderbar;Geändert;Feedback
Teilnehmer/in1;"É; A";"Zur Bewertung
abgegeben";{};22,00;Ja;-;
Teilnehmer/in2;B;;{};22,00;Ja;-;"so ""so""\"
"""


@pytest.fixture(scope="module")
def harness(tmp_path_factory, grader):
    """1, 2 and 3 are marked, 4 is not, 5 is missing, and 6 is in no gradebook."""
    directory = tmp_path_factory.mktemp("export")
    harness = GradingHarness(directory, build_course(directory / "course"), grader)
    files = {"1.py": CORRECT, "2.py": BIASED, "3.py": CORRECT, "4.py": CORRECT, "6.py": CORRECT}
    harness.grade_class(files, "id,email\n1,a@example.edu\n2,\n3,\n4,\n5,\n6,\n")
    harness.write_file(
        "out/marks.csv", "student,question,points\n1,q2,1.25\n2,q2,0\n3,q2,2\n6,q2,2\n"
    )
    return harness


def test_canvas_gets_the_totals_and_no_other_byte_changes(harness):
    outcome, text = harness.export_sheet(CANVAS.format("", "3.00"))
    assert text == CANVAS.format("10.25", "6")
    assert outcome.replaced == ["2: 3.00 -> 6"]
    assert list(outcome.skipped.values()) == [["3"], ["4"], ["5"]]
    assert (outcome.without_row, outcome.without_result) == (["6"], ["F (9)"])
    assert harness.read_grades("total")["1"] == "10.25"


def test_a_translated_moodle_sheet_is_filled_on_its_own_scale(harness):
    assert harness.export_sheet(MOODLE.format("", ""))[1] == MOODLE.format("20,5", "12")
    assert harness.export_sheet(MOODLE.format("", ""), scale=False)[1] == MOODLE.format(
        "10,25", "6"
    )


def test_a_translated_row_of_maxima_is_still_read(harness):
    sheet = 'Student,ID,Spread (2)\nMögliche Punkte,,"22,00"\nA,1,{}\n'
    assert harness.export_sheet(sheet.format(""))[1] == sheet.format('"20,5"')


def test_the_row_of_maxima_is_found_in_a_sorted_gradebook(harness):
    sheet = "Student,ID,Spread (2)\nA,1,{}\nAverage,,7\nPoints Possible,,22\n"
    assert harness.export_sheet(sheet.format(""))[1] == sheet.format("20.5")


def test_a_gradebook_with_no_maximum_says_that_nothing_was_scaled(harness):
    sheet = harness.write_file("sheet.csv", "Student,ID,Spread (2)\nA,1,\n")
    assert "not scaled" in harness.run_command("export", harness.output_directory, sheet).stdout


def test_a_long_online_text_in_a_moodle_sheet_is_kept(harness):
    sheet = f"Identifier,Grade,Maximum Grade,Online text\nParticipant 2,{{}},11,{'x' * 200_000}\n"
    assert harness.export_sheet(sheet.format(""))[1] == sheet.format(6)


def test_a_column_is_not_chosen_for_a_part_of_a_word(harness):
    sheet = "Student,ID,Spread{} (1),Homework 1 (2)\nA,1,{},\n"
    for ending in ("sheets", "2"):
        with pytest.raises(InputError, match="cannot tell which column"):
            harness.export_sheet(sheet.format(ending, ""))
    assert harness.export_sheet(sheet.format(": code", ""))[1] == sheet.format(": code", 10.25)


def test_the_instructor_may_choose_zeros_and_automatic_points(harness):
    _, text = harness.export_sheet(
        CANVAS.format("", ""), automatic_only=True, zero_missing=True, scale=False
    )
    assert text == CANVAS.format(9, 6).replace("4,,S,,", "4,,S,,9").replace("5,,S,,", "5,,S,,0")


def test_students_are_matched_by_the_kind_of_id_that_fits_the_class(harness):
    sheet = "Student,ID,SIS User ID,SIS Login ID,Spread (2)\n"
    sheet += "B,1,002,,{}\nC,8,3,,{}\nA,9,,A@example.edu,{}"
    assert harness.export_sheet(sheet.format("", "", ""))[1] == sheet.format(6, 11, 10.25)


def test_another_assignments_grades_are_never_overwritten_on_a_guess(harness):
    sheet = "Student,ID,Spread quiz (1)\nA,1,{}\n"
    with pytest.raises(InputError, match=r"--column. It has: Spread quiz \(1\)"):
        harness.export_sheet(sheet.format(4))
    assert harness.export_sheet(sheet.format(4), column="spread quiz")[1] == sheet.format(10.25)


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("a,b\n1,2\n", "no row of headings with Canvas's"),
        ("Student,ID,Spread (2)\nA,77,\n", "No id in"),
        ("Identifier,Grade,Scale\nParticipant 1,,Good\n", "graded in points"),
    ],
)
def test_a_file_that_cannot_be_filled_says_why(harness, text, message):
    with pytest.raises(InputError, match=message):
        harness.export_sheet(text)


@pytest.mark.parametrize("name", ["fairmark.db", "marks.csv"])
def test_the_filled_sheet_cannot_replace_the_marks(harness, name):
    sheet = harness.write_file("sheet.csv", CANVAS.format("", ""))
    path = harness.output_directory / name
    content = path.read_bytes()
    process = harness.run_command("export", harness.output_directory, sheet, "--out", path)
    assert (process.returncode, path.read_bytes()) == (2, content)


def test_a_directory_without_results_is_refused_and_left_empty(harness, tmp_path):
    process = harness.run_command("export", tmp_path, harness.write_file("sheet.csv", CANVAS))
    assert "holds no results" in process.stderr
    assert list(tmp_path.iterdir()) == []
