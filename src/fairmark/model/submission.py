"""A submission as it was handed in."""

from msgspec import Struct

PARTNERS_FILE = "partners.txt"


class Submission(Struct, frozen=True):
    """One script or notebook, and the files beside it."""

    main: str  # the key in `files` of the script or notebook to grade
    files: dict[str, bytes]  # by POSIX path, relative to the directory of the main file
