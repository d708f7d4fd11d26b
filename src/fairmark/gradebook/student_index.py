"""Finds a student by an id that a person typed or a spreadsheet saved."""

import re
import unicodedata
from collections import defaultdict
from collections.abc import Iterable, Mapping

from fairmark.errors import InputError


class StudentIndex:
    def __init__(self, aliases: Mapping[str, Iterable[str]]) -> None:
        """`aliases` maps every student's id to their other ids and their e-mail address."""
        self._ids = set(aliases)
        self._by_id: dict[str, list[str]] = defaultdict(list)
        self._by_alias: dict[str, list[str]] = defaultdict(list)
        for student, other_ids in aliases.items():
            self._by_id[normalize_student_id(student)].append(student)
            for alias in set(map(normalize_student_id, other_ids)) - {""}:
                self._by_alias[alias].append(student)

    def find_matches(self, identifier: str) -> list[str]:
        """Return the students that `identifier` fits: by exact id, normalized id, or else alias."""
        if identifier in self._ids:
            return [identifier]
        normalized = normalize_student_id(identifier)
        return sorted(self._by_id.get(normalized) or self._by_alias.get(normalized) or ())

    def find_student(self, *identifiers: str) -> str | None:
        """Return the student for the first of `identifiers` that has a match. Refuse several."""
        for identifier in filter(None, identifiers):
            matches = self.find_matches(identifier)
            if len(matches) > 1:
                candidates = " or ".join(matches)
                raise InputError(f"{identifier!r} could be {candidates}. Give the exact id.")
            if matches:
                return matches[0]
        return None


def normalize_student_id(identifier: str) -> str:
    """Remove what spreadsheets and people change in `identifier`: case, leading zeros, `.0`."""
    text = unicodedata.normalize("NFKC", identifier).strip().casefold()
    number = re.fullmatch(r"0*(\d+)(?:[.,]0+)?", text)
    return number[1] if number else text
