"""An installable copy of the running fairmark, for machines that cannot get it from an index."""

import base64
import csv
import hashlib
import io
from importlib import metadata
from pathlib import Path

from fairmark.files import create_zip

_NAME = "fairmark"
_WHEEL = "Wheel-Version: 1.0\nGenerator: fairmark\nRoot-Is-Purelib: true\nTag: py3-none-any\n"


def build_wheel() -> tuple[str, bytes]:
    """Return the name and the content of a wheel of fairmark. The same code gives the same bytes.

    An installed fairmark has no pyproject.toml for a build backend to read, so this packs the
    imported package with its installed metadata.
    """
    distribution = metadata.distribution(_NAME)
    stem = f"{_NAME}-{distribution.version}"
    package = Path(__file__).parents[1]
    files = {
        path.relative_to(package.parent).as_posix(): path.read_bytes()
        for path in sorted(package.rglob("*"))
        if path.is_file()
        and not any(
            part.startswith((".", "__pycache__")) for part in path.relative_to(package).parts
        )
    }
    for name in ("METADATA", "entry_points.txt", "licenses/LICENSE"):
        if text := distribution.read_text(name):
            files[f"{stem}.dist-info/{name}"] = text.encode()
    files[f"{stem}.dist-info/WHEEL"] = _WHEEL.encode()
    record = f"{stem}.dist-info/RECORD"
    files[record] = _format_record(files, record)
    return f"{stem}-py3-none-any.whl", create_zip(files)


def _format_record(files: dict[str, bytes], record_name: str) -> bytes:
    text = io.StringIO()
    rows = csv.writer(text, lineterminator="\n")
    for name, content in files.items():
        digest = base64.urlsafe_b64encode(hashlib.sha256(content).digest()).rstrip(b"=")
        rows.writerow([name, f"sha256={digest.decode('ascii')}", len(content)])
    rows.writerow([record_name, "", ""])
    return text.getvalue().encode()
