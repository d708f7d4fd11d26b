"""What static tools see of the public API."""

import subprocess
import sys
from pathlib import Path

import jedi

import fairmark

ROOT = Path(__file__).parents[2]


def test_mypy_accepts_right_uses_and_rejects_wrong_ones(tmp_path):
    names = tmp_path / "public_names.py"
    names.write_text(f"from fairmark import {', '.join(fairmark.__all__)}\n", encoding="utf-8")
    usage = Path(__file__).with_name("typed_usage.py")
    command = [sys.executable, "-m", "mypy", "--strict", usage, names]
    process = subprocess.run(command, cwd=ROOT, capture_output=True, encoding="utf-8", check=False)
    assert process.returncode == 0, process.stdout + process.stderr


def test_an_editor_completes_every_public_name_and_finds_its_definition():
    # Use a separate process, as editors do. In this one, jedi would inspect the imported module.
    environment = jedi.create_environment(sys.executable, safe=False)
    script = jedi.Script("import fairmark\nfairmark.", environment=environment)
    completions = {completion.name: completion for completion in script.complete()}
    for name in fairmark.__all__:
        definitions = completions[name].goto(follow_imports=True)
        modules = {definition.module_name for definition in definitions}
        assert modules == {getattr(fairmark, name).__module__}
