"""Runs Python as root or as an unprivileged user, whichever user runs the tests."""

import json
import os
import shutil
import stat
import subprocess
import sys
import sysconfig
from dataclasses import dataclass
from pathlib import Path

import fairmark

UNPRIVILEGED_UID = 54321  # no account has it


@dataclass
class User:
    python: Path
    home: Path
    uid: int | None = None  # None is the user of this process

    @property
    def is_root(self):
        return not self.uid and os.geteuid() == 0

    def build_command(self, *arguments):
        """Return keyword arguments for `subprocess` that run Python on `arguments` as this user."""
        identity = {"user": self.uid, "group": self.uid, "extra_groups": []} if self.uid else {}
        environment = {"PATH": os.defpath, "HOME": str(self.home), "TMPDIR": str(self.home)}
        environment["LD_LIBRARY_PATH"] = str(self.python.parents[1] / "lib")
        arguments = [self.python, *map(str, arguments)]
        return {"args": arguments, "env": environment, "cwd": self.home, **identity}

    def take_ownership(self, directory):
        """Make this user the owner of `directory` and of everything in it."""
        for path in (directory, *directory.rglob("*")) if self.uid else ():
            os.chown(path, self.uid, self.uid)

    def run_script(self, file_name, *arguments):
        """Run the script `file_name` of this directory, and return the JSON that it prints."""
        copy = shutil.copy(Path(__file__).with_name(file_name), self.home)
        command = self.build_command("-P", copy, *arguments)
        process = subprocess.run(**command, capture_output=True, encoding="utf-8", check=False)
        assert process.returncode == 0, process.stderr
        return json.loads(process.stdout)


def create_shared_python(prefix):
    """Link this Python into `prefix` for other users, because the original may be under /root."""
    stdlib = Path(sysconfig.get_path("stdlib"))
    library = prefix / stdlib.parent.name / stdlib.name
    _link_tree(stdlib, library, "site-packages", "test", "config-*", "*.opt-?.pyc")
    for shared in filter(Path.is_file, stdlib.parent.glob("lib*.so*")):  # conda has its own
        _link_file(shared.resolve(), library.parent / shared.name)
    (prefix / "bin").mkdir()
    _link_file(Path(sys.executable).resolve(), prefix / "bin/python")

    import_paths = [Path(sysconfig.get_path("purelib")), Path(fairmark.__file__).parents[1]]
    for index, path in enumerate(import_paths):
        if not all(component.stat().st_mode & stat.S_IXOTH for component in (path, *path.parents)):
            import_paths[index] = _link_tree(path, prefix / f"packages-{index}")
    path_file_text = "\n".join(map(str, import_paths))
    for name in ("site-packages", "../python3/dist-packages"):  # the second is Debian's
        (library / name).mkdir(parents=True)
        (library / name / "tested.pth").write_text(path_file_text, encoding="utf-8")
    return prefix / "bin/python"


def _link_tree(source, target, *ignored_patterns):
    ignore = shutil.ignore_patterns(*ignored_patterns)
    return shutil.copytree(source, target, ignore=ignore, copy_function=_link_file)


def _link_file(source, target):
    is_same_device = Path(source).stat().st_dev == Path(target).parent.stat().st_dev
    (os.link if is_same_device else shutil.copy2)(Path(source).resolve(), target)
