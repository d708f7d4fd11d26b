"""Each violation in limit_violations.py is stopped by its limit, and succeeds without it."""

import pytest

EXPECTED_ERRORS = {
    "use_cpu": "ran past its time limit of 0.2 s",
    "sleep": "slept or waited past its time limit of 0.2 s",
    "call_back": "ran past its time limit of 0.2 s",
    "fill_memory_in_children": "used more than its 100 MB of memory",
    "fill_shared_memory": "used more than its 100 MB of memory",
    "fill_files": "wrote more than its 512 MB of disk",
    "fill_deleted_files": "wrote more than its 512 MB of disk",
    "make_files": "made more than 10,000 files",
    "start_processes": "started more than 64 processes",
    "start_threads": "started more than 256 threads",
    "return_large_replies": "returned too much data in one check",
    "read_the_environment": "raised a KeyError",
}


@pytest.fixture(scope="module")
def outcomes(user):
    return user.run_script("limit_violations.py")


@pytest.mark.parametrize("violation", EXPECTED_ERRORS)
def test_each_limit_stops_its_violation(outcomes, violation):
    with_limit, without_limit = outcomes[violation]
    assert with_limit.startswith(EXPECTED_ERRORS[violation])
    assert without_limit == "returned"
