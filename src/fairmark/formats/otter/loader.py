"""Loads an otter-grader assignment."""

import hashlib
import re
from pathlib import Path

import msgspec

from fairmark.formats.otter import bundle as bundles
from fairmark.formats.otter.layout import OtterLayout
from fairmark.model.assignment import Assignment, AssignmentSource, Scoring
from fairmark.model.document import ProgramRules

DEFAULT_TIME_LIMIT = 10  # CPU seconds
MEMORY_LIMIT = 2048  # MB


class OtterFormat:
    """An `AssignmentFormat` for an autograder zip or directory, a dist, or a notebook of tests."""

    def matches_path(self, path: Path) -> bool:
        if not path.is_dir():
            return path.suffix.lower() in (".zip", ".ipynb")
        has_tests = (path / bundles.CONFIG_FILE).is_file() or (path / "tests").is_dir()
        return has_tests or bool(bundles.find_dist(path))

    def load_assignment(self, path: Path, time_limit: float | None = None) -> Assignment:
        from fairmark.formats.otter.test_files import read_questions  # doctest is slow to import

        path = bundles.find_autograder(path)
        bundle = bundles.read_bundle(path)
        config = bundle.read_config()
        path = path.resolve()
        # otter assign names its zip <notebook>-autograder_<date and time>.zip.
        slug = config.assignment_name or re.sub(r"(?<=.)[-_]autograder.*", "", path.stem)
        limit = time_limit or DEFAULT_TIME_LIMIT
        questions = read_questions(bundle, limit)
        support_files = bundle.get_subdirectory("files")
        hashed = msgspec.msgpack.encode((bundle.files, limit), order="sorted")
        return Assignment(
            slug=slug,
            title=slug,
            questions=questions,
            time_limit=limit,
            memory_limit=MEMORY_LIMIT,
            rules=ProgramRules(
                module_name="__main__",
                layout=OtterLayout(config),
                emulate_kernel=True,
                slow_statement_count=len(questions) + 3,
            ),
            source=AssignmentSource(path.parent, path, tuple(bundles.list_files(path)), time_limit),
            digest=hashlib.sha256(hashed).hexdigest(),
            scoring=Scoring(config.points_possible, config.score_threshold),
            files=support_files,
            stubs={name: data for name, data in support_files.items() if name.endswith(".py")},
            prefers_notebook=True,
            requirements=bundle.list_requirements(),
            private_paths=(bundles.find_dist(path.parent) or path,),
        )
