"""Keeps the HTML pages up to date, and renders none that would come out the same.

A page ends with a stamp: a digest of its inputs and a checksum of its content. So a page that is
outdated, damaged or deleted is detected without rendering it.
"""

import hashlib
import zlib
from collections.abc import Iterable

import msgspec

from fairmark.files import make_file_stem
from fairmark.gradebook.output_directory import OutputDirectory
from fairmark.gradebook.records import RunSettings
from fairmark.model.grade import Grade
from fairmark.model.result import Result

_REPORT_FILE = "report.html"
_SIGNATURE = b"<!-- fairmark -->\n"  # only a page that ends with it is ever deleted

Students = Iterable[tuple[Result, Grade]]


class PageWriter:
    def __init__(self, directory: OutputDirectory, settings: RunSettings) -> None:
        self._directory = directory
        self._settings = settings
        self._class_hash = hashlib.sha256(msgspec.json.encode(settings))
        self._feedback_names: set[str] = set()
        self._written_question_ids: set[str] = set()  # each needs a marking page

    def update_feedback_page(self, result: Result, grade: Grade, cache_key: str) -> None:
        """Update the page for `result` and `grade`. `cache_key` covers fairmark's version."""
        name, title = f"feedback/{make_file_stem(result.student)}.html", self._settings.title
        digest = hashlib.sha256(msgspec.msgpack.encode([title, result, grade, cache_key])).digest()
        self._class_hash.update(digest)
        self._feedback_names.add(name)
        if result.status != "missing":
            self._written_question_ids.update(q.id for q in result.questions if q.written)
        if not self._is_page_current(name, digest):
            from fairmark.report.feedback import render_feedback_page

            self._write_page(name, render_feedback_page(result, grade, title=title), digest)

    def update_class_pages(self, students: Students) -> None:
        """After every feedback page: update the marking pages and the report for `students`."""
        self._delete_other_pages("feedback", self._feedback_names)
        if self._is_page_current(_REPORT_FILE, self._compute_report_digest()):
            return
        from fairmark.report.class_report import render_class_report

        self._delete_other_pages("marking", self._write_marking_pages(students))
        files = [(file.path, file.outcome) for file in self._settings.unmatched_files]
        report = render_class_report(students, title=self._settings.title, unmatched_files=files)
        self._write_page(_REPORT_FILE, report, self._compute_report_digest())

    def _compute_report_digest(self) -> bytes:
        """Hash the class and the marking pages on disk, so that the report's stamp covers both."""
        report_hash = self._class_hash.copy()
        for path in sorted(self._directory.path.glob("marking/*.html")):
            report_hash.update(b"%a %d" % (path.name, zlib.crc32(path.read_bytes())))
        return report_hash.digest()

    def _write_marking_pages(self, students: Students) -> set[str]:
        from fairmark.report.marking import render_marking_pages

        settings, names = self._settings, set()
        for question_id in sorted(self._written_question_ids):
            for name, page in render_marking_pages(
                question_id,
                students,
                title=settings.title,
                rubric=settings.rubrics.get(question_id, []),
                model_answer=settings.model_answers.get(question_id, ""),
            ):
                self._directory.update_export(name, page.encode() + _SIGNATURE)
                names.add(name)
        return names

    def _is_page_current(self, name: str, digest: bytes) -> bool:
        content = self._directory.read_export(name) or b""
        body = content[: -len(_create_stamp(b"", digest))]
        return content.endswith(_create_stamp(body, digest))

    def _write_page(self, name: str, page: str, digest: bytes) -> None:
        body = page.encode()
        self._directory.update_export(name, body + _create_stamp(body, digest))

    def _delete_other_pages(self, subdirectory: str, names: set[str]) -> None:
        for path in self._directory.path.glob(f"{subdirectory}/*.html"):
            if f"{subdirectory}/{path.name}" not in names and path.read_bytes().endswith(
                _SIGNATURE
            ):
                path.unlink()


def _create_stamp(body: bytes, digest: bytes) -> bytes:
    return f"<!-- {digest.hex()} {zlib.crc32(body):08x} -->".encode() + _SIGNATURE
