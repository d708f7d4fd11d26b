"""Types and parsers that the platforms' readers share."""

import re
from datetime import datetime

from fairmark.errors import InputError
from fairmark.intake.attempts import SubmissionAttempt
from fairmark.intake.nodes import Node

ParsedNodes = tuple[list[SubmissionAttempt], list[Node]]  # attempts, and the unmatched nodes
NameMatches = list[tuple[re.Match[str], Node]]


def match_names(pattern: re.Pattern[str], nodes: list[Node]) -> tuple[NameMatches, list[Node]]:
    """Partition `nodes` into those whose whole name matches `pattern`, and the others."""
    candidates = [(pattern.fullmatch(node.name), node) for node in nodes]
    matches = [(match, node) for match, node in candidates if match]
    return matches, [node for match, node in candidates if not match]


def parse_timestamp(text: str, source: Node) -> datetime:
    """Parse the English date and time in `text`, or raise InputError that names `source`."""
    from dateutil import parser

    try:
        timestamp: datetime = parser.parse(text)
    except (ValueError, OverflowError) as error:
        remedy = "Download it again with the platform's language set to English."
        raise InputError(f"Cannot read the time {text!r} in {source.path}. {remedy}") from error
    return timestamp
