"""The virtual environment of the peer graders, which `make install-peers` builds."""

import os
import subprocess
from pathlib import Path

import click

ROOT = Path(__file__).resolve().parent.parent
PEER_BIN_DIRECTORY = ROOT / ".venv-peers" / "bin"
SINGLE_THREAD_ENVIRONMENT = {"OMP_NUM_THREADS": "1", "OPENBLAS_NUM_THREADS": "1"}


def build_peer_environment() -> dict[str, str]:
    """Return the environment variables for a peer's process.

    Jupyter starts its kernel as `python`, so the peers' interpreter must be first on `PATH`.
    """
    if not (PEER_BIN_DIRECTORY / "otter").exists():
        raise click.ClickException(
            f"otter is not installed in {PEER_BIN_DIRECTORY}. Run `make install-peers`."
        )
    search_path = f"{PEER_BIN_DIRECTORY}{os.pathsep}{os.environ['PATH']}"
    return os.environ | SINGLE_THREAD_ENVIRONMENT | {"PATH": search_path}


def run_peer(program: str, *arguments: str | Path, cwd: Path) -> None:
    """Run the peers' `program` with `arguments` in `cwd`. Raise `ClickException` if it fails."""
    command = [PEER_BIN_DIRECTORY / program, *arguments]
    process = subprocess.run(
        command, cwd=cwd, env=build_peer_environment(), capture_output=True, encoding="utf-8"
    )
    if process.returncode:
        raise click.ClickException(f"{program} failed in {cwd}:\n{process.stdout}{process.stderr}")
