"""Finds CmdStan and its build tools, and imports CmdStanPy configured for them."""

import os
import shutil
import sys
from collections.abc import Callable
from importlib import import_module
from pathlib import Path
from typing import Any

MISSING_MODULE = "cmdstan"  # denotes CmdStan itself in a ModuleNotFoundError

_compilers: list[Callable[..., str]] = []


def register_compiler(compile_file: Callable[..., str]) -> None:
    """Make `import_cmdstanpy` replace `compile_stan_file` by `compile_file` in this process."""
    _compilers.append(compile_file)


def import_cmdstanpy() -> Any:
    """Import CmdStanPy, pointed at `find_home()` and at the registered compiler, if any."""
    library = import_module("cmdstanpy")
    if home := find_home():
        library.set_cmdstan_path(str(home))
    if _compilers:
        for module in (library, library.compilation):
            vars(module)["compile_stan_file"] = _compilers[-1]
    return library


def find_home() -> Path | None:
    """Return the first CmdStan directory that is ready to compile, or None."""
    configured = os.environ.get("CMDSTAN")
    beside_python = [Path(sys.prefix, "cmdstan/bin/cmdstan"), Path(sys.prefix, "bin/cmdstan")]
    from_cmdstanpy = sorted(Path.home().glob(".cmdstan/cmdstan-*"), reverse=True)
    candidates = [Path(configured)] if configured else [*beside_python, *from_cmdstanpy]
    return next((home.resolve() for home in candidates if _is_ready(home)), None)


def get_environment() -> dict[str, str]:
    """Return the variable that tells a sandbox, whose HOME differs, where CmdStan is."""
    return {"CMDSTAN": str(find_home() or os.devnull)}


def find_build_tools(home: Path) -> dict[str, str]:
    """Return the variables MAKE and CXX for the CmdStan at `home`. conda-forge's has its own."""
    tools = {"MAKE": ["make"], "CXX": ["c++", "clang++", "g++"]}
    if prefix := _find_conda_prefix(home):
        tools["MAKE"][:0] = [str(prefix / "bin/make")]
        tools["CXX"][:0] = sorted(map(str, prefix.glob("bin/*-conda-linux-gnu-c++")))
    found = {name: next(filter(None, map(shutil.which, each)), "") for name, each in tools.items()}
    return {name: path for name, path in found.items() if path}


def list_readable_paths() -> list[str]:
    """List what a confined process must be able to read to compile or run a Stan program."""
    if not (home := find_home()):
        return []
    prefix = _find_conda_prefix(home)
    patterns = ("bin", "include", "lib", "libexec", "*-conda-linux-gnu")
    return [str(home), *(str(path) for each in patterns if prefix for path in prefix.glob(each))]


def _is_ready(home: Path) -> bool:
    return os.access(home / "src/cmdstan/main.o", os.R_OK) and len(find_build_tools(home)) == 2


def _find_conda_prefix(home: Path) -> Path | None:
    prefix = home.resolve().parent.parent
    return prefix if (prefix / "conda-meta").is_dir() else None
