"""Each operation in forbidden_operations.py is denied, and succeeds without its own layers."""

from dataclasses import replace

import pytest

# By kernel. An older version is simulated by requesting only the features that it had.
LANDLOCK_VERSIONS = {"this kernel": 99, "6.12": 6, "6.8": 4, "5.15": 1}
ALWAYS_ALLOWED = {"signal_its_own_child"}
# A kernel may be built or configured without these, and they then fail without confinement too.
OPTIONAL_FEATURES = {"use_io_uring", "make_a_keyring", "trace_a_process"}


def assert_confined(outcomes, *, allowed=(), impossible=()):
    """Assert that only `allowed` succeed when confined, and only `impossible` fail otherwise."""
    succeeded = {name for name, (when_confined, _) in outcomes.items() if when_confined}
    failed = {name for name, (_, without_layers) in outcomes.items() if not without_layers}
    assert succeeded == ALWAYS_ALLOWED | set(allowed)
    assert failed - OPTIONAL_FEATURES == set(impossible)


@pytest.mark.parametrize("version", LANDLOCK_VERSIONS.values(), ids=LANDLOCK_VERSIONS)
def test_each_layer_denies_its_operations(user, version):
    outcomes = user.run_script("forbidden_operations.py", version)
    if user.is_root:
        # The parent belongs to the same submission, and is loaded again if it is killed.
        assert_confined(outcomes, allowed=["signal_its_parent"] if version < 6 else [])
    else:
        # The kernel counts threads by user, so here the monitor limits them: see test_limits.py.
        del outcomes["start_too_many_threads"]
        assert_confined(outcomes, impossible=["use_root_privileges"])


def test_root_confines_by_user_id_and_file_modes_without_landlock(user, shared_python):
    if not user.is_root:
        pytest.skip("only root can confine without Landlock")
    outcomes = replace(user, python=shared_python).run_script("forbidden_operations.py", 0)
    assert_confined(outcomes, allowed=["read_a_command_line", "signal_its_parent"])
