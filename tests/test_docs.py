"""The manual's examples run, its link targets exist, and its commands exist."""

import os
import re
import subprocess
import sys
from pathlib import Path

import pytest
from click.testing import CliRunner
from courses import ROOT
from markdown_it import MarkdownIt

from fairmark.cli import COMMANDS, main
from fairmark.formats.native.settings import QuestionSettings, Settings

PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").glob("*.md"))]


def read_page(name):
    return (ROOT / name).read_text(encoding="utf-8")


def get_help_text(command):
    return CliRunner().invoke(main, [command, "--help"]).output


def test_the_tutorial_runs(tmp_path):
    path = os.pathsep.join([str(Path(sys.executable).parent), os.environ["PATH"]])
    for block in MarkdownIt().parse(read_page("docs/tutorial.md")):
        if file := re.search(r'title="(.+)"', block.info):
            (tmp_path / file[1]).write_text(block.content, encoding="utf-8")
        elif block.info == "sh":
            script = ["sh", "-ec", block.content]
            subprocess.run(script, cwd=tmp_path, env=os.environ | {"PATH": path}, check=True)
    assert re.search(r"sums,6,6", (tmp_path / "graded/grades.csv").read_text(encoding="utf-8"))
    assert (tmp_path / "released/waiting/waiting.ipynb").is_file()


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_links_and_options_exist(page):
    text = read_page(page)
    for target in re.findall(r"\]\((?!https?:|#)([^)#\s]+)", text):
        assert (page.parent / target).exists()
    for command, arguments in re.findall(rf"fairmark ({'|'.join(COMMANDS)})\b([^`\n#]*)", text):
        for option in re.findall(r"--[a-z-]+", arguments):
            assert option in get_help_text(command)


@pytest.mark.parametrize("command", COMMANDS)
def test_every_command_is_listed_and_has_an_example(command):
    assert f"`fairmark {command}" in read_page("docs/commands.md")
    assert f"fairmark {command}" in get_help_text(command).partition("Example")[2]


def test_every_setting_is_documented():
    for name in (*Settings.__struct_fields__, *QuestionSettings.__struct_fields__):
        assert re.search(rf"`\[?{name}\b", read_page("docs/graders.md"))
