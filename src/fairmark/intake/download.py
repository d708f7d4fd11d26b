"""Detects the layout of the path given to `fairmark grade`, and groups its files by student."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from contextlib import ExitStack, contextmanager
from pathlib import Path, PurePosixPath

from msgspec import Struct

from fairmark.errors import InputError
from fairmark.intake.attempts import (
    CODE_EXTENSIONS,
    FileDisposition,
    Person,
    SubmissionAttempt,
    can_contain_code,
    normalize_extension,
    select_latest_attempt,
)
from fairmark.intake.nodes import DiskNode, Node, UnreadableFileError, is_ignored_file, open_zip
from fairmark.intake.platforms import detect_platform
from fairmark.intake.platforms.gradescope import METADATA_FILE
from fairmark.intake.unpack import IGNORED_FILE_OUTCOME
from fairmark.model.submission import PARTNERS_FILE

_METADATA_STEMS = {"readme", "license", "roster", "index"}
# A zip with more scripts and directories than this is a class, even if it contains the stub.
_MAX_CODE_NODES_PER_SUBMISSION = 10
_SINGLE_SUBMISSION_FILES = {PARTNERS_FILE, "__zip_filename__", ".OTTER_LOG"}


class Download(Struct):
    """The files of a download, grouped by student."""

    platform: str  # a key of PLATFORM_READERS, or "" for a plain directory or zip
    attempts: list[SubmissionAttempt]  # one for each student, sorted by id
    unmatched_files: list[FileDisposition]  # files that belong to no student


@contextmanager
def open_download(
    path: Path, slug: str, *, excluded_paths: Sequence[Path] = ()
) -> Iterator[Download]:
    """Open the file, directory or zip at `path` as submissions to the assignment `slug`.

    `excluded_paths` are the instructor's files and directories, which may be under `path`.
    The attempts' nodes can be read until the context exits. Raises InputError if `path` is
    unreadable or contains no submission.
    """
    path = path.resolve()
    with ExitStack() as stack:
        try:
            root: Node = DiskNode(path)
            if not root.is_directory and path.suffix.lower() == ".zip":
                root = open_zip(stack.enter_context(path.open("rb")), root.name)
            if root.is_directory:
                download = _read_directory(root, slug, _make_relative_paths(excluded_paths, path))
            else:
                download = Download("", _group_by_name([DiskNode(path, root.name)]), [])
        except UnreadableFileError as error:
            raise InputError(f"{path} {error}.") from error
        except OSError as error:
            raise InputError(f"Cannot read {path}: {error.strerror}.") from error
        if not download.attempts:
            raise InputError(f"{path} holds no submissions: expected a file or folder a student.")
        yield download


def _make_relative_paths(paths: Sequence[Path], directory: Path) -> set[str]:
    """Return those of `paths` that are under `directory`, as POSIX paths relative to it."""
    return {
        path.relative_to(directory).as_posix()
        for path in map(Path.resolve, paths)
        if directory in path.parents
    }


def _read_directory(root: Node, slug: str, excluded_paths: set[str]) -> Download:
    """Read `root` as one student's submission or as a class, below any wrapper directories."""
    is_zip = not isinstance(root, DiskNode)
    if _is_single_submission(root, slug, is_zip):
        return _create_single_download(PurePosixPath(root.name).stem if is_zip else root.name, root)

    nodes, ignored_files = _partition_children(root, excluded_paths)
    while len(nodes) == 1 and _is_wrapper_directory(nodes[0], slug, is_zip):
        if _is_single_submission(nodes[0], slug, is_zip):  # a zip of the released directory
            return _create_single_download(PurePosixPath(root.name).stem, root)
        nodes, nested_ignored_files = _partition_children(nodes[0], excluded_paths)
        ignored_files += nested_ignored_files
    return _read_class(nodes, ignored_files)


def _create_single_download(student_id: str, root: Node) -> Download:
    return Download("", [SubmissionAttempt(Person(student_id), [("", root)])], [])


def _read_class(nodes: list[Node], ignored_files: list[FileDisposition]) -> Download:
    """Assign each of the top-level `nodes` to a student, or list it after `ignored_files`."""
    platform, attempts, unmatched_nodes = detect_platform(nodes)
    student_nodes, unmatched_files = [], list(ignored_files)
    for node in unmatched_nodes:
        if node.name == "..":
            unmatched_files.append(FileDisposition(node.path, f"refused: {node.rejection_reason}"))
        elif can_contain_code(node.name, node) or not (platform or _is_metadata_file(node)):
            student_nodes.append(node)
        else:
            unmatched_files.append(FileDisposition(node.path, "not graded: names no student"))
    attempts_by_id: dict[str, list[SubmissionAttempt]] = defaultdict(list)
    for attempt in attempts + _group_by_name(student_nodes):
        attempts_by_id[attempt.person.id].append(attempt)
    latest_attempts = [
        select_latest_attempt(attempts_by_id[student_id]) for student_id in sorted(attempts_by_id)
    ]
    return Download(platform, latest_attempts, unmatched_files)


def _partition_children(
    directory: Node, excluded_paths: set[str]
) -> tuple[list[Node], list[FileDisposition]]:
    """Return the children of `directory` outside `excluded_paths`, and its ignored files."""
    nodes, ignored_files = [], []
    for node in directory.list_children():
        if is_ignored_file(node):
            ignored_files.append(FileDisposition(node.path, IGNORED_FILE_OUTCOME))
        elif node.path not in excluded_paths:
            nodes.append(node)
    return nodes, ignored_files


def _is_metadata_file(node: Node) -> bool:
    return PurePosixPath(node.name).stem.lower() in _METADATA_STEMS or node.name == METADATA_FILE


def _is_single_submission(directory: Node, slug: str, is_zip: bool) -> bool:
    """Return whether `directory` is one student's zip or working directory, and not a class."""
    nodes = directory.list_children()
    names = {normalize_extension(node.name) for node in nodes}
    has_main_file = any(slug + extension in names for extension in CODE_EXTENSIONS)
    if not is_zip:
        return has_main_file and bool(names & {"data", "checks"})
    if names & _SINGLE_SUBMISSION_FILES:
        return True
    code_node_count = sum(can_contain_code(node.name, node) for node in nodes)
    return has_main_file and code_node_count <= _MAX_CODE_NODES_PER_SUBMISSION


def _is_wrapper_directory(node: Node, slug: str, is_zip: bool) -> bool:
    """Return whether `node`, an only child, wraps the class rather than being its only student."""
    if not node.is_directory or node.rejection_reason:
        return False
    if node.name != slug and detect_platform([node]).platform:
        return False
    if is_zip:
        return node.name == slug or not _is_single_submission(node, slug, is_zip)
    return bool(detect_platform(node.list_children()).platform)


def _group_by_name(nodes: list[Node]) -> list[SubmissionAttempt]:
    """Group `nodes` into attempts whose student id is the directory's name or the file's stem."""
    attempts: dict[str, SubmissionAttempt] = {}
    for node in nodes:
        if node.is_directory:
            student_id, name = node.name, ""
        else:
            student_id, name = PurePosixPath(normalize_extension(node.name)).stem, node.name
        attempt = attempts.setdefault(student_id, SubmissionAttempt(Person(student_id), []))
        attempt.parts.append((name, node))
    return list(attempts.values())
