"""Writes the zip that an instructor uploads to Gradescope."""

import re
import sys
from importlib.metadata import packages_distributions
from pathlib import Path, PurePosixPath

from fairmark.authoring.wheel import build_wheel
from fairmark.errors import InputError
from fairmark.files import create_zip
from fairmark.formats.native.course import AssignmentPaths
from fairmark.formats.native.loader import load_native_assignment
from fairmark.runtimes.python.extras import EXTRAS
from fairmark.workflows.gradescope.pins import list_pinned_versions

_SCRIPTS = ("setup.sh", "run_autograder")
_IMPORT = re.compile(rb"(?m)^[ \t]*(?:from +(\w+)|import +(\w[\w., ]*))")


def write_autograder(paths: AssignmentPaths, output_directory: Path, seed: int) -> Path:
    """Write and return the zip for the assignment at `paths`, in `output_directory`.

    Every submission is graded with `seed`, so resubmitting the same code gives the same score.
    """
    slug, assignment = paths.slug, load_native_assignment(paths)
    packed = assignment.source.read_files()
    packed |= {f"assignments/{slug}/{name}": stub for name, stub in assignment.stubs.items()}
    libraries = _list_distributions(paths, packed)
    wheel_name, wheel = build_wheel()
    files = {wheel_name: wheel}
    # Text mode, because a checkout on Windows may have given the scripts its own line ends.
    texts = {name: Path(__file__).with_name(name).read_text(encoding="utf-8") for name in _SCRIPTS}
    texts |= {
        "requirements.txt": "\n".join([f"./{wheel_name}", *libraries, ""]),
        "constraints.txt": "\n".join([*list_pinned_versions(libraries), ""]),
        "python-version": "{}.{}\n".format(*sys.version_info),
        "seed": f"{seed}\n",
    }
    files |= {name: text.encode() for name, text in texts.items()}
    files |= {f"course/{name}": content for name, content in sorted(packed.items())}

    target = output_directory / f"{slug}-gradescope.zip"
    try:
        output_directory.mkdir(parents=True, exist_ok=True)
        target.touch(mode=0o600)  # it holds the solutions
        target.write_bytes(create_zip(files, executable_names=_SCRIPTS))
    except OSError as error:
        raise InputError(f"Cannot write {target}: {error.strerror}.") from None
    return target


def _list_distributions(paths: AssignmentPaths, packed: dict[str, bytes]) -> list[str]:
    """List the installed distributions that `packed` and the accepted solutions import."""
    sources = [content for name, content in packed.items() if name.endswith(".py")]
    sources += [file.read_bytes() for file in paths.list_solutions("accepted")]
    lists = (match[1] or match[2] for source in sources for match in _IMPORT.finditer(source))
    modules = set(re.findall(r"(?:^|,) *(\w+)", b",".join(lists).decode("ascii")))
    modules -= {"fairmark", *(PurePosixPath(name).stem for name in packed)}
    extras = {EXTRAS.get(module) for module in modules}
    modules |= {module for module, extra in EXTRAS.items() if extra in extras}
    providers = packages_distributions()
    return sorted({name for module in modules for name in providers.get(module, [])})
