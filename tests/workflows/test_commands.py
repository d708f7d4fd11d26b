"""The real commands, from the download to the gradebook."""

import json
import random
import signal
import subprocess
import sys
import time

import psutil
import pytest
from courses import make_notebook, make_solution, run_command
from grading_harness import (
    BIASED,
    CORRECT,
    STUB,
    create_zip,
    enter_points,
    read_exports,
    read_rows,
    write_tree,
)

ROUNDED = make_solution("def mean(values):\n    return round(np.mean(values), 4)\n")
# Each kind of submission, with its score before and after the tolerance of q1 is widened.
KINDS = [
    ("spread.py", CORRECT, 9, 9),
    ("spread.py", BIASED, 6, 6),
    ("spread.py", ROUNDED + "def variance(v):\n    return np.var(v, ddof=1)\n", 7, 9),
    ("my work.ipynb", make_notebook("%matplotlib inline", CORRECT), 9, 9),
    ("hw.zip", create_zip({"hw/spread.py": STUB, "hw/spread.ipynb": make_notebook(BIASED)}), 6, 6),
    ("σ.py", "\ufeff" + CORRECT.replace("\n", "\r\n"), 9, 9),
    ("spread.py", STUB, 0, 0),
    ("spread.pdf", "%PDF", None, None),
    ("spread.ipynb", "{", None, None),
    ("spread.py", "", None, None),
]
CLASS = {str(100 + number): KINDS[number % len(KINDS)] for number in range(50)}
PLATFORMS = {
    "Canvas": (
        "student_{id}_9{id}_{file}",
        "Student,ID,Section,Spread (7)\n    Points Possible,,,11.00\n",
        "Student,{id},A,{grade}\n",
    ),
    "Moodle": (
        "A Student_{id}_assignsubmission_file/{file}",
        "Identifier,Full name,Grade,Maximum Grade,Last modified (grade)\n",
        "Participant {id},A Student,{grade},11.00,-\n",
    ),
}


@pytest.mark.parametrize("platform", PLATFORMS)
def test_grading_marking_a_fix_a_regrade_and_export(course, platform):
    pattern, headings, line = PLATFORMS[platform]
    root, out = course.root, course.root / "out"
    assert run_command("stubs", cwd=root).returncode == 0
    files = {pattern.format(id=id_, file=kind[0]): kind[1] for id_, kind in CLASS.items()}
    grade = ("grade", "spread", write_tree(root / "all.zip", files), "--out", "out")

    first = run_command(*grade, cwd=root)
    assert first.returncode == 0, first.stderr
    assert f"50 submissions from {platform}" in first.stdout
    assert {
        row["student"]: (row["score"], row["status"]) for row in read_rows(out / "grades.csv")
    } == {
        id_: ("0", "unreadable") if before is None else (str(before), "graded")
        for id_, (_, _, before, _) in CLASS.items()
    }
    seed = json.loads((out / "results/100.json").read_bytes())["seed"]
    assert {page.stem for page in out.glob("feedback/*.html")} == set(CLASS)
    assert "uses up one degree" in (out / "marking/q2.html").read_text(encoding="utf-8")
    report = (out / "report.html").read_bytes()

    enter_points(out / "marks.csv", 1.5)
    marks = (out / "marks.csv").read_bytes()
    check = root / "graders/spread/test_q1.py"
    check.write_bytes(check.read_bytes().replace(b"mean(values))", b"mean(values), atol=1e-3)"))
    second = run_command(*grade, cwd=root)
    changes = [text.strip() for text in second.stdout.splitlines() if "->" in text]
    assert changes == [f"{id_}: 7 -> 9 (q1)" for id_, kind in CLASS.items() if kind[2] == 7]
    assert json.loads((out / "results/100.json").read_bytes())["seed"] == seed
    assert (out / "marks.csv").read_bytes() == marks
    assert (out / "report.html").read_bytes() != report

    write_tree(
        root, {"sheet.csv": headings + "".join(line.format(id=id_, grade="") for id_ in CLASS)}
    )
    exported = run_command("export", "out", "sheet.csv", cwd=root)
    assert "Filled in 35 grades" in exported.stdout, exported.stderr
    assert (root / "sheet-filled.csv").read_text(encoding="utf-8") == headings + "".join(
        line.format(id=id_, grade="" if after is None else after + 1.5)
        for id_, (_, _, _, after) in CLASS.items()
    )


