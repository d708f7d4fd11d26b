"""The files in `checks/` that replace the course in a released directory."""

from pathlib import Path

import msgspec
from msgspec import Struct

from fairmark.errors import InputError
from fairmark.formats.native.settings import Settings
from fairmark.model.assignment import Answer
from fairmark.model.mistake import Mistake

CHECKS_DIRECTORY = "checks"
MANIFEST_FILE = "release.json"
HINTS_FILE = "hints.bin"


class ReleaseManifest(Struct, frozen=True):
    slug: str
    settings: Settings  # without the rubrics
    hidden_points: dict[str, float]  # by question id
    files: dict[str, str] = {}  # the SHA-256 of each file as it was released
    answers: dict[str, list[Answer]] = {}  # by question id; those that its checks look up


def read_manifest(checks_directory: Path) -> ReleaseManifest:
    path = checks_directory / MANIFEST_FILE
    try:
        return msgspec.json.decode(path.read_bytes(), type=ReleaseManifest)
    except msgspec.DecodeError:
        raise _create_damage_error(path) from None


def read_hints(checks_directory: Path) -> tuple[Mistake, ...]:
    path = checks_directory / HINTS_FILE
    try:
        return msgspec.msgpack.decode(path.read_bytes(), type=tuple[Mistake, ...])
    except msgspec.DecodeError:
        raise _create_damage_error(path) from None


def _create_damage_error(path: Path) -> InputError:
    return InputError(f"{path} is damaged. Get a fresh copy of that folder.")
