"""Reads a Blackboard download: `<title>_<user name>_attempt_<time>_<file>`, and receipts."""

import re
from collections import defaultdict
from itertools import takewhile

from fairmark.intake.attempts import FileDisposition, Person, SubmissionAttempt
from fairmark.intake.nodes import Node, UnreadableFileError
from fairmark.intake.platforms.parsing import NameMatches, ParsedNodes, match_names, parse_timestamp

# `prefix` is the title and the user name. A name without `file` is the attempt's receipt.
_NAME_PATTERN = re.compile(
    r"(?P<prefix>.+?)_attempt_(?P<time>\d{4}(?:\D?\d\d){5})(?:_(?P<file>.+)|\.txt)"
)
_RECEIPT_PATTERN = re.compile(r"^\w+: *(?P<name>.*) \((?P<id>[^()]+)\)\s*$", re.MULTILINE)
_MAX_RECEIPT_BYTES = 100_000


def read_blackboard(nodes: list[Node]) -> ParsedNodes:
    """Return one attempt for each student and time in `nodes`, and the unmatched nodes."""
    matches, unmatched_nodes = match_names(_NAME_PATTERN, nodes)
    title = _infer_title([match["prefix"] for match, _ in matches])
    people_by_prefix = {
        match["prefix"]: _read_receipt(node, match["prefix"])
        for match, node in matches
        if not match["file"]
    }
    people: dict[tuple[str, str], Person] = {}  # both by (student id, time)
    uploads: dict[tuple[str, str], NameMatches] = defaultdict(list)
    for match, node in matches:
        prefix = match["prefix"]
        person = people_by_prefix.get(prefix) or Person(prefix.removeprefix(f"{title}_"))
        people.setdefault((person.id, match["time"]), person)
        uploads[person.id, match["time"]].append((match, node))
    return [_create_attempt(people[key], uploads[key]) for key in uploads], unmatched_nodes


def _infer_title(prefixes: list[str]) -> str:
    """Return the leading words that all `prefixes` share.

    The title and the user name can both contain underscores, so one prefix cannot be split alone.
    """
    columns = zip(*(prefix.split("_")[:-1] for prefix in prefixes), strict=False)
    return "_".join(words[0] for words in takewhile(lambda words: len(set(words)) == 1, columns))


def _read_receipt(receipt: Node, prefix: str) -> Person | None:
    """Return the student that `receipt` names, if it is readable and `prefix` ends in their id."""
    if receipt.rejection_reason or receipt.is_directory or receipt.size > _MAX_RECEIPT_BYTES:
        return None
    try:
        match = _RECEIPT_PATTERN.match(receipt.read_bytes().decode("utf-8-sig", "replace"))
    except UnreadableFileError:
        return None
    if match and prefix.endswith(f"_{match['id']}"):
        return Person(match["id"], match["name"])
    return None


def _create_attempt(person: Person, uploads: NameMatches) -> SubmissionAttempt:
    """Return the attempt of `person` that consists of `uploads`, which all have the same time."""
    first_match, first_node = uploads[0]
    return SubmissionAttempt(
        person,
        [(match["file"], node) for match, node in uploads if match["file"]],
        parse_timestamp(re.sub(r"\D", "", first_match["time"]), first_node),
        excluded_files=tuple(
            FileDisposition(node.path, "not graded: Blackboard's receipt")
            for match, node in uploads
            if not match["file"]
        ),
    )
