"""Keeps the imports and the compilers of PyMC and Stan outside a program's time limits."""

import os
import re
import subprocess
import sys
from collections.abc import Callable, Iterable
from contextlib import suppress
from functools import partial, wraps
from importlib import import_module
from pathlib import Path
from typing import Any

from fairmark.runtimes.interpreter import GraderLink
from fairmark.runtimes.replies import ExecutableNeeded, SamplerStarted
from fairmark.values.adapters import cmdstan

_IMPORT_LINE = re.compile(r"\n[ \t]*(?:import|from) [^#\n]*")
_SLOW_LIBRARY = re.compile(r"\b(pymc|nutpie|arviz|cmdstanpy)\b")
_COMPILING_FUNCTIONS = {
    "pymc": (
        "sample",
        "sample_smc",
        "sample_prior_predictive",
        "sample_posterior_predictive",
        "draw",
        "find_MAP",
        "fit",
    ),
    "nutpie": ("compile_pymc_model",),
}


class SamplerAnnouncer:
    """Tells `grader` when a call is about to compile a model, so that it gets more time."""

    def __init__(self, grader: GraderLink) -> None:
        self._grader = grader
        self._is_announcing = False

    def start_announcing(self) -> None:
        self._is_announcing = True

    def wrap_function(self, function: Callable[..., Any]) -> Callable[..., Any]:
        @wraps(function)
        def announce_call(*args: Any, **kwargs: Any) -> Any:
            if self._is_announcing:
                self._grader.send_reply(SamplerStarted())
            return function(*args, **kwargs)

        return announce_call


def prepare_toolchains(
    sources: Iterable[str], grader: GraderLink, announcer: SamplerAnnouncer
) -> None:
    """Import the slow libraries that `sources` or their helper files import, even in a function.

    Stan programs are then compiled by `grader`, and PyMC's samplers report to `announcer`.
    """
    cmdstan.register_compiler(partial(_fetch_executable, grader))
    helpers = (
        file.read_text(encoding="latin-1") for file in Path().rglob("*.py") if file.is_file()
    )
    text = "\n".join(["", *sources, *helpers])
    names = set(_SLOW_LIBRARY.findall("".join(_IMPORT_LINE.findall(text))))
    if "parameters {" in text:  # a Stan program, which CmdStanPy will evaluate
        names.add("cmdstanpy")
    for name in sorted(names):
        with suppress(Exception):  # the program's own import reports it
            library = cmdstan.import_cmdstanpy() if name == "cmdstanpy" else import_module(name)
            for function in _COMPILING_FUNCTIONS.get(name, ()):
                setattr(library, function, announcer.wrap_function(getattr(library, function)))


def build_stan(source: str) -> bytes:
    """Compile `source` and return the executable. The grader calls this in a separate sandbox."""
    os.environ.update(cmdstan.find_build_tools(_require_cmdstan()))
    Path("model.stan").write_text(source, encoding="utf-8")
    compile_file = import_module("cmdstanpy").compile_stan_file
    return Path(compile_file("model.stan", cpp_options={"O": 1})).read_bytes()


def _fetch_executable(grader: GraderLink, src: str | Path, *_: Any, **options: Any) -> str:
    """Replace `compile_stan_file`. Compiler options change no posterior, and are ignored."""
    program = Path(src).resolve()
    includes = (options.get("stanc_options") or {}).get("include-paths", [])
    source = _format_program(program, [includes] if isinstance(includes, str) else includes)
    executable = grader.wait_for_grader(ExecutableNeeded(source))
    target = program.with_suffix(".exe" if sys.platform == "win32" else "")
    target.unlink(missing_ok=True)
    # A confined process may not be allowed to chmod, so the file is created executable.
    with open(target, "xb", opener=partial(os.open, mode=0o700)) as file:
        file.write(executable)
    return str(target)


def _format_program(program: Path, include_paths: Iterable[object]) -> str:
    """Return `program` with its includes and without comments, so that equal programs match."""
    paths = ",".join(map(str, [program.parent, *include_paths]))
    options = [
        "--auto-format",
        "--canonicalize=includes,strip-comments",
        f"--include-paths={paths}",
    ]
    command = [str(_require_cmdstan() / "bin/stanc"), *options, program.name]
    process = subprocess.run(
        command, cwd=program.parent, capture_output=True, encoding="utf-8", check=False
    )
    if process.returncode:
        raise ValueError(f"the Stan program does not compile: {process.stderr.strip()}")
    return process.stdout


def _require_cmdstan() -> Path:
    if home := cmdstan.find_home():
        return home
    raise ModuleNotFoundError("CmdStan is not installed", name=cmdstan.MISSING_MODULE)
