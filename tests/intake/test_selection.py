"""How `select_main_file` uses the notebook reader."""

import json

import pytest
from courses import make_notebook
from intake.downloads import CORRECT, PARTIAL, STUB, STUB_FILES, encode_files

from fairmark.intake import selection
from fairmark.intake.selection import ExpectedSubmission, MainFileSelection, select_main_file
from fairmark.model.notebook import read_notebook


def select_from(files, **options):
    expected = ExpectedSubmission("spread", STUB_FILES, **options)
    return select_main_file(encode_files(files), expected)


def test_stubs_are_parsed_once_and_only_for_several_candidates(monkeypatch):
    parsed_names = []

    def record_read(name, content):
        parsed_names.append(name)
        return read_notebook(name, content)

    monkeypatch.setattr(selection, "read_notebook", record_read)
    expected = ExpectedSubmission("spread", STUB_FILES)
    one_candidate = encode_files({"hw.ipynb": make_notebook(CORRECT), "data.csv": ""})
    assert select_main_file(one_candidate, expected).main == "hw.ipynb"
    assert parsed_names == []
    two_candidates = encode_files({"a.py": STUB, "b.py": CORRECT})
    for _ in range(2):
        assert select_main_file(two_candidates, expected).main == "b.py"
    assert parsed_names == ["spread.ipynb"]


def test_a_version_3_notebook_is_compared_by_its_code():
    cell = {"cell_type": "code", "input": CORRECT, "outputs": [], "metadata": {}}
    notebook = json.dumps({"nbformat": 3, "worksheets": [{"cells": [cell]}]})
    assert select_from({"a.py": PARTIAL, "b.ipynb": notebook}).main == "b.ipynb"


@pytest.mark.parametrize("content", ["[]", '{"cells": [1]}', '{"nbformat": 1}', b"\xff"])
def test_a_damaged_notebook_does_not_prevent_the_selection(content):
    assert select_from({"a.ipynb": content, "b.py": CORRECT}) == MainFileSelection("b.py")


def test_notebook_first_excludes_scripts():
    files = {"spread.py": CORRECT, "final.ipynb": make_notebook("x = 2")}
    assert select_from(files).main == "spread.py"
    assert select_from(files, prefers_notebook=True).main == "final.ipynb"
