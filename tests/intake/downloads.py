"""Builds downloads on disk, and reads them through the intake package."""

from courses import make_notebook, make_solution

from fairmark.files import create_zip, write_files
from fairmark.intake.download import open_download
from fairmark.intake.selection import ExpectedSubmission
from fairmark.intake.unpack import unpack_attempt

CORRECT = make_solution()
BIASED = make_solution("def variance(values):\n    return np.var(values)\n")
PARTIAL = (
    "def mean(values):\n    return 1\n\ndef variance(values):\n    raise NotImplementedError\n"
)
STUB = "".join(
    f"def {name}(values):\n    raise NotImplementedError\n\n\n"
    for name in ("mean", "variance", "double")
)


def encode_files(files):
    """Return `files` with every text value encoded as UTF-8."""
    return {
        name: content.encode() if isinstance(content, str) else content
        for name, content in files.items()
    }


STUB_FILES = encode_files({"spread.py": STUB, "spread.ipynb": make_notebook(STUB)})


def make_zip(files):
    """Return the bytes of a zip of `files`, whose values are text or bytes."""
    return create_zip(encode_files(files))


def write_download(path, files):
    """Write `files` at `path`, as a zip if it ends in .zip and else as a directory. Return it."""
    if path.suffix == ".zip":
        path.write_bytes(make_zip(files))
    else:
        write_files(path, encode_files(files))
    return path


def read_download(path):
    """Return the Download at `path`, and each student's UnpackedSubmission by id."""
    expected = ExpectedSubmission("spread", STUB_FILES)
    with open_download(path, "spread") as download:
        return download, {
            attempt.person.id: unpack_attempt(attempt, expected) for attempt in download.attempts
        }


def unpack_files(path, files):
    """Write `files` as a download at `path`, and return each UnpackedSubmission by id."""
    return read_download(write_download(path, files))[1]


def get_main_source(unpacked):
    """Return the text of the main file of `unpacked`, or None if it has no submission."""
    return unpacked.submission and unpacked.submission.files[unpacked.submission.main].decode()


def get_main_sources(students):
    """Return `get_main_source` of each UnpackedSubmission in `students`, by id."""
    return {student_id: get_main_source(unpacked) for student_id, unpacked in students.items()}
