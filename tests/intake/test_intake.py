"""From a download on disk to one submission for each student."""

import io
import os
import stat
import zipfile
from datetime import UTC, datetime

import pytest
from courses import make_notebook
from intake.downloads import (
    BIASED,
    CORRECT,
    PARTIAL,
    STUB,
    get_main_source,
    get_main_sources,
    make_zip,
    read_download,
    unpack_files,
    write_download,
)

from fairmark.errors import InputError
from fairmark.intake import unpack

GRADESCOPE_INDEX = """\
submission_1:
  :submitters:
  - :name: First Student
    :sid: 007
    :email: first@example.edu
  :created_at: 2027-01-15 22:00:00.000000000 -08:00
submission_2:
  :submitters:
  - {":name": Second, ":sid": , ":email": second@example.edu}
  - {":name": Third, ":sid": '3'}
"""
DOWNLOADS = {
    "": {
        "s01.py": CORRECT,
        "s01.pdf": "%PDF",
        "a.b c/.git/hooks/x.py": "",
        "a.b c/src/hw.py": BIASED,
        "README.md": "",
    },
    "Canvas": {
        "van_der_é_11_900_spread.py": BIASED,
        "van_der_é_11_1000_spread-1.py": CORRECT,
        "LATE_anon_12_901_2027_1_hw.py": BIASED,
    },
    "Moodle": {
        "A B_11_assignsubmission_file_/spread.py": CORRECT,
        "A B_11_assignsubmission_onlinetext/onlinetext.html": "",
        "Participant_12_assignsubmission_file_my_hw.py": BIASED,
    },
    "Gradescope": {
        "export/submission_metadata.yml": GRADESCOPE_INDEX,
        "export/submission_1/spread.py": CORRECT,
        "export/submission_2/spread.py": BIASED,
    },
    "Blackboard": {
        "Home_work 1_a_b_attempt_2027-01-15-09-00-00_spread.py": BIASED,
        "Home_work 1_a_b_attempt_2027-01-15-21-00-00_spread.py": CORRECT,
        "Home_work 1_a_b_attempt_2027-01-15-21-00-00.txt": "Name: A B (a_b)\r\nAssignment: 1",
        "Home_work 1_c_attempt_2027-01-15-10-00-00_spread.py": BIASED,
    },
    "Brightspace": {
        "11-500 - A B-C - Jan 15, 2027 1135 AM/spread.py": BIASED,
        "11-500 - A B-C - Jan 15, 2027 105 PM/spread.py": CORRECT,
        "12-500 - D - Jan 9, 2027 1200 AM - a - b.py": BIASED,
        "index.html": "",
    },
}
STUDENT_IDS = {
    "": ("s01", "a.b c"),
    "Gradescope": ("007", "second@example.edu"),
    "Blackboard": ("a_b", "c"),
}


@pytest.mark.parametrize("platform", DOWNLOADS)
def test_each_platform_is_detected_and_each_file_has_one_disposition(platform, download_path):
    download, students = read_download(write_download(download_path, DOWNLOADS[platform]))
    first, second = STUDENT_IDS.get(platform, ("11", "12"))
    assert download.platform == platform
    assert get_main_sources(students) == {first: CORRECT, second: BIASED}
    dispositions = [
        disposition for unpacked in students.values() for disposition in unpacked.dispositions
    ]
    dispositions += [
        disposition for attempt in download.attempts for disposition in attempt.excluded_files
    ] + download.unmatched_files
    for name in DOWNLOADS[platform]:
        assert (
            sum(f"{name}/".startswith(f"{disposition.path}/") for disposition in dispositions) == 1
        ), name


def test_times_flags_and_partners_come_from_the_platform(tmp_path):
    def read_attempts(platform):
        return read_download(write_download(tmp_path / platform, DOWNLOADS[platform]))[0].attempts

    assert [attempt.late for attempt in read_attempts("Canvas")] == [False, True]
    assert read_attempts("Blackboard")[0].time == datetime(2027, 1, 15, 21)
    assert read_attempts("Blackboard")[0].person.name == "A B"
    assert [attempt.time.hour for attempt in read_attempts("Brightspace")] == [13, 0]
    assert read_attempts("Gradescope")[0].time == datetime(2027, 1, 16, 6, tzinfo=UTC)
    assert [partner.id for partner in read_attempts("Gradescope")[1].partners] == ["3"]


def test_names_that_only_look_like_canvas_stay_separate_students(download_path):
    students = unpack_files(download_path, {"a_2027_1_hw.py": CORRECT, "b_2027_1_hw.py": BIASED})
    assert list(students) == ["a_2027_1_hw", "b_2027_1_hw"]


def test_a_helper_that_canvas_renamed_can_still_be_imported(download_path):
    files = {"a_1_5_spread-2.py": CORRECT, "a_1_6_helpers-2.py": "x = 1"}
    assert set(unpack_files(download_path, files)["1"].submission.files) == {
        "spread.py",
        "helpers.py",
    }


