"""Reads the class list: names, tracks, partners and extensions."""

import re
from collections import defaultdict
from datetime import date, datetime, time, timedelta
from difflib import SequenceMatcher
from pathlib import Path

from msgspec import Struct

from fairmark.gradebook.student_index import StudentIndex, normalize_student_id
from fairmark.gradebook.tables import (
    MISSPELLING_SIMILARITY,
    Row,
    Table,
    has_heading,
    normalize_heading,
    parse_number,
    read_table,
)

_ID_HEADINGS = ("id", "student id", "user id", "identifier", "sid", "username", "student", "email")
_ALIAS_HEADINGS = ("sis user id", "sis login id", "id number", "login", "e-mail address")
_MAX_EXTENSION_DAYS = 366  # a larger number is a date that a spreadsheet has converted
_TRUE_VALUES = {"yes", "y", "true", "x", "1"}
_FALSE_VALUES = {"no", "n", "false", "0", "", "none", "na", "nan"}

Extension = timedelta | datetime | date


class RosterEntry(Struct):
    id: str
    name: str
    aliases: list[str]
    tracks: list[str]
    extension: Extension | None
    partners: list[str] = []


class Roster:
    def __init__(self, entries: dict[str, RosterEntry], warnings: list[str]) -> None:
        self.entries = entries  # by id
        self.warnings = warnings
        self._index = StudentIndex({id_: entry.aliases for id_, entry in entries.items()})

    def find_entry(self, *identifiers: str) -> RosterEntry | None:
        """Return the entry for the first of `identifiers` that is a student's id or alias."""
        student = self._index.find_student(*identifiers)
        return None if student is None else self.entries[student]


def read_roster(path: Path, slug: str, tracks: set[str]) -> Roster:
    """Read the roster at `path` for the assignment `slug`, whose questions name `tracks`."""
    table = read_table(path, _is_header, "an `id` column")
    if not table.rows:
        raise table.create_error(table.header, "there are no students under these headings.")
    optional_headings = ("extension", "partner", "group", "track", *map(normalize_heading, tracks))
    table.check_heading_spelling(*optional_headings)
    id_column = table.find_column(*_ID_HEADINGS)
    alias_columns = {table.find_column(name) for name in (*_ALIAS_HEADINGS, *_ID_HEADINGS)}
    name_column = table.find_column("name", "full name", "student name", "student")
    alias_columns -= {id_column, name_column, None}
    name_columns = [
        table.find_column("first name", "given name"),
        table.find_column("last name", "surname"),
    ]
    if name_column not in (None, id_column):
        name_columns = [name_column]
    extension_column = _find_rule_column(table, slug, "extension", "extension days", "due")
    boolean_columns = {track: table.find_column(track) for track in sorted(tracks)}
    track_column = table.find_column("track")

    entries: dict[str, RosterEntry] = {}
    rows: dict[str, Row] = {}
    for row in table.rows:
        student = table.read_identifier(row, id_column).removeprefix("Participant ")
        if not student:
            if _is_canvas_metadata(row):
                continue
            raise table.create_error(row, "this row has no id.")
        if student in entries:
            raise table.create_error(row, f"{student} is already on line {rows[student].line}.")
        rows[student] = row
        entries[student] = RosterEntry(
            student,
            " ".join(filter(None, (row[column] for column in name_columns))),
            sorted({row[column] for column in alias_columns} - {""}),
            _read_tracks(table, row, track_column, boolean_columns),
            _read_extension(table, row, extension_column),
        )

    used_tracks = {track for entry in entries.values() for track in entry.tracks}
    warnings = [
        f"The roster puts nobody on the track {track!r}, so its questions count for nobody."
        for track in sorted(tracks - used_tracks)
    ]
    unused = [c for c in table.header.cells if normalize_heading(c).startswith("extension")]
    if unused and extension_column is None:
        warnings.append(
            f"Nobody has an extension: the roster has {', '.join(map(repr, unused))}, "
            f"but no column 'extension' or 'extension {slug}'."
        )
    roster = Roster(entries, warnings)
    _link_partners(roster, table, rows, slug)
    return roster


def _is_canvas_metadata(row: Row) -> bool:
    """Return whether `row` is one in which Canvas gives the maxima or the posting policy."""
    cells = set(map(normalize_heading, row.cells)) - {""}
    return "pointspossible" in cells or cells <= {"manualposting", "muted"}


def _is_header(row: Row, next_row: Row | None) -> bool:
    return has_heading(row, *_ID_HEADINGS) and not re.search(r"[;\t]", row[0])


