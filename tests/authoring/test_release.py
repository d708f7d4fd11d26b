import pytest
from courses import REFERENCE, SPREAD, build_course, make_solution, run_command

from fairmark.authoring.release import write_release
from fairmark.errors import GraderError, InputError

HANDOUT = "assignments/spread/README.md"
HELPERS = '''
    """The secret is 41."""
    import math
    from fractions import Fraction

    TABLE = {}
    TABLE["six"] = math.factorial(3)
    expected = Fraction(41)

    def example():
        expected = TABLE["six"]
        return expected
'''
CHECKS = """
    import helpers
    from fairmark import check

    @check(points=1)
    def test_public(student):
        assert student.double(3) == helpers.example()

    @check(points=1, hidden=True)
    def test_secret(student):
        assert student.double(20.5) == helpers.expected
"""


def release_spread(tmp_path, changes=None):
    course = build_course(tmp_path / "course", changes)
    return write_release(course.get_assignment("spread"), tmp_path / "out")


def test_only_dependencies_of_public_checks_are_released(tmp_path):
    release_directory = release_spread(
        tmp_path, {"graders/helpers.py": HELPERS, "graders/spread/test_q3.py": CHECKS}
    )
    released_source = "".join(
        file.read_text() for file in (release_directory / "checks").glob("*.py")
    )
    assert 'TABLE["six"] = ' in released_source
    for secret in ("41", "Fraction", "test_secret", "test_fresh", "samples", "hypothesis"):
        assert secret not in released_source
    assert "degree of freedom" not in (release_directory / "checks/release.json").read_text()


@pytest.mark.parametrize(
    ("changes", "message"),
    [
        ({HANDOUT: "Try `return np.sum(values)/len(values)`."}, "README.md holds the solution at"),
        ({HANDOUT: "The mean uses up\none degree of freedom."}, "the model answer q2_written"),
        ({"assignments/spread/old.py": "def test_fresh(student): ..."}, "the hidden check at"),
        ({"assignments/spread/data/key.py": REFERENCE}, "data/key.py is a copy of the private"),
        (
            {"graders/spread/key.csv": "1,2,3", "assignments/spread/data/more.csv": "1,2,3"},
            "the private file graders/spread/key.csv",
        ),
        (
            {
                "graders/spread/key.csv": "1,2,3",
                "graders/spread/test_q3.py": SPREAD["graders/spread/test_q3.py"].replace(
                    "np.array([1.0, 2.0, 6.0])",
                    "np.array([1, 1, 2]) * np.loadtxt(__file__[:-10] + 'key.csv', delimiter=',')",
                ),
            },
            "may use only the released data",
        ),
    ],
)
def test_a_leak_stops_the_release(tmp_path, changes, message):
    with pytest.raises(GraderError, match=message):
        release_spread(tmp_path, changes)
    assert not (tmp_path / "out").exists()


def test_a_release_overwrites_only_an_unmodified_release(tmp_path):
    release_spread(tmp_path)
    release_directory = release_spread(tmp_path, {HANDOUT: "# New title"})
    assert (release_directory / "README.md").read_text().startswith("# New title")
    (release_directory / "spread.py").write_text("my work")
    with pytest.raises(InputError, match=r"would overwrite .*spread\.py"):
        release_spread(tmp_path)


def test_a_grader_that_fails_verify_is_not_released(tmp_path):
    course = build_course(
        tmp_path, {"solutions/spread/accepted/wrong.py": make_solution("mean = min")}
    )
    assert run_command("release", "spread", "--out", "out", cwd=course.root).returncode == 1
    assert not (tmp_path / "out").exists()


@pytest.mark.parametrize(
    ("slug", "message"), [("dice", "exists"), ("random", "hide"), ("../x", "name")]
)
def test_new_refuses_a_bad_name(dice_course, slug, message):
    process = run_command("new", slug, cwd=dice_course)
    assert process.returncode == 2
    assert message in process.stderr
