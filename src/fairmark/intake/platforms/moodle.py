"""Reads a Moodle download: `<name>_<id>_assignsubmission_<plugin>_[<file>]`."""

import re

from fairmark.intake.attempts import Person, SubmissionAttempt
from fairmark.intake.nodes import Node
from fairmark.intake.platforms.parsing import ParsedNodes, match_names

_NAME_PATTERN = re.compile(r"(?P<name>.*)_(?P<id>\d+)_assignsubmission_[a-z]+_?(?P<file>.*)")
_ANONYMOUS_NAME = "Participant"


def read_moodle(nodes: list[Node]) -> ParsedNodes:
    """Return one attempt for each student in `nodes`, and the unmatched nodes."""
    matches, unmatched_nodes = match_names(_NAME_PATTERN, nodes)
    attempts: dict[str, SubmissionAttempt] = {}
    for match, node in matches:
        person = Person(match["id"], "" if match["name"] == _ANONYMOUS_NAME else match["name"])
        attempt = attempts.setdefault(person.id, SubmissionAttempt(person, []))
        attempt.parts.append((match["file"], node))
    return list(attempts.values()), unmatched_nodes
