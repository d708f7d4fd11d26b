"""A small otter autograder, and a way to write one."""

from textwrap import dedent

from fairmark.files import create_zip


def write_bundle(directory, files):
    """Write the text `files` as an autograder zip in `directory`, and return its path."""
    path = directory / "hw-autograder_2027.zip"
    path.write_bytes(create_zip({name: text.encode() for name, text in files.items()}))
    return path


def make_doctest_file(name, *cases, **settings):
    suite = {"cases": [{"code": code, "hidden": hidden} for code, hidden in cases]}
    return f"OK_FORMAT = True\ntest = { {'name': name, 'suites': [suite], **settings}!r}"


BUNDLE_FILES = {
    "otter_config.json": '{"seed": 3}',
    "environment.yml": "dependencies:\n- absent_package",
    "files/unit.txt": "2",
    "tests/q1.py": make_doctest_file(
        "q1", (">>> double(2) == 4\nTrue", False), (">>> double(987)\n1974", True), points=2
    ),
    "tests/q2.py": make_doctest_file("q2", (">>> x\n1", False)),
    "tests/q3.py": dedent("""
        from otter.test_files import test_case
        OK_FORMAT = False
        name = "q3"

        @test_case(points=1, failure_message="Halve it.")
        def test_small(half):
            assert half(4) == 2, "half(4) should be 2"

        @test_case(points=3, hidden=True)
        def test_large(env):
            assert env["half"](654) == 327
    """),
}
