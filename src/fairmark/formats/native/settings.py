"""The schema of `assignment.toml`, and its reader."""

import re
import tomllib
from datetime import datetime
from difflib import get_close_matches
from pathlib import Path
from typing import Annotated

import msgspec
from msgspec import Meta, Struct

from fairmark.errors import InputError
from fairmark.files import read_text
from fairmark.model.assignment import LatePenalty

SETTINGS_FILE = "assignment.toml"

Positive = Annotated[float, Meta(gt=0)]


class WrittenSettings(Struct, forbid_unknown_fields=True, frozen=True):
    points: Annotated[float, Meta(ge=0)]
    rubric: list[str] = []


class QuestionSettings(Struct, forbid_unknown_fields=True, frozen=True):
    title: str = ""
    time_limit: Positive | None = None
    track: str = ""
    written: WrittenSettings | None = None


class DataSource(Struct, forbid_unknown_fields=True, frozen=True):
    """Where `fairmark data` gets the real file that replaces a simulated one."""

    url: Annotated[str, Meta(pattern="^https?://")]
    sha256: Annotated[str, Meta(pattern="^[0-9a-fA-F]{64}$")]


class Settings(Struct, forbid_unknown_fields=True, frozen=True):
    title: str
    questions: Annotated[dict[str, QuestionSettings], Meta(min_length=1)]
    time_limit: Positive = 5  # CPU seconds for one call
    memory_limit: Annotated[int, Meta(gt=0)] = 2048  # MB, on top of the loaded libraries
    due: datetime | None = None
    late_penalty: LatePenalty | None = None
    data: dict[str, DataSource] = {}  # by the name of the simulated file in data/


def read_settings(path: Path) -> Settings:
    """Read and validate `path`. An error gives the line where that can be found."""
    text = read_text(path)
    try:
        return msgspec.convert(tomllib.loads(text), Settings)
    except tomllib.TOMLDecodeError as error:
        raise InputError(f"{path}: {error}") from None
    except msgspec.ValidationError as error:
        raise InputError(f"{path}{_locate_error(error, text)}: {_explain_error(error)}") from None


def _explain_error(error: msgspec.ValidationError) -> str:
    unknown = re.search(r"unknown field `(.+?)`", str(error))
    if not unknown:
        return str(error)
    tables = (Settings, QuestionSettings, WrittenSettings, DataSource, LatePenalty)
    known = {name for table in tables for name in table.__struct_fields__}
    if unknown[1] in known:
        return f"`{unknown[1]}` does not belong in this table."
    nearest = get_close_matches(unknown[1], known, 1)
    advice = f" Did you mean `{nearest[0]}`?" if nearest else ""
    return f"there is no setting `{unknown[1]}`.{advice}"


def _locate_error(error: msgspec.ValidationError, text: str) -> str:
    """Search `text` for the line that sets the key in `error`, as tomllib keeps no positions."""
    key = re.search(r"unknown field `(.+?)`|(\w+)`$", str(error))
    pattern = rf"(?m)^[^#\n]*\b{re.escape(key[1] or key[2])}\b[\"\s]*[=.\]]" if key else ""
    matches = list(re.finditer(pattern, text)) if key else []
    if not matches or (key and key[2] and len(matches) > 1):
        return ""
    return ", line " + str(text.count("\n", 0, matches[0].end()) + 1)
