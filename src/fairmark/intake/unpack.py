"""Reads the files of one attempt, within size limits, into a Submission."""

import hashlib
import io
import posixpath

import msgspec
from msgspec import Struct

from fairmark.intake.attempts import FileDisposition, SubmissionAttempt, normalize_extension
from fairmark.intake.nodes import Node, UnreadableFileError, is_ignored_file, open_zip
from fairmark.intake.selection import ExpectedSubmission, select_main_file
from fairmark.model.submission import PARTNERS_FILE, Submission

MAX_MEGABYTES = 100
MAX_FILES = 2000
MAX_ZIP_DEPTH = 3
MAX_PARTNERS = 10
_MAX_ID_LENGTH = 100
IGNORED_FILE_OUTCOME = "not read: hidden, or left by a tool"  # the outcome of a FileDisposition


class UnpackedSubmission(Struct):
    """The result of `unpack_attempt`."""

    submission: Submission | None
    problem: str  # why `submission` is None, worded for the student
    dispositions: list[FileDisposition]
    flags: list[str] = []  # messages for the instructor to review
    partners: list[str] = []  # the ids in partners.txt

    def compute_digest(self) -> str:
        """Return the SHA-256 of `submission` and `problem`, the fields that determine a result."""
        content = msgspec.msgpack.encode([self.submission, self.problem], order="deterministic")
        return hashlib.sha256(content).hexdigest()


class _SubmissionRejectedError(Exception):
    """An unsafe node or an exceeded limit, which rejects the whole submission."""


class _FileCollector:
    """Reads the files of one attempt into memory, and opens zips as directories."""

    def __init__(self) -> None:
        self.files: dict[str, bytes] = {}
        self.source_paths: dict[str, str] = {}  # each key of `files` -> its path in the download
        self.dispositions: list[FileDisposition] = []  # of the files that were not read
        self.read_errors: list[str] = []
        self._directory_names: set[str] = set()
        self._byte_count = self._node_count = 0

    def add_node(self, name: str, node: Node, zip_depth: int = 0) -> None:
        """Read `node` recursively, as the path `name`. `zip_depth` counts the zips around it."""
        self._node_count += 1
        if self._node_count > MAX_FILES:
            raise _SubmissionRejectedError(f"it holds more than {MAX_FILES} files")
        if node.rejection_reason:
            raise _SubmissionRejectedError(f"{node.path} {node.rejection_reason}")
        try:
            if node.is_directory:
                self._add_directory(name, node, zip_depth)
            else:
                self._add_file(normalize_extension(name or node.name), node, zip_depth)
        except UnreadableFileError as error:
            self.dispositions.append(FileDisposition(node.path, f"not read: {error}"))
            self.read_errors.append(f"{name or node.name} {error}.")

    def _add_directory(self, name: str, directory: Node, zip_depth: int) -> None:
        self._directory_names.add(name)
        for child in directory.list_children():
            if is_ignored_file(child):
                self.dispositions.append(FileDisposition(child.path, IGNORED_FILE_OUTCOME))
            else:
                self.add_node(posixpath.join(name, child.name), child, zip_depth)

    def _add_file(self, name: str, node: Node, zip_depth: int) -> None:
        self._byte_count += node.size
        if self._byte_count > MAX_MEGABYTES << 20:
            raise _SubmissionRejectedError(f"it unpacks to more than {MAX_MEGABYTES} MB")
        if name.endswith(".zip"):
            if zip_depth == MAX_ZIP_DEPTH:
                raise _SubmissionRejectedError(f"it nests zips more than {MAX_ZIP_DEPTH} deep")
            root = open_zip(io.BytesIO(node.read_bytes()), name, node.path)
            self._add_directory(name, root, zip_depth + 1)
            return
        if name in self.files or name in self._directory_names or name in (".", ".."):
            name = f"copy {self._node_count}/{posixpath.basename(name).strip('.') or 'file'}"
        self.files[name] = node.read_bytes()
        self.source_paths[name] = node.path


def unpack_attempt(attempt: SubmissionAttempt, expected: ExpectedSubmission) -> UnpackedSubmission:
    """Read the files of `attempt`, and select the main file that matches `expected`.

    The submission consists of the files under the main file's directory. An attempt that cannot be
    graded gives a `problem`, never an exception.
    """
    collector = _FileCollector()
    try:
        for name, node in attempt.parts:
            collector.add_node(name, node)
    except _SubmissionRejectedError as error:
        dispositions = [
            FileDisposition(node.path or node.name, f"refused: {error}")
            for _, node in attempt.parts
        ]
        return UnpackedSubmission(None, f"The submission was refused: {error}.", dispositions)

    files, source_paths = collector.files, collector.source_paths
    dispositions, flags = list(collector.dispositions), list(collector.read_errors)

    partner_files = [name for name in files if posixpath.basename(name).lower() == PARTNERS_FILE]
    partners = _parse_partner_ids([files.pop(name) for name in partner_files])
    dispositions += [
        FileDisposition(source_paths[name], "read for the partners' ids") for name in partner_files
    ]
    if len(partners) > MAX_PARTNERS:
        flags.append(f"{PARTNERS_FILE} names more than {MAX_PARTNERS} people, and was ignored.")
        partners = []

    selection = select_main_file(files, expected)
    if not selection.main:
        problem = " ".join([*collector.read_errors, selection.message])
        outcome = f"not graded: {selection.message}"
        dispositions += [FileDisposition(source_paths[name], outcome) for name in files]
        return UnpackedSubmission(None, problem, dispositions, partners=partners)

    directory_prefix = selection.main[: selection.main.rfind("/") + 1]
    submission_files = {}
    for name, content in files.items():
        if name.startswith(directory_prefix):
            submission_files[name.removeprefix(directory_prefix)] = content
            outcome = "graded" if name == selection.main else "kept beside the graded file"
        else:
            outcome = "not graded: outside the graded file's folder"
        dispositions.append(FileDisposition(source_paths[name], outcome))
    if selection.message:
        flags.append(selection.message)
    submission = Submission(selection.main.removeprefix(directory_prefix), submission_files)
    return UnpackedSubmission(submission, "", dispositions, flags, partners)


def _parse_partner_ids(contents: list[bytes]) -> list[str]:
    """Return the distinct ids in the partners files' `contents`, skipping `#` comment lines."""
    lines = [
        line.strip()[:_MAX_ID_LENGTH]
        for content in contents
        for line in content.decode("utf-8-sig", "replace").splitlines()
    ]
    return list(dict.fromkeys(line for line in lines if line and not line.startswith("#")))