def _find_rule_column(table: Table, slug: str, *names: str) -> int | None:
    """Find one of `names`. One roster serves a course, so `<name> <slug>` takes precedence."""
    headings = [heading for name in names for heading in (name, f"{name}s")]
    return table.find_column(*(f"{heading} {slug}" for heading in headings), *headings)


def _read_tracks(
    table: Table, row: Row, track_column: int | None, boolean_columns: dict[str, int | None]
) -> list[str]:
    """Read the tracks that `track_column` names, or that are true in their `boolean_columns`."""
    names = set(map(normalize_heading, re.split(r"[,;/]", row[track_column]))) - _FALSE_VALUES
    unknown_names = sorted(names - set(map(normalize_heading, boolean_columns)))
    tracks = []
    for track, column in boolean_columns.items():
        value, heading = normalize_heading(row[column]), normalize_heading(track)
        if value not in _TRUE_VALUES | _FALSE_VALUES:
            raise table.create_error(row, f"{track} is {row[column]!r}. Write yes or no.")
        if value in _TRUE_VALUES or heading in names:
            tracks.append(track)
        elif similar := [name for name in unknown_names if _is_misspelling(name, heading)]:
            raise table.create_error(row, f"the track is {similar[0]!r}. Did you mean {track!r}?")
    return tracks


def _is_misspelling(name: str, track: str) -> bool:
    if track.startswith(name) or name.startswith(track):
        return True
    return SequenceMatcher(a=name, b=track).ratio() >= MISSPELLING_SIMILARITY


def _read_extension(table: Table, row: Row, column: int | None) -> Extension | None:
    text = row[column]
    if normalize_heading(text) in _FALSE_VALUES:
        return None
    days = parse_number(re.sub(r"\s*d(ays?)?$", "", text, flags=re.IGNORECASE))
    if days is None and (due := _parse_unambiguous_date(text)):
        if isinstance(due, datetime) and due.time() == time.min:
            # Spreadsheets add 0:00 to a plain date, and people mean the end of that day.
            problem = f"the extension {text!r} ends as that day begins."
            remedy = "Give the date alone, or a time such as 23:59."
            raise table.create_error(row, f"{problem} {remedy}")
        return due
    if days is None or not 0 <= days <= _MAX_EXTENSION_DAYS:
        remedy = "Give a number of days, or a date as 2027-03-15 or 2027-03-15 17:00."
        raise table.create_error(row, f"the extension {text!r} is not clear. {remedy}")
    return timedelta(days=days)


def _parse_unambiguous_date(text: str) -> datetime | date | None:
    """Parse `text` if it gives a complete date that reads the same in every locale."""
    from dateutil import parser

    is_year_first = bool(re.match(r"\d{4}", text))
    try:
        first: datetime = parser.parse(text, default=datetime(2001, 1, 1))
        second = parser.parse(text, default=datetime(2002, 3, 3, 3), dayfirst=not is_year_first)
    except (ValueError, OverflowError):
        return None
    if first.date() != second.date():
        return None
    return first if first == second else first.date()  # the hours differ if `text` gives none


def _link_partners(roster: Roster, table: Table, rows: dict[str, Row], slug: str) -> None:
    """Fill in each entry's partners: those in their `group`, or linked to them by `partner`."""
    group_column = _find_rule_column(table, slug, "group", "team")
    partner_column = _find_rule_column(table, slug, "partner", "partner id")
    groups: dict[str, set[str]] = defaultdict(set)
    pairs = []
    for student, row in rows.items():
        if normalize_heading(row[group_column]) not in _FALSE_VALUES:
            groups[normalize_student_id(row[group_column])].add(student)
        cell = table.read_identifier(row, partner_column)
        only_partner = roster.find_entry(cell)  # an id may contain a separator
        for identifier in [only_partner.id] if only_partner else re.findall(r"[^\s,;]+", cell):
            if partner := roster.find_entry(identifier):
                pairs.append({student, partner.id})
            elif normalize_heading(identifier) not in _FALSE_VALUES:
                raise table.create_error(row, f"the partner {identifier!r} is not on the roster.")

    teams: dict[str, set[str]] = {}
    for team in [*groups.values(), *pairs]:
        merged_team = team.union(*(teams.get(student, ()) for student in team))
        teams.update(dict.fromkeys(merged_team, merged_team))
    for student, team in teams.items():
        roster.entries[student].partners = sorted(team - {student})
