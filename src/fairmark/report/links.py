"""The URLs of the pages, relative to the output directory."""

import os
from urllib.parse import quote

from fairmark.files import make_file_stem


def get_feedback_url(student: str) -> str:
    """Return the URL of the feedback page of the student with the id `student`."""
    return f"feedback/{quote(os.fsencode(make_file_stem(student)))}.html"


def get_marking_url(question_id: str) -> str:
    """Return the URL of the first marking page of `question_id`."""
    return f"marking/{quote(os.fsencode(make_file_stem(question_id)))}.html"
