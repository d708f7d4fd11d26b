import pytest


@pytest.fixture(params=["download", "download.zip"])
def download_path(request, tmp_path):
    """The path of a download: a directory in one run of the test, a zip in the other."""
    return tmp_path / request.param
