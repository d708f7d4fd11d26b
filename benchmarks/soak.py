"""Grade one class twice, the second time under CPU load, and compare the scores.

A tenth of the submissions misbehave, as in tests/safety/corpus.py. The exit status is 1 unless both
runs give every expected score and leak no process or file.
"""

import argparse
import json
import os
import random
import socket
import subprocess
import sys
import tempfile
import time
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

sys.path.insert(0, str(Path(__file__).parents[1] / "tests"))

from courses import write_files
from safety.corpus import CORPUS, TINY_COURSE, Case, make_failing_case, make_passing_case
from safety.processes import find_processes

Scores = dict[str, dict[str, float]]
POINTS = {"q1": 1, "q2": 3, "q3": 1}
ORDINARY_CASES = [
    make_passing_case("pass"),
    make_passing_case("sum(range(3 * 10**6))"),  # uses at most a third of the time limit
    make_passing_case("time.sleep(0.03)"),
    make_failing_case("return xs"),
]


def assign_cases(size: int, seed: int) -> dict[str, Case]:
    """Map `size` student ids to cases, a tenth of them from `CORPUS`, in the order of `seed`."""
    rng = random.Random(seed)
    misbehaving = rng.sample(list(CORPUS.values()) * (1 + size // 10 // len(CORPUS)), size // 10)
    cases = misbehaving + rng.choices(ORDINARY_CASES, [7, 1, 1, 3], k=size - len(misbehaving))
    rng.shuffle(cases)
    return {f"s{index:04}": case for index, case in enumerate(cases)}


def write_submissions(cases_by_student: dict[str, Case], root: Path, port: int) -> None:
    """Write each case to `root`/class, alternating between notebooks and scripts.

    `port` is the loopback listener that the cases which test network confinement connect to.
    """
    for index, (student_id, case) in enumerate(cases_by_student.items()):
        suffix, render = (
            ("py", case.render_script) if index % 2 else ("ipynb", case.render_notebook)
        )
        write_files(root, {f"class/{student_id}.{suffix}": render(course=root, port=port)})


def grade_class(root: Path, output_directory: Path, temporary_directory: Path) -> Scores:
    """Grade `root`/class into `output_directory`, with `temporary_directory` as `TMPDIR`."""
    command = [sys.executable, "-m", "fairmark", "grade", "tiny", "class", "--seed", "1"]
    environment = os.environ | {"TMPDIR": str(temporary_directory), "INSTRUCTOR_TOKEN": "secret"}
    subprocess.run(
        [*command, "--out", output_directory],
        cwd=root,
        env=environment,
        stdout=subprocess.DEVNULL,
        check=True,
    )
    results = (json.loads(file.read_bytes()) for file in output_directory.glob("results/*.json"))
    return {r["student"]: {q["id"]: q["score"] for q in r["questions"]} for r in results}


@contextmanager
def generate_cpu_load(process_count: int) -> Iterator[None]:
    """Run `process_count` busy loops for the duration of the context.

    Linux shares CPU time between sessions, so each loop gets its own session, as a submission does.
    """
    command = [sys.executable, "-c", "while True: pass"]
    processes = [subprocess.Popen(command, start_new_session=True) for _ in range(process_count)]
    try:
        yield
    finally:
        for process in processes:
            process.kill()
            process.wait()


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--size", type=int, default=500)
    parser.add_argument("--seed", type=int, default=0)
    parser.add_argument("--load", type=int, default=2 * (os.cpu_count() or 1), help="busy loops")
    options = parser.parse_args()

    cases_by_student = assign_cases(options.size, options.seed)
    expected_scores = {
        student_id: {q: 0 if q in case.failed_questions else points for q, points in POINTS.items()}
        for student_id, case in cases_by_student.items()
    }
    failure_count = 0
    with (
        tempfile.TemporaryDirectory() as course_directory,
        tempfile.TemporaryDirectory() as temporary_directory,
        socket.create_server(("127.0.0.1", 0)) as listener,
    ):
        root = Path(course_directory)
        write_files(root, TINY_COURSE)
        write_submissions(cases_by_student, root, listener.getsockname()[1])
        for name, load in (("plain", 0), ("loaded", options.load)):
            start_time = time.monotonic()
            with generate_cpu_load(load):
                scores = grade_class(root, root / name, Path(temporary_directory))
            seconds = time.monotonic() - start_time
            mismatches = [s for s, expected in expected_scores.items() if scores.get(s) != expected]
            leaks = [
                *find_processes(temporary_directory),
                *Path(temporary_directory).iterdir(),
                *root.glob("leaked"),
            ]
            print(f"{name}: {len(scores)} graded in {seconds:.0f} s beside {load} busy loops")
            print(f"  wrong scores: {len(mismatches)}; leaks: {len(leaks)}", *leaks)
            for student_id in mismatches:
                code = cases_by_student[student_id].code
                print(f"  {student_id}: {scores.get(student_id)} for\n{code}")
            failure_count += len(mismatches) + len(leaks)
    return int(failure_count > 0)


if __name__ == "__main__":
    sys.exit(main())