def start_grading(course, out):
    command = [sys.executable, "-m", "fairmark", "grade", "spread", "class", "--seed", "3"]
    return subprocess.Popen(
        [*command, "--out", out], cwd=course.root, stdout=subprocess.DEVNULL, stderr=subprocess.PIPE
    )


def wait_for_results(process, directory, count, subdirectory="results"):
    while process.poll() is None and len(list(directory.glob(f"{subdirectory}/[!.]*"))) < count:
        time.sleep(0.002)


def stop_process(process, signal_number):
    """Signal a run, and return the processes that outlive it."""
    descendants = psutil.Process(process.pid).children(recursive=True)
    process.send_signal(signal_number)
    process.communicate(timeout=30)

    def list_running():
        found = [child for child in psutil.process_iter(["status"]) if child in descendants]
        return [child for child in found if child.info["status"] != psutil.STATUS_ZOMBIE]

    deadline = time.monotonic() + 30
    while list_running() and time.monotonic() < deadline:
        time.sleep(0.05)
    return list_running()


def test_a_killed_run_ends_with_the_files_of_an_uninterrupted_one(course):
    files = {f"s{n}/spread.py": (CORRECT, BIASED)[n % 2] for n in range(20)}
    write_tree(course.root / "class", files | {"s3/partners.txt": "p"})
    rng = random.Random(0)
    for result_count in sorted(rng.sample(range(1, 14), 2)):
        process = start_grading(course, "killed")
        wait_for_results(process, course.root / "killed", result_count)
        time.sleep(rng.uniform(0, 0.02))
        assert stop_process(process, signal.SIGKILL) == []
    for out in ("killed", "uninterrupted"):
        process = start_grading(course, out)
        assert process.communicate()[1] == b""
    assert read_exports(course.root / "killed") == read_exports(course.root / "uninterrupted")


def test_ctrl_c_ends_busy_workers_and_leaves_no_process(course):
    sleeper = make_solution("import time\ndef double(x):\n    time.sleep(600)\n")
    write_tree(course.root / "class", {"a.py": CORRECT} | {f"b{n}.py": sleeper for n in range(20)})
    process = start_grading(course, "out")
    # Past the pages' imports: interrupted there, Python may end by the signal and not by its code.
    wait_for_results(process, course.root / "out", 1, "feedback")
    assert stop_process(process, signal.SIGINT) == []
    assert process.returncode == 130


def test_no_collector_callback_is_left_to_swallow_a_ctrl_c(course):
    write_tree(course.root / "class", {"a.py": CORRECT})
    code = "import gc\nfrom fairmark.cli import main\ntry: main()\nfinally: print(gc.callbacks)"
    command = [sys.executable, "-c", code, "grade", "spread", "class", "--out", "out"]
    assert subprocess.check_output(command, cwd=course.root, text=True).endswith("\n[]\n")


def test_a_broken_grader_exits_3_and_gives_nobody_a_zero(course):
    check = course.root / "graders/spread/test_q3.py"
    check.write_bytes(check.read_bytes().replace(b"reference.double(values)", b"1 / 0"))
    write_tree(course.root / "class", {"a.py": CORRECT})
    process = run_command("grade", "spread", "class", "--out", "out", cwd=course.root)
    assert process.returncode == 3
    assert "No score for 1 student" in process.stdout
    (row,) = read_rows(course.root / "out/grades.csv")
    assert (row["status"], row["score"], row["q3"], row["total"]) == ("error", "", "", "")
