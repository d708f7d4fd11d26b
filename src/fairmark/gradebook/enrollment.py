"""Decides who is in the class, and which submission counts for each student."""

from collections import defaultdict
from collections.abc import Iterator

from msgspec import Struct

from fairmark.gradebook.late_policy import LatePolicy
from fairmark.gradebook.records import Enrollment, StoredAttempt
from fairmark.gradebook.roster import Extension, Roster, RosterEntry
from fairmark.gradebook.student_index import StudentIndex
from fairmark.intake.attempts import Person


class Submitter(Struct, frozen=True):
    """A student who submitted. The whole class stays in memory, so this holds only a digest."""

    attempt: StoredAttempt
    digest: str
    kept_partners: tuple[str, ...] = ()  # who shared it, if it is from an earlier download


class SubmissionGroup(Struct):
    """One submission to grade, and the students for whom it counts."""

    student: str  # who submitted it
    attempt: StoredAttempt | None  # None if `student` submitted nothing
    digest: str
    enrollments: dict[str, Enrollment]  # of `student`, and of the partners who share it


def enroll_class(
    submitters: dict[str, Submitter], roster: Roster | None, late_policy: LatePolicy, slug: str
) -> list[SubmissionGroup]:
    """Return a group for each of the `submitters`, and an empty one for each other student."""
    resolver = _EnrollmentResolver(submitters, roster, slug)
    sharing_partners = resolver.assign_partners()
    groups = [
        resolver.create_group(student, sharing_partners.get(student, []), late_policy)
        for student in submitters
    ]
    enrolled = {student for group in groups for student in group.enrollments}
    for student in sorted(resolver.list_students() - enrolled):
        groups.append(resolver.create_group(student, [], late_policy))
    return groups