def test_an_anonymous_canvas_download_has_ids_of_letters_and_digits(download_path):
    files = {
        "anon_aB3xZ_5_spread.py": CORRECT,
        "anon_aB3xZ_6_helpers.py": "",
        "LATE_anon_7Kq2m_7_hw_1_2_final.py": BIASED,
    }
    download, students = read_download(write_download(download_path, files))
    assert get_main_sources(students) == {"aB3xZ": CORRECT, "7Kq2m": BIASED}
    assert [(attempt.person.name, attempt.late) for attempt in download.attempts] == [
        ("", True),
        ("", False),
    ]


def test_code_replaced_by_a_numbered_canvas_upload_is_flagged(download_path):
    files = {"a_1_5_part-1.py": CORRECT, "a_1_6_part-2.py": BIASED, "b_2_7_spread-1.py": CORRECT}
    first, second = read_download(write_download(download_path, files))[0].attempts
    assert (first.flags, second.flags) == (("Took part-2.py for a newer copy of part-1.py.",), ())


def test_numbered_data_files_from_canvas_keep_their_names(download_path):
    files = {"a_1_5_spread.py": CORRECT, "a_1_6_x.csv": "x", "a_1_7_x-1.csv": "1"}
    submitted_files = unpack_files(download_path, files | {"a_1_8_y-2.csv": "y"})[
        "1"
    ].submission.files
    assert [submitted_files[f"{name}.csv"] for name in ("x", "x-1", "y", "y-2")] == [
        b"x",
        b"1",
        b"y",
        b"y",
    ]


def test_a_later_pdf_does_not_replace_the_attempt_with_code(download_path):
    files = {"1-5 - A - Jan 1, 2027 100 PM/a.py": CORRECT, "1-5 - A - Jan 2, 2027 100 PM/a.pdf": ""}
    download, students = read_download(write_download(download_path, files))
    assert get_main_source(students["1"]) == CORRECT
    assert "holds no code" in download.attempts[0].flags[0]


@pytest.mark.parametrize(
    ("name", "files", "expected_ids"),
    [
        ("s07.zip", {"spread.py": CORRECT, "helpers.py": ""}, ["s07"]),
        ("s07.zip", {"hw.py": CORRECT, "partners.txt": "s08"}, ["s07"]),
        (
            "s07.zip",
            {"hw.ipynb": make_notebook(CORRECT), "__zip_filename__": "", ".OTTER_LOG": ""},
            ["s07"],
        ),
        ("s07.zip", {"spread/spread.py": CORRECT, "spread/checks/test_q1.py": ""}, ["s07"]),
        ("s07", {"spread.py": CORRECT, "data/x.csv": ""}, ["s07"]),
        ("all.zip", {"s07/spread.py": CORRECT}, ["s07"]),
        (
            "all.zip",
            {"all/s07.py": CORRECT, "all/s08.py": CORRECT, "__MACOSX/._x": ""},
            ["s07", "s08"],
        ),
        ("all.zip", {"all\\s07\\a.py": CORRECT, "all\\s08\\a.py": CORRECT}, ["s07", "s08"]),
        (
            "all.zip",
            {f"{stem}.py": CORRECT for stem in [*"abcdefghij", "spread"]},
            [*"abcdefghij", "spread"],
        ),
        ("all", {"s07/hw.py": CORRECT}, ["s07"]),
    ],
)
def test_single_submission_is_distinguished_from_a_class(tmp_path, name, files, expected_ids):
    students = unpack_files(tmp_path / name, files)
    assert list(students) == expected_ids
    assert all(unpacked.submission for unpacked in students.values())


@pytest.mark.parametrize(
    ("files", "main", "is_flagged"),
    [
        ({"deep/er/Final v2.PY": CORRECT}, "Final v2.py", False),
        ({"hw.py.txt": CORRECT}, "hw.py", False),
        ({"a.zip": make_zip({"b.zip": make_zip({"hw.py": CORRECT})})}, "hw.py", False),
        (
            {"spread.py": STUB, "spread.ipynb": make_notebook(CORRECT), "checks/a.py": CORRECT},
            "spread.ipynb",
            False,
        ),
        ({"spread.py": CORRECT, "spread.ipynb": make_notebook(STUB)}, "spread.py", False),
        ({"spread.py": "# an older release\n" + STUB, "mine.py": CORRECT}, "mine.py", False),
        ({"spread.py": STUB, "mine.py": "def mean(:\n    return"}, "mine.py", False),
        ({"spread.py": STUB, "spread.ipynb": "{broken"}, "spread.ipynb", False),
        ({"spread.py": STUB, "spread.ipynb": make_notebook(STUB)}, "spread.py", False),
        ({"hw.py": "import parts\n" + PARTIAL, "parts.py": CORRECT}, "hw.py", False),
        ({"spread.py": "from parts import *", "parts.py": CORRECT}, "spread.py", False),
        ({"hw.py": CORRECT, "plots.py": "x = 1"}, "hw.py", False),
        ({"hw.py": CORRECT, ".ipynb_checkpoints/hw.py": BIASED}, "hw.py", False),
        ({"spread.py": CORRECT, "backup.py": BIASED}, "spread.py", True),
        ({"spread.py": PARTIAL, "spread.ipynb": make_notebook(CORRECT)}, "spread.ipynb", True),
        ({"spread.py": CORRECT, "old/spread.py": BIASED}, "spread.py", True),
        ({"a.py": CORRECT, "b.py": CORRECT}, "a.py", True),
        (
            {"spread.py": CORRECT, "spread.ipynb": make_notebook(STUB, 'q2_written = "Because."')},
            "spread.py",
            True,
        ),
    ],
)
def test_the_main_file_is_selected(tmp_path, files, main, is_flagged):
    unpacked = unpack_files(tmp_path, {f"s/{name}": files[name] for name in files})["s"]
    assert unpacked.submission.main == main
    assert bool(unpacked.flags) == is_flagged


