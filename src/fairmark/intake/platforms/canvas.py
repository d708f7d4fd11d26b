"""Reads a Canvas download: `<name>_[LATE_]<student id>_<upload id>_<file>`."""

import re
from collections import defaultdict

from fairmark.intake.attempts import (
    CODE_EXTENSIONS,
    FileDisposition,
    Person,
    SubmissionAttempt,
    normalize_extension,
)
from fairmark.intake.nodes import Node
from fairmark.intake.platforms.parsing import NameMatches, ParsedNodes, match_names
from fairmark.model.submission import PARTNERS_FILE

_NAME_PATTERN = re.compile(
    r"(?:LATE_)?(?:(?P<anonymous>anon)|(?P<name>.*?))_(?:LATE_)?"
    r"(?P<id>(?(anonymous)[A-Za-z\d]+|[1-9]\d*))_"
    r"(?:(?P<upload>[1-9]\d*)_(?P<file>.+)|(?:text|link)\.html)"
)
_DUPLICATE_SUFFIX = re.compile(r"-\d+(?=\.\w+$)")


def read_canvas(nodes: list[Node]) -> ParsedNodes:
    """Return one attempt for each student in `nodes`, and the unmatched nodes."""
    matches, unmatched_nodes = match_names(_NAME_PATTERN, nodes)
    # The pattern also matches a name such as `smith_2027_1_hw.py`. So at least half of the nodes
    # must match, and each id must have one name.
    identities = {(match["id"], match["name"]) for match, _ in matches}
    if len(matches) < len(unmatched_nodes) or len(identities) > len(dict(identities)):
        return [], nodes
    uploads_by_id: dict[str, NameMatches] = defaultdict(list)
    for match, node in sorted(matches, key=lambda pair: int(pair[0]["upload"] or 0)):
        uploads_by_id[match["id"]].append((match, node))
    return [_merge_uploads(uploads) for uploads in uploads_by_id.values()], unmatched_nodes


def _merge_uploads(uploads: NameMatches) -> SubmissionAttempt:
    """Merge one student's `uploads`, oldest first, into an attempt.

    Canvas renames a second `hw.py` to `hw-1.py`. The later file replaces the earlier as `hw.py`.
    """
    latest_uploads: dict[str, tuple[str, Node]] = {}  # original name -> (Canvas's name, node)
    data_files: dict[str, Node] = {}
    replaced_files, flags = [], []
    for match, node in uploads:
        canvas_name = normalize_extension(match["file"] or node.name)
        name = _DUPLICATE_SUFFIX.sub("", canvas_name)
        if not name.endswith((*CODE_EXTENSIONS, ".zip", PARTNERS_FILE)):
            data_files[canvas_name] = node  # `week-1.csv` may be the name that the code opens
        elif name in latest_uploads:
            earlier_name, earlier_node = latest_uploads[name]
            replaced_files.append(
                FileDisposition(earlier_node.path, "not graded: uploaded again later")
            )
            flags.append(f"Took {canvas_name} for a newer copy of {earlier_name}.")
        latest_uploads[name] = canvas_name, node
    parts = {name: node for name, (_, node) in latest_uploads.items()} | data_files
    last_match = uploads[-1][0]
    return SubmissionAttempt(
        Person(last_match["id"], last_match["name"] or ""),
        list(parts.items()),
        late="LATE_" in last_match.string[: last_match.start("id")],
        excluded_files=tuple(replaced_files),
        flags=tuple(flags),
    )
