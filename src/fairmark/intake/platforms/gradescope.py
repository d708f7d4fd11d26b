"""Reads a Gradescope export: a directory for each submission, and a YAML file that lists them."""

from fairmark.errors import InputError
from fairmark.intake.attempts import Person, SubmissionAttempt
from fairmark.intake.nodes import Node, UnreadableFileError
from fairmark.intake.platforms.parsing import ParsedNodes, parse_timestamp

METADATA_FILE = "submission_metadata.yml"


def read_gradescope(nodes: list[Node]) -> ParsedNodes:
    """Return the attempts that the metadata file in `nodes` lists, and the unmatched nodes.

    Raises InputError if the metadata file is invalid.
    """
    metadata_node = next((node for node in nodes if node.name == METADATA_FILE), None)
    if metadata_node is None or metadata_node.rejection_reason:
        return [], nodes
    import yaml

    unmatched_nodes = {node.name: node for node in nodes}
    attempts = []
    try:
        # The base loader keeps every value as a string, so an id keeps its leading zeros.
        loader = yaml.CBaseLoader if yaml.__with_libyaml__ else yaml.BaseLoader
        for name, fields in yaml.load(metadata_node.read_bytes(), loader).items():
            person, *partners = (
                _parse_submitter(submitter, name) for submitter in fields.get(":submitters") or [{}]
            )
            created_at = fields.get(":created_at")
            time = parse_timestamp(created_at, metadata_node) if created_at else None
            parts = [("", unmatched_nodes.pop(name))] if name in unmatched_nodes else []
            attempts.append(SubmissionAttempt(person, parts, time, partners=tuple(partners)))
    except (yaml.YAMLError, UnreadableFileError, AttributeError, TypeError) as error:
        raise InputError(f"{metadata_node.path} is not a Gradescope index: {error}") from error
    return attempts, list(unmatched_nodes.values())


def _parse_submitter(fields: dict[str, str], directory_name: str) -> Person:
    """Return the person in `fields`, whose id defaults to their email, then `directory_name`."""
    email = fields.get(":email", "").strip()
    student_id = fields.get(":sid", "").strip() or email or directory_name
    return Person(student_id, fields.get(":name", ""), email)
