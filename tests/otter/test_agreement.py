"""The quick part of `make otter-agreement`, against the real otter-grader."""

import subprocess
import sys
from pathlib import Path

import pytest

ROOT = Path(__file__).parents[2]


@pytest.mark.skipif(not (ROOT / ".venv-peers").is_dir(), reason="run `make install-peers`")
def test_scores_equal_those_of_otter_run(tmp_path):
    command = [sys.executable, "-m", "benchmarks.otter_agreement", "--quick", "--work", tmp_path]
    process = subprocess.run(command, cwd=ROOT, capture_output=True, encoding="utf-8")
    assert process.returncode == 0, process.stdout + process.stderr
    assert process.stdout.endswith("1 the same, 1 with a listed difference, 0 wrong\n")
