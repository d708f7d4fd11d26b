"""Creates an assignment from the example in `template/`."""

import re
import sys
from importlib.metadata import packages_distributions
from pathlib import Path

from fairmark.authoring.stubs import refresh_stubs
from fairmark.errors import InputError
from fairmark.formats.native.course import COURSE_DIRECTORIES, AssignmentPaths, Course, find_course

_TEMPLATE_DIRECTORY = Path(__file__).with_name("template")


def create_assignment(slug: str, start: Path) -> AssignmentPaths:
    """Add the assignment `slug` to the course that contains `start`, or make `start` a course."""
    if not re.fullmatch(r"[A-Za-z][A-Za-z0-9_-]{0,49}", slug):
        raise InputError(f"{slug!r} cannot name a file: use a letter, then letters, digits or _.")
    if slug in sys.stdlib_module_names or slug in packages_distributions():
        raise InputError(f"A student's {slug}.py would hide the module {slug}. Try {slug}_hw.")
    try:
        course = find_course(start)
    except InputError:
        course = Course(start.resolve())
    for name in COURSE_DIRECTORIES:
        if (course.root / name / slug).exists():
            raise InputError(f"{name}/{slug} exists already. Choose another name.")

    for source in _TEMPLATE_DIRECTORY.rglob("*.template"):
        kind, *parts = source.relative_to(_TEMPLATE_DIRECTORY).with_suffix("").parts
        target = course.root.joinpath(kind, slug, *(part.replace("SLUG", slug) for part in parts))
        target.parent.mkdir(parents=True, exist_ok=True)
        target.write_text(
            source.read_text(encoding="utf-8").replace("SLUG", slug), encoding="utf-8"
        )
    paths = course.get_assignment(slug)
    refresh_stubs(paths)
    return paths
