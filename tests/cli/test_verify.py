from courses import SPREAD, build_course, make_solution, run_command


def verify_course(tmp_path, changes, *arguments):
    course = build_course(tmp_path, changes)
    run_command("stubs", cwd=course.root, check=True)
    return run_command("verify", *arguments, cwd=course.root)


def test_correct_checks_pass_verification(tmp_path):
    process = verify_course(
        tmp_path, {"solutions/spread/accepted/same.py": make_solution()}, "--seeds", 2
    )
    assert process.returncode == 0
    assert "proved on 2 seeds" in process.stdout


def test_each_problem_is_reported(tmp_path):
    weak_checks = """
    @check(points=0)
    def test_exists(student):
        student.double

    @check(points=1)
    def test_anything(student):
        student.double(1)
    """
    slow_mean = "import time\ndef mean(v):\n    end = time.process_time() + 0.2 * (len(v) == 3)\n"
    slow_mean += "    while time.process_time() < end: pass\n    return np.mean(v)"
    changes = {
        "graders/spread/test_q3.py": SPREAD["graders/spread/test_q3.py"] + weak_checks,
        "solutions/spread/accepted/wrong.py": make_solution("def double(x): return x"),
        "solutions/spread/accepted/slow.py": make_solution(slow_mean),
        "solutions/spread/mistakes/q1_harmless.py": '"""A hint."""\nmean = np.mean',
    }
    process = verify_course(tmp_path, changes)
    assert process.returncode == 1
    for message in (
        "wrong: q3 test_example",
        "slow: A call took",
        "stub: q3 test_exists passes with nothing written",
        "junk returns: q3 test_anything passes None",
        "q1_harmless: It loses no points on q1",
    ):
        assert message in process.stdout


def test_a_stale_stub_fails(course):
    process = run_command("verify", cwd=course.root)
    assert process.returncode == 1
    assert "spread.py is out of date" in process.stdout


def test_a_crashing_reference_exits_with_3(tmp_path):
    process = verify_course(
        tmp_path, {"solutions/spread/spread.py": make_solution("def double(x): return 1 / 0")}
    )
    assert process.returncode == 3
    last_line = make_solution("def double(x): return 1 / 0").count("\n") + 1
    assert (
        f"the reference at spread.py, line {last_line} raised a ZeroDivisionError" in process.stdout
    )
    assert "1 / 0" not in process.stdout
    assert "Mistakes: 0" not in process.stdout


def test_a_handout_that_disagrees_with_the_questions_fails(tmp_path):
    handout = "# Spread\n\n## q1. Mean (4 points)\n\n## q2. Variance (5 points)\n\n## Doubling\n"
    process = verify_course(tmp_path, {"assignments/spread/README.md": handout})
    assert process.returncode == 1
    assert "line 3: the heading gives q1 4 points, but it is graded out of 3." in process.stdout
    assert "gives q2" not in process.stdout
    assert "README.md, line 7: no heading starts with q3." in process.stdout
