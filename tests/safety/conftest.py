import os
import sys
import tempfile
from pathlib import Path

import pytest
from safety.users import UNPRIVILEGED_UID, User, create_shared_python

from fairmark.sandbox import confinement


@pytest.fixture(scope="session")
def shared_directory():
    """A directory that every user can enter, unlike pytest's temporary directories."""
    with tempfile.TemporaryDirectory(prefix="safety-") as directory:
        Path(directory).chmod(0o755)
        yield Path(directory)


@pytest.fixture(scope="session")
def shared_python(shared_directory):
    """A Python that every user of the tests can run."""
    if os.geteuid() != 0:
        return Path(sys.executable)
    return create_shared_python(shared_directory / "python")


@pytest.fixture(scope="session", params=["root", "unprivileged"])
def user(request, shared_directory, shared_python):
    if reason := confinement.get_unsupported_reason():
        pytest.skip(reason)
    home = Path(tempfile.mkdtemp(dir=shared_directory))
    home.chmod(0o755)
    if os.geteuid() != 0:
        if request.param == "root":
            pytest.skip("only root can test confinement under root")
        return User(shared_python, home)
    if request.param == "root":
        return User(Path(sys.executable), home)
    os.chown(home, UNPRIVILEGED_UID, UNPRIVILEGED_UID)
    return User(shared_python, home, UNPRIVILEGED_UID)