class _EnrollmentResolver:
    """Matches the ids of the downloads, the roster and the lists of partners.

    A student who submitted keeps the id that the download gives them.
    """

    def __init__(self, submitters: dict[str, Submitter], roster: Roster | None, slug: str) -> None:
        self._submitters = submitters
        self._has_roster = roster is not None
        self._student_flags: dict[str, list[str]] = defaultdict(list)
        self._group_flags: dict[str, list[str]] = defaultdict(list)  # by submitter
        self._people = {student: each.attempt.person for student, each in submitters.items()}
        for submitter in submitters.values():
            for partner in submitter.attempt.partners:
                if not self._get_person(partner.id).name:
                    self._people[partner.id] = partner
        self._roster_entries: dict[str, RosterEntry] = {}
        self._students_by_roster_id: dict[str, str] = {}
        if roster:
            self._match_roster(roster, slug)
        self._index = StudentIndex({id_: self._list_aliases(id_) for id_ in self.list_students()})

    def list_students(self) -> set[str]:
        return {*self._people, *self._roster_entries}

    def assign_partners(self) -> dict[str, list[str]]:
        """Return, by submitter, the students with no submission of their own who share theirs."""
        partners: dict[str, list[str]] = defaultdict(list)
        for student, candidates in self._find_candidates().items():
            kept = [id_ for id_ in candidates if student in self._submitters[id_].kept_partners]
            chosen = (kept or candidates)[0]
            digest = self._submitters[chosen].digest
            others = [id_ for id_ in candidates if self._submitters[id_].digest != digest]
            if others and not kept:
                flag = f"A partner of {' and '.join(candidates)}, whose submissions differ."
                self._student_flags[student].append(flag)
                continue
            partners[chosen].append(student)
            for other in others:  # a later download does not take a result away
                self._flag_own_submission(other, student)
        return partners

    def create_group(
        self, submitter_id: str, partners: list[str], late_policy: LatePolicy
    ) -> SubmissionGroup:
        """Enroll `submitter_id`, who may have submitted nothing, and the sharing `partners`."""
        submitter = self._submitters.get(submitter_id)
        attempt = submitter.attempt if submitter else StoredAttempt(Person(submitter_id))
        students = [submitter_id, *partners]
        enrollments = {}
        for student in students:
            entry = self._roster_entries.get(student)
            lateness = late_policy.compute_lateness(attempt, self._list_extensions(student))
            enrollments[student] = Enrollment(
                name=(entry and entry.name) or self._get_person(student).name,
                aliases=tuple(self._list_aliases(student)),
                tracks=(entry.tracks if entry else []) if self._has_roster else None,
                partners=tuple(other for other in students if other != student),
                shared_from="" if student == submitter_id else submitter_id,
                days_late=lateness.days,
                penalty_percent=float(lateness.percent),
                flags=(
                    *attempt.flags,
                    *self._group_flags.get(submitter_id, ()),
                    *self._student_flags.get(student, ()),
                    *filter(None, [lateness.flag]),
                ),
            )
        if submitter is None:
            return SubmissionGroup(submitter_id, None, "", enrollments)
        return SubmissionGroup(submitter_id, attempt, submitter.digest, enrollments)

    def _get_person(self, student: str) -> Person:
        return self._people.get(student) or Person(student)

    def _match_roster(self, roster: Roster, slug: str) -> None:
        for student, person in self._people.items():
            # GitHub Classroom names a repository `<assignment>-<login>`.
            entry = roster.find_entry(student, person.email, student.removeprefix(f"{slug}-"))
            if entry is None:
                self._student_flags[student].append("Not on the roster.")
                continue
            self._roster_entries[student] = entry
            first = self._students_by_roster_id.setdefault(entry.id, student)
            if first != student:
                flag = f"{first} and {student} are one student on the roster."
                self._student_flags[first].append(flag)
                self._student_flags[student].append(flag)
        for entry in roster.entries.values():
            student = self._students_by_roster_id.setdefault(entry.id, entry.id)
            self._roster_entries.setdefault(student, entry)

    def _list_aliases(self, student: str) -> list[str]:
        entry = self._roster_entries.get(student)
        roster_ids = [entry.id, *entry.aliases] if entry else []
        return sorted({self._get_person(student).email, *roster_ids} - {"", student})

    def _list_roster_partners(self, student: str) -> list[str]:
        entry = self._roster_entries.get(student)
        return [self._students_by_roster_id[id_] for id_ in entry.partners] if entry else []

    def _list_extensions(self, student: str) -> list[Extension]:
        """Return their own and their roster partners'. Naming a partner gives no extension."""
        entries = map(self._roster_entries.get, [student, *self._list_roster_partners(student)])
        return [entry.extension for entry in entries if entry and entry.extension]

    def _find_candidates(self) -> dict[str, list[str]]:
        """Return, for each student who submitted nothing, the submitters who are their partners.

        A student's own submission is never displaced, and the roster and the platform take
        precedence over `partners.txt`.
        """
        official: dict[str, list[str]] = defaultdict(list)
        claimed: dict[str, list[str]] = defaultdict(list)
        for student, submitter in self._submitters.items():
            official_partners = self._list_roster_partners(student)
            official_partners += [person.id for person in submitter.attempt.partners]
            for partner in dict.fromkeys([*official_partners, *self._resolve_partners(student)]):
                if partner not in self._submitters:
                    (official if partner in official_partners else claimed)[partner].append(student)
                elif self._submitters[partner].digest != submitter.digest:
                    self._flag_own_submission(student, partner)
        return claimed | official

    def _flag_own_submission(self, submitter_id: str, partner: str) -> None:
        flag = f"The partner {partner} has a submission of their own."
        self._group_flags[submitter_id].append(flag)

    def _resolve_partners(self, student: str) -> Iterator[str]:
        """Yield the ids of the partners that the `partners.txt` of `student` names."""
        for identifier in self._submitters[student].attempt.named_partners:
            matches = self._index.find_matches(identifier)
            if len(matches) == 1:
                yield matches[0]
            elif self._has_roster:
                flag = f"Names a partner, {identifier}, who is not on the roster."
                self._group_flags[student].append(flag)
            else:
                yield self._people.setdefault(identifier, Person(identifier)).id