@pytest.mark.parametrize(
    ("files", "message"),
    [
        ({"s/a.py": CORRECT, "s/b.py": BIASED}, "Any of a.py, b.py"),
        ({"s/spread.py": CORRECT, "s/spread.ipynb": make_notebook(BIASED)}, "none was graded"),
        ({"s.pdf": "%PDF"}, "only s.pdf"),
        ({"s.zip": make_zip({"a.py": CORRECT})[:-30]}, "s.zip is a damaged zip"),
        ({"s.zip": make_zip({"a.py": CORRECT}).replace(b"a.py", b"b.py", 1)}, "damaged inside"),
        ({"s.zip": make_zip({"a.py": CORRECT, "../../evil.py": ""})}, "points outside"),
        ({"s.zip": make_zip({"a.py": CORRECT, "/tmp/evil.py": ""})}, "points outside"),
        ({"s.zip": make_zip({"a.py": CORRECT, "x/" * 500 + "y": ""})}, "folders deep"),
        ({"s.zip": make_zip({"x" * 300 + ".py": CORRECT})}, "too long a name"),
        (
            {"s.zip": make_zip({f"{index}.txt": "" for index in range(2001)})},
            "more than 2000 files",
        ),
        (
            {"s.zip": make_zip({"2.zip": make_zip({"3.zip": make_zip({"4.zip": make_zip({})})})})},
            "3 deep",
        ),
    ],
)
def test_an_invalid_submission_gets_a_reason_and_affects_no_other(download_path, files, message):
    students = unpack_files(download_path, files | {"other.py": CORRECT})
    assert students["s"].submission is None
    assert message in students["s"].problem
    assert students["s"].dispositions
    assert get_main_source(students["other"]) == CORRECT


def test_a_virtual_environment_is_not_read(tmp_path):
    files = {"s/hw.py": CORRECT, "s/env/pyvenv.cfg": "", "s/env/spread.py": BIASED}
    assert list(unpack_files(tmp_path, files)["s"].submission.files) == ["hw.py"]


def test_an_archive_over_the_size_limit_is_rejected(tmp_path, monkeypatch):
    monkeypatch.setattr(unpack, "MAX_MEGABYTES", 1)
    files = {"s.zip": make_zip({"a.py": CORRECT, "zeros": bytes(2 << 20)})}
    assert "more than 1 MB" in unpack_files(tmp_path, files)["s"].problem


def test_links_and_pipes_are_rejected_without_being_read(tmp_path):
    secret = write_download(tmp_path, {"secret.py": CORRECT}) / "secret.py"
    link = zipfile.ZipInfo("spread.py")
    link.external_attr = (stat.S_IFLNK | 0o777) << 16
    link_zip = io.BytesIO()
    with zipfile.ZipFile(link_zip, "w") as archive:
        archive.writestr(link, str(secret))
    directory = write_download(tmp_path / "class", {"b/x.txt": "", "c.zip": link_zip.getvalue()})
    (directory / "a.py").symlink_to(secret)
    (directory / "b/spread.py").symlink_to(secret)
    (directory / "d").symlink_to(tmp_path)
    os.mkfifo(directory / "e.py")
    problems = {
        student_id: unpacked.problem for student_id, unpacked in read_download(directory)[1].items()
    }
    assert all("is a symbolic link" in problems[student_id] for student_id in "abcd")
    assert "not an ordinary file" in problems["e"]


def test_a_zip_member_that_points_outside_the_download_is_rejected(tmp_path):
    files = {"../evil.py": CORRECT, "a/../../evil.py": "", "a/spread.py": CORRECT, "b.py": CORRECT}
    download, students = read_download(write_download(tmp_path / "all.zip", files))
    assert [disposition.path for disposition in download.unmatched_files] == ["../evil.py"]
    assert get_main_sources(students) == {"a": None, "b": CORRECT}


@pytest.mark.parametrize(
    ("content", "message"), [(b"PK no", "damaged"), (make_zip({}), "no submissions")]
)
def test_a_damaged_or_empty_download_raises_input_error(tmp_path, content, message):
    with pytest.raises(InputError, match=message):
        read_download(write_download(tmp_path, {"all.zip": content}) / "all.zip")
