"""Checks that the handout's headings and the reference's cells agree with the questions."""

import re
from collections.abc import Collection, Iterator, Mapping
from dataclasses import dataclass
from difflib import get_close_matches
from itertools import pairwise

from fairmark.formats.native.answers import ReferenceSource
from fairmark.formats.native.course import AssignmentPaths


@dataclass(frozen=True)
class Heading:
    text: str
    level: int
    line: int  # counted from 1
    question_id: str  # the id with which it starts, or ""


def list_headings(handout: str, question_ids: Collection[str]) -> list[Heading]:
    from markdown_it import MarkdownIt

    ids_by_lower_case = {question_id.lower(): question_id for question_id in question_ids}
    headings = []
    for token, title in pairwise(MarkdownIt().parse(handout)):
        if token.type == "heading_open" and token.map:
            first_word = re.match(r"[\W_]*(\w*)", title.content.lower())
            question_id = ids_by_lower_case.get(first_word[1], "") if first_word else ""
            headings.append(
                Heading(title.content, int(token.tag[1:]), token.map[0] + 1, question_id)
            )
    return headings


def find_layout_problems(paths: AssignmentPaths) -> list[str]:
    """List what would put a question's code in the wrong part of the notebook."""
    return [*_find_missing_headings(paths), *_find_missing_cells(paths)]


def find_point_mismatches(
    paths: AssignmentPaths, automatic_points: Mapping[str, float]
) -> Iterator[str]:
    """Describe each heading whose "(4 points" is neither `automatic_points` nor the total."""
    questions = paths.settings.questions
    for heading in list_headings(paths.read_handout(), questions):
        stated = re.search(r"\((\d+(?:\.\d+)?) points?\b", heading.text)
        if not (heading.question_id and stated):
            continue
        automatic = automatic_points[heading.question_id]
        written = questions[heading.question_id].written
        total = round(automatic + (written.points if written else 0), 6)
        if float(stated[1]) not in (round(automatic, 6), total):
            yield (
                f"{paths.handout_directory / 'README.md'}, line {heading.line}: the heading gives "
                f"{heading.question_id} {stated[1]} points, but it is graded out of {total:g}."
            )


def _find_missing_headings(paths: AssignmentPaths) -> Iterator[str]:
    questions = paths.settings.questions
    headings = list_headings(paths.read_handout(), questions)
    other_lines = {heading.text: heading.line for heading in headings if not heading.question_id}
    for name in _list_omitted(questions, {heading.question_id for heading in headings}):
        line = _format_nearest_line(questions[name].title, other_lines)
        yield f"{paths.handout_directory / 'README.md'}{line}: no heading starts with {name}."


def _find_missing_cells(paths: AssignmentPaths) -> Iterator[str]:
    path, questions = paths.reference_file, paths.settings.questions
    lines = {title: line for line, title in ReferenceSource(path).cell_titles.items() if title}
    other_lines = {title: line for title, line in lines.items() if title not in questions}
    for name in _list_omitted(questions, lines):
        yield f"{path}{_format_nearest_line(name, other_lines)}: no cell opens with '# %% {name}'."


def _list_omitted(question_ids: Collection[str], present: Collection[str]) -> list[str]:
    """List the ids not in `present`. A file that names no question at all is valid."""
    absent = [name for name in question_ids if name not in present]
    return absent if len(absent) < len(question_ids) else []


def _format_nearest_line(expected: str, lines: Mapping[str, int]) -> str:
    nearest = get_close_matches(expected, lines, 1, 0.5)
    return f", line {lines[nearest[0]]}" if nearest else ""
