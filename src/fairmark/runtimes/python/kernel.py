"""What a Jupyter kernel gives a notebook, without the cost of starting one."""

import builtins
import io
import os
import re
import runpy
import sys
from pathlib import Path
from typing import Any, NoReturn

from fairmark.values.adapters import close_figures


class KernelExit(SystemExit):
    """Raised by a kernel's `exit()`, which does not end its cell as `sys.exit()` does."""


class CapturedOutput:
    """What `%%capture name` binds: the text printed from now until `close`."""

    def __init__(self) -> None:
        self._original_streams = sys.stdout, sys.stderr
        self._buffers = sys.stdout, sys.stderr = io.StringIO(), io.StringIO()

    def close(self) -> None:
        sys.stdout, sys.stderr = self._original_streams
        self.stdout, self.stderr = (buffer.getvalue() for buffer in self._buffers)

    def show(self) -> None:
        print(self.stdout, end="")


class Shell:
    """Serves the calls into which IPython's transformer turns magics and shell lines.

    A magic that wraps code runs it once in `namespace`. The others only change how a notebook
    looks, or reach outside it, and do nothing. The method names are IPython's.
    """

    capture_output = CapturedOutput

    def __init__(self, namespace: dict[str, Any]) -> None:
        self.user_ns = namespace

    def run_line_magic(self, name: str, line: str) -> Any:
        if name in ("time", "prun"):
            return self._run_source(line)
        if name == "run":
            file = line.split()[-1].strip("'\"")
            names = runpy.run_path(file, self.user_ns, self.user_ns["__name__"])
            self.user_ns.update({k: v for k, v in names.items() if not k.startswith("__")})
        elif name == "cd" and Path(directory := line.strip("'\" ")).is_dir():
            os.chdir(directory)
        elif name in ("env", "set_env") and (setting := re.fullmatch(r"(\w+)[ =]+(.*)", line)):
            os.environ[setting[1]] = setting[2]
        return None

    def run_cell_magic(self, name: str, line: str, cell: str) -> None:
        if name in ("time", "prun", "capture"):
            self._run_source(cell)
        elif name in ("writefile", "file"):
            *options, file = line.split()
            mode = "a" if {"-a", "--append"} & set(options) else "w"
            with Path(file.strip("'\"")).open(mode, encoding="utf-8") as output:
                output.write(cell)

    def system(self, command: str) -> None:
        pass

    def getoutput(self, command: str) -> list[str]:
        return []

    def _run_source(self, source: str) -> Any:
        source = re.sub(r"^--?[a-z][\w-]*\s+", "", source)
        try:
            code = compile(source, "<magic>", "eval")
        except SyntaxError:
            code = compile(source, "<magic>", "exec")
        return eval(code, self.user_ns)


def install_builtins(namespace: dict[str, Any]) -> None:
    """Define `get_ipython` and `display` for the notebook whose globals are `namespace`."""
    shell = Shell(namespace)
    vars(builtins).update(get_ipython=lambda: shell, display=_discard_display)


def emulate_kernel() -> None:
    """Make the loaded libraries behave as in a kernel, for tests that compare text and figures."""
    vars(builtins).update(exit=_exit_kernel, quit=_exit_kernel)
    if pandas := sys.modules.get("pandas"):
        pandas.options.display.max_columns = 20
    if pyplot := sys.modules.get("matplotlib.pyplot"):
        vars(pyplot)["show"] = lambda *args, **options: close_figures()
    if display := sys.modules.get("IPython.display"):
        vars(display).update(display=_discard_display, clear_output=_discard_display)


def _discard_display(*values: object, **options: object) -> None:
    """Do nothing: a kernel sends `values` to the browser, not to standard output."""


def _exit_kernel(*args: object) -> NoReturn:
    raise KernelExit
