"""Searches the files of a release for anything that students must not get."""

import ast
import json
import re
from collections import Counter
from collections.abc import Iterator, Mapping

from fairmark.authoring.stubs import create_script_stub
from fairmark.formats.native.answers import ReferenceSource, get_text_variable
from fairmark.formats.native.course import AssignmentPaths

# Shorter text, such as `return result`, is too common to be a secret.
_MIN_STATEMENT_LENGTH = 16
_MIN_SENTENCE_LENGTH = 30


def find_leaks(
    paths: AssignmentPaths, files: Mapping[str, bytes], hidden_checks: Mapping[str, str]
) -> Iterator[str]:
    """Describe each secret in `files`. `hidden_checks` maps function names to their locations."""
    secrets = dict(_list_solution_secrets(paths))
    secrets |= {f"def{name}(": f"the hidden check at {at}" for name, at in hidden_checks.items()}
    private_names = _index_private_files(paths)
    for name, content in files.items():
        if content in private_names:
            yield f"{name} is a copy of the private file {private_names[content]}"
        text = _normalize_text(_extract_text(name, content))
        yield from (f"{name} holds {what}" for secret, what in secrets.items() if secret in text)


def _list_solution_secrets(paths: AssignmentPaths) -> Iterator[tuple[str, str]]:
    """Yield each distinctive statement of a solution and sentence of a model answer, described."""
    source = ReferenceSource(paths.reference_file)
    for name in map(get_text_variable, paths.settings.questions):
        for sentence in map(_normalize_text, re.split(r"(?<=[.?!])\s", source.find_text(name))):
            if len(sentence) >= _MIN_SENTENCE_LENGTH:
                yield sentence, f"part of the model answer {name}"
    statements = [
        (_normalize_text(ast.get_source_segment(source.text, node) or ""), node.lineno)
        for node in ast.walk(source.tree)
        if isinstance(node, ast.Return | ast.Assign | ast.AugAssign)
        and node.lineno in source.solution_lines
    ]
    # A statement that several solutions share, or that the stub has, is only boilerplate.
    counts = Counter(text for text, _ in statements)
    stub = create_script_stub(paths)
    stub_nodes = (node for node in ast.walk(ast.parse(stub)) if isinstance(node, ast.stmt))
    given = {_normalize_text(ast.get_source_segment(stub, node) or "") for node in stub_nodes}
    for text, line in statements:
        if len(text) >= _MIN_STATEMENT_LENGTH and counts[text] == 1 and text not in given:
            yield text, f"the solution at {paths.reference_file.name}, line {line}"


def _index_private_files(paths: AssignmentPaths) -> dict[bytes, str]:
    """Map the content of each solution and grader file to its path in the course."""
    directories = (paths.reference_file.parent, paths.graders_directory)
    files = (file for directory in directories for file in directory.rglob("*") if file.is_file())
    return {
        content: file.relative_to(paths.root).as_posix()
        for file in files
        if (content := file.read_bytes()).strip()
    }


def _extract_text(name: str, content: bytes) -> str:
    """Decode `content`. For a notebook, join its JSON strings, outputs and metadata too."""
    text = content.decode(errors="replace")
    if name.endswith(".ipynb"):
        strings = re.findall(r'"(?:[^"\\\n]|\\.)*"', text)
        return "".join(json.loads(string, strict=False) for string in strings)
    return text


def _normalize_text(text: str) -> str:
    """Remove spacing and quote style from `text`, so that neither hides a secret."""
    return "".join(text.replace("'", '"').split())
