"""Finds a course, and the directories and files of its assignments."""

from dataclasses import dataclass
from functools import cached_property
from pathlib import Path

from fairmark.errors import InputError
from fairmark.files import read_text
from fairmark.formats.native.manifest import CHECKS_DIRECTORY, MANIFEST_FILE, read_manifest
from fairmark.formats.native.settings import SETTINGS_FILE, Settings, read_settings

COURSE_DIRECTORIES = ("assignments", "solutions", "graders")
REAL_DATA_DIRECTORY = "real"  # under data/; its files replace the simulated ones of the same name
STUB_BODY = "raise NotImplementedError"


@dataclass(frozen=True)
class AssignmentPaths:
    """Where one native assignment's files are, in a course or in a released directory."""

    slug: str
    handout_directory: Path
    graders_directory: Path
    solutions_directory: Path | None  # None in a released directory

    @cached_property
    def settings(self) -> Settings:
        if not self.solutions_directory:
            return read_manifest(self.graders_directory).settings
        return read_settings(self.graders_directory / SETTINGS_FILE)

    @property
    def root(self) -> Path:
        """The course, or the released directory."""
        return (
            self.graders_directory.parents[1]
            if self.solutions_directory
            else self.handout_directory
        )

    @property
    def data_directory(self) -> Path:
        return self.handout_directory / "data"

    @property
    def reference_file(self) -> Path:
        if not self.solutions_directory:
            raise InputError(
                f"{self.handout_directory} is a released directory, but this needs the course."
            )
        return self.solutions_directory / f"{self.slug}.py"

    @property
    def stub_files(self) -> list[Path]:
        """The script and the notebook that students fill in, whether they exist or not."""
        return [self.handout_directory / f"{self.slug}{suffix}" for suffix in (".py", ".ipynb")]

    def read_handout(self) -> str:
        return read_text(self.handout_directory / "README.md")

    def find_student_file(self) -> Path:
        """Return the script or the notebook: the one with more filled in, or else the newer."""
        if not (present := [file for file in self.stub_files if file.is_file()]):
            names = " or ".join(file.name for file in self.stub_files)
            raise InputError(f"There is no {names} here. Name a file.")
        blank_counts = {file: file.read_bytes().count(STUB_BODY.encode()) for file in present}
        return min(present, key=lambda file: (blank_counts[file], -file.stat().st_mtime))

    def list_solutions(self, kind: str) -> list[Path]:
        """List the files of `kind`, which is "accepted" or "mistakes"."""
        directory = self.solutions_directory
        return sorted((directory / kind).glob("*.py")) if directory else []

    def list_data_files(self) -> dict[str, Path]:
        """Map each POSIX name under `data/` to the file that students get: the real one, if any."""
        files = {}
        for path in sorted(self.data_directory.rglob("*")):
            name = path.relative_to(self.data_directory)
            if path.is_file() and name.parts[0] != REAL_DATA_DIRECTORY:
                real_path = self.data_directory / REAL_DATA_DIRECTORY / name
                files[name.as_posix()] = real_path if real_path.is_file() else path
        return files

    def list_grading_files(self) -> list[Path]:
        """List its graders, reference and mistakes, and what all the course's graders share."""
        if not self.solutions_directory:
            paths = list(self.graders_directory.rglob("*"))
        else:
            graders = self.graders_directory.parent
            others = {file.parent for file in graders.glob(f"*/{SETTINGS_FILE}")}
            others.discard(self.graders_directory)
            tops = (
                path for path in graders.iterdir() if path not in others and path.name[0] != "."
            )
            paths = [path for top in tops for path in (top, *top.rglob("*"))]
            paths += [self.reference_file, *self.list_solutions("mistakes")]
        return sorted(path for path in paths if path.is_file() and "__pycache__" not in path.parts)


@dataclass(frozen=True)
class Course:
    root: Path

    @property
    def slugs(self) -> list[str]:
        return sorted(file.parent.name for file in self.root.glob(f"graders/*/{SETTINGS_FILE}"))

    def get_assignment(self, slug: str) -> AssignmentPaths:
        if slug not in self.slugs:
            known = ", ".join(self.slugs) or "none yet"
            raise InputError(f"This course has no assignment {slug!r}. It has: {known}.")
        handout, solutions, graders = (self.root / name / slug for name in COURSE_DIRECTORIES)
        return AssignmentPaths(slug, handout, graders, solutions)


def find_course(start: Path | None = None) -> Course:
    """Return the course that contains `start`, which is the working directory by default."""
    start = (start or Path()).resolve()
    for directory in (start, *start.parents):
        if all((directory / name).is_dir() for name in COURSE_DIRECTORIES):
            return Course(directory)
    raise InputError(
        f"There is no course in or above {start}. A course has the directories "
        f"{', '.join(COURSE_DIRECTORIES)}; name one with --course."
    )


def find_release(directory: Path) -> AssignmentPaths | None:
    """Return the assignment in `directory`, if `fairmark release` wrote that."""
    checks_directory = directory / CHECKS_DIRECTORY
    if not (checks_directory / MANIFEST_FILE).is_file():
        return None
    return AssignmentPaths(read_manifest(checks_directory).slug, directory, checks_directory, None)


def find_assignment(
    file: Path | None = None, course_directory: Path | None = None
) -> AssignmentPaths:
    """Return the assignment that a student's `file`, or else the working directory, belongs to."""
    origins = [*([file.resolve().parent] if file else []), Path.cwd()]
    for start in [course_directory.resolve()] if course_directory else origins:
        if release := next(filter(None, map(find_release, (start, *start.parents))), None):
            return release
        try:
            course = find_course(start)
        except InputError:
            continue
        names = [file.stem] if file else []
        names += [directory.name for origin in origins for directory in (origin, *origin.parents)]
        if slug := next((name for name in names if name in course.slugs), None):
            return course.get_assignment(slug)
    raise InputError("Run this in an assignment's folder: the one with the handout.")
