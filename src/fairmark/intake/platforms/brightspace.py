"""Reads a Brightspace download: `<id>-<assignment id> - <name> - <time>[ - <file>]`."""

import re
from datetime import datetime

from fairmark.intake.attempts import Person, SubmissionAttempt
from fairmark.intake.nodes import Node
from fairmark.intake.platforms.parsing import ParsedNodes, match_names, parse_timestamp

_NAME_PATTERN = re.compile(
    r"(?P<id>\d+)-\d+ - (?P<name>.*?) ?- (?P<date>\w+\.? \d{1,2}, \d{4}|\d{1,2} \w+,? \d{4}) "
    r"(?P<hour>\d{1,2})[_:]?(?P<minute>\d\d)(?P<am_pm>\s?[AP]M)?(?: - (?P<file>.+))?"
)


def read_brightspace(nodes: list[Node]) -> ParsedNodes:
    """Return one attempt for each student and time in `nodes`, and the unmatched nodes."""
    matches, unmatched_nodes = match_names(_NAME_PATTERN, nodes)
    attempts: dict[tuple[str, datetime], SubmissionAttempt] = {}
    for match, node in matches:
        person = Person(match["id"], match["name"])
        time = parse_timestamp(match.expand(r"\g<date> \g<hour>:\g<minute>\g<am_pm>"), node)
        attempt = attempts.setdefault((person.id, time), SubmissionAttempt(person, [], time))
        attempt.parts.append((match["file"] or "", node))
    return list(attempts.values()), unmatched_nodes
