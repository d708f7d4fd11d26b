"""The learning platforms whose downloads are recognized, each with a reader in its own module.

A reader takes the top-level nodes of a download. It returns every attempt that it recognizes, and
the nodes that it did not match. It returns no attempt if the download is not from its platform.
"""

from collections.abc import Callable
from typing import NamedTuple

from fairmark.intake.attempts import SubmissionAttempt
from fairmark.intake.nodes import Node
from fairmark.intake.platforms.blackboard import read_blackboard
from fairmark.intake.platforms.brightspace import read_brightspace
from fairmark.intake.platforms.canvas import read_canvas
from fairmark.intake.platforms.gradescope import read_gradescope
from fairmark.intake.platforms.moodle import read_moodle
from fairmark.intake.platforms.parsing import ParsedNodes

# Readers are tried in this order. Canvas is last because its pattern is the least specific.
PLATFORM_READERS: dict[str, Callable[[list[Node]], ParsedNodes]] = {
    "Gradescope": read_gradescope,
    "Moodle": read_moodle,
    "Blackboard": read_blackboard,
    "Brightspace": read_brightspace,
    "Canvas": read_canvas,
}


class PlatformMatch(NamedTuple):
    """The platform of a download, and what its reader returned."""

    platform: str  # "" if no reader recognized an attempt
    attempts: list[SubmissionAttempt]
    unmatched_nodes: list[Node]


def detect_platform(nodes: list[Node]) -> PlatformMatch:
    """Return the result of the first reader that recognizes an attempt in the top-level `nodes`."""
    for platform, read_nodes in PLATFORM_READERS.items():
        attempts, unmatched_nodes = read_nodes(nodes)
        if attempts:
            return PlatformMatch(platform, attempts, unmatched_nodes)
    return PlatformMatch("", [], nodes)
