"""One tree interface over directories and zips. File content is read only on request.

Nothing is extracted to disk, so no member name can cause a write outside the archive.
"""

import os
import re
import stat
import unicodedata
import zipfile
import zlib
from pathlib import Path
from typing import IO, Protocol

MAX_DIRECTORY_DEPTH = 30
_MAX_NAME_BYTES = 255
_SYMLINK_REASON = "is a symbolic link"
_DEPTH_REASON = f"lies more than {MAX_DIRECTORY_DEPTH} folders deep"
_IGNORED_NAMES = {
    *("__macosx", "__pycache__", "__zip_filename__", "thumbs.db", "desktop.ini"),
    *("venv", "site-packages", "node_modules"),
}
_ZIP_ERRORS = (zipfile.BadZipFile, zlib.error, OSError, EOFError, ValueError, RuntimeError)


class UnreadableFileError(Exception):
    """A file cannot be read. The message completes a sentence that starts with the file's name."""


class Node(Protocol):
    """A file or a directory, on disk or in a zip."""

    name: str
    path: str  # for display: relative to the root of the download, through any zips
    is_directory: bool
    size: int
    rejection_reason: str  # why the node must not be read, or ""

    def list_children(self) -> list["Node"]:
        """Return a directory's entries, sorted by name, or raise UnreadableFileError."""
        ...

    def read_bytes(self) -> bytes:
        """Return a file's content, or raise UnreadableFileError."""
        ...


class DiskNode:
    """The Node for `location` on disk, displayed as `path`. A symbolic link is not followed."""

    __slots__ = ("_location", "is_directory", "name", "path", "rejection_reason", "size")

    def __init__(self, location: Path | os.DirEntry[str], path: str = "") -> None:
        status = location.stat(follow_symlinks=False)
        self._location = os.fspath(location)
        self.name = _decode_file_name(location.name)
        self.path = path
        self.is_directory = stat.S_ISDIR(status.st_mode)
        self.size = status.st_size
        self.rejection_reason = ""
        if stat.S_ISLNK(status.st_mode):
            self.rejection_reason = _SYMLINK_REASON
        elif not (self.is_directory or stat.S_ISREG(status.st_mode)):
            self.rejection_reason = "is not an ordinary file"
        elif path.count("/") > MAX_DIRECTORY_DEPTH:
            self.rejection_reason = _DEPTH_REASON

    def has_child(self, name: str) -> bool:
        """Return whether this directory has an entry called `name`, without listing it."""
        return os.path.lexists(Path(self._location, name))

    def list_children(self) -> list[Node]:
        """Return this directory's entries, sorted by name, or raise UnreadableFileError."""
        try:
            with os.scandir(self._location) as listing:
                children = sorted(listing, key=lambda child: child.name)
            return [
                DiskNode(child, _join_path(self.path, _decode_file_name(child.name)))
                for child in children
            ]
        except OSError as error:
            raise UnreadableFileError(f"cannot be read ({error.strerror})") from error

    def read_bytes(self) -> bytes:
        """Return this file's content, or raise UnreadableFileError."""
        try:
            return Path(self._location).read_bytes()
        except OSError as error:
            raise UnreadableFileError(f"cannot be read ({error.strerror})") from error


class ZipNode:
    """The Node called `name` in `archive`, displayed as `path`. `open_zip` builds the tree."""

    __slots__ = (
        "_archive",
        "_children",
        "_member",
        "is_directory",
        "name",
        "path",
        "rejection_reason",
        "size",
    )

    def __init__(self, archive: zipfile.ZipFile, name: str, path: str) -> None:
        self._archive = archive
        self._children: dict[str, ZipNode] = {}
        self._member: zipfile.ZipInfo | None = None
        self.name = name
        self.path = path
        self.is_directory = True
        self.size = 0
        self.rejection_reason = ""

    def list_children(self) -> list[Node]:
        """Return this directory's entries, sorted by name."""
        return [self._children[name] for name in sorted(self._children)]

    def read_bytes(self) -> bytes:
        """Return this file's decompressed content, or raise UnreadableFileError."""
        assert self._member is not None
        if self._member.flag_bits & 1:
            raise UnreadableFileError("is locked with a password")
        # zipfile bounds its output for these two methods only, and the declared size may be false.
        if self._member.compress_type not in (zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED):
            raise UnreadableFileError("is compressed by another method than the usual one, deflate")
        try:
            with self._archive.open(self._member) as stream:
                return stream.read(self.size + 1)
        except _ZIP_ERRORS as error:
            raise UnreadableFileError("is damaged inside its zip") from error

    def add_member(self, member: zipfile.ZipInfo) -> None:
        """Insert `member` and its parent directories below this node; reject it if it is unsafe."""
        # PowerShell writes backslashes.
        member_path = _normalize_unicode(member.filename).replace("\\", "/")
        parts = [part for part in member_path.split("/") if part not in ("", ".")]
        if not parts:
            return
        node = self
        for part in parts[: MAX_DIRECTORY_DEPTH + 1]:
            if part not in node._children:
                node._children[part] = ZipNode(self._archive, part, _join_path(node.path, part))
            node = node._children[part]
            if part == "..":
                break
        if ".." in parts or re.match(r"/|[A-Za-z]:/", member_path):
            node.rejection_reason = "points outside its zip"
            node.path = _join_path(self.path, member_path)
        elif stat.S_ISLNK(member.external_attr >> 16):
            node.rejection_reason = _SYMLINK_REASON
        elif len(parts) > MAX_DIRECTORY_DEPTH:
            node.rejection_reason = _DEPTH_REASON
        elif any(len(part.encode()) > _MAX_NAME_BYTES for part in parts):
            node.rejection_reason = "has too long a name"
        if not member_path.endswith("/"):
            node._member, node.size, node.is_directory = member, member.file_size, False


def open_zip(stream: IO[bytes], name: str, path: str = "") -> Node:
    """Return the root directory of the zip in `stream`, called `name` and displayed as `path`.

    `stream` must stay open while the files are read. Raises UnreadableFileError.
    """
    try:
        archive = zipfile.ZipFile(stream)
    except _ZIP_ERRORS as error:
        raise UnreadableFileError("is a damaged zip") from error
    root = ZipNode(archive, name, path)
    for member in archive.infolist():
        root.add_member(member)
    return root


def is_ignored_file(node: Node) -> bool:
    """Return whether `node` is a hidden file, a tool's cache or a virtual environment."""
    if node.name == "..":
        return False
    if node.name.startswith((".", "~$")) or node.name.lower() in _IGNORED_NAMES:
        return True
    return isinstance(node, DiskNode) and node.is_directory and node.has_child("pyvenv.cfg")


def _join_path(directory: str, name: str) -> str:
    return f"{directory}/{name}" if directory else name


def _decode_file_name(name: str) -> str:
    """Replace the bytes of `name` that are not UTF-8, which Linux allows, and normalize it."""
    return _normalize_unicode(os.fsencode(name).decode("utf-8", "replace"))


def _normalize_unicode(name: str) -> str:
    """Convert `name` to NFC, because macOS stores accents as separate code points."""
    return unicodedata.normalize("NFC", name)
