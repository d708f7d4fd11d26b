"""Reads otter's autograder: its zip, its directory, or a notebook of tests."""

import re
import zipfile
import zlib
from pathlib import Path, PurePosixPath
from typing import Any

import msgspec
from msgspec import Struct

from fairmark.errors import InputError

CONFIG_FILE = "otter_config.json"
MAX_BUNDLE_BYTES = 512 * 2**20
_DIST_SUBDIRECTORIES = ("autograder", "student")


class OtterConfig(Struct, frozen=True):
    """The keys of otter_config.json that affect a score."""

    assignment_name: str | None = None
    points_possible: float | None = None
    score_threshold: float | None = None
    seed: int | None = None
    seed_variable: str | None = None
    lang: str = "python"
    plugins: list[Any] = []
    grade_from_log: bool = False


class Bundle(Struct, frozen=True):
    name: str
    files: dict[str, bytes]  # by POSIX path

    def read_config(self) -> OtterConfig:
        """Return the configuration, or raise InputError if it is damaged or unsupported."""
        try:
            text = self.files.get(CONFIG_FILE, b"{}").decode("utf-8-sig")
            config = msgspec.json.decode(text, type=OtterConfig)
        except (msgspec.DecodeError, UnicodeError) as error:
            raise InputError(f"{CONFIG_FILE} in {self.name} is damaged: {error}") from None
        for is_unsupported, reason in (
            (config.lang != "python", f"is written for {config.lang}, not Python"),
            (config.plugins, "uses otter plugins, which may change scores"),
            (config.grade_from_log, "grades from otter's log, which holds students' pickles"),
        ):
            if is_unsupported:
                raise InputError(
                    f"fairmark cannot grade {self.name}: it {reason} (see {CONFIG_FILE})."
                )
        return config

    def get_subdirectory(self, directory: str) -> dict[str, bytes]:
        """Return the files under `directory`, by their path relative to it."""
        prefix = f"{directory}/"
        return {n.removeprefix(prefix): b for n, b in self.files.items() if n.startswith(prefix)}

    def list_requirements(self) -> frozenset[str]:
        """List the names in the environment that otter would build, spelled as modules are."""
        text = self.files.get("environment.yml", b"") + self.files.get("requirements.txt", b"")
        words = re.findall(r"[\w-]+", text.decode(errors="replace").lower())
        return frozenset(word.replace("-", "_") for word in words) - {"otter"}


def find_dist(path: Path) -> Path | None:
    """Return the `otter assign` output that `path` is, or is a subdirectory or notebook of."""
    if path.suffix.lower() == ".zip" and path.is_file():
        return None
    directory = path.resolve() if path.is_dir() else path.resolve().parent
    is_subdirectory = directory.name in _DIST_SUBDIRECTORIES
    for dist in (directory, directory.parent) if is_subdirectory else (directory,):
        has_subdirectories = all((dist / name).is_dir() for name in _DIST_SUBDIRECTORIES)
        if has_subdirectories and (dist != directory or path.is_dir()):
            return dist
    return None


def find_autograder(path: Path) -> Path:
    """Return the zip for a `path` in a dist, where only it has every test, setting and file."""
    if not (dist := find_dist(path)):
        return path
    if not (zips := sorted(dist.glob("autograder/*autograder*.zip"))):
        raise InputError(
            f"{dist / 'autograder'} has no autograder zip, so the seed and support files are "
            "unknown. Put it back, or run `otter assign` again with `generate: true`."
        )
    return zips[-1]  # they are named by date and time


def list_files(path: Path) -> list[Path]:
    """List the files under the directory `path`, or else `path` itself."""
    return sorted(filter(Path.is_file, path.rglob("*"))) if path.is_dir() else [path]


def read_bundle(path: Path) -> Bundle:
    try:
        if path.is_dir():
            files = {
                file.relative_to(path).as_posix(): file.read_bytes() for file in list_files(path)
            }
        elif path.suffix.lower() == ".ipynb":
            files = {path.name: path.read_bytes()}
        else:
            files = _read_zip(path)
    except (OSError, EOFError, RuntimeError, zipfile.BadZipFile, zlib.error) as error:
        raise InputError(f"Cannot read the otter autograder {path}: {error}") from None
    bundle = Bundle(path.name, files)
    # Zipping the unpacked directory again puts everything one level down.
    config_path = min((name for name in files if name.endswith(CONFIG_FILE)), key=len, default="")
    top_directory = config_path.rpartition("/")[0]
    return Bundle(path.name, bundle.get_subdirectory(top_directory)) if top_directory else bundle


def _read_zip(path: Path) -> dict[str, bytes]:
    with zipfile.ZipFile(path) as archive:
        entries = [entry for entry in archive.infolist() if not entry.is_dir()]
        if sum(entry.file_size for entry in entries) > MAX_BUNDLE_BYTES:
            raise InputError(f"{path} unpacks to more than {MAX_BUNDLE_BYTES >> 20} MB.")
        for name in (PurePosixPath(entry.filename) for entry in entries):
            if name.is_absolute() or ".." in name.parts:
                raise InputError(f"{path} has an entry that points outside it: {name}")
        return {entry.filename: archive.read(entry) for entry in entries}
