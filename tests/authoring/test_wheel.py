import io
import subprocess
import sys
import zipfile
from importlib.metadata import version

from fairmark.authoring.wheel import build_wheel


def test_an_installed_wheel_builds_itself_again(tmp_path):
    name, content = build_wheel()
    wheel = tmp_path / name
    wheel.write_bytes(content)
    site = tmp_path / "site"
    pip_arguments = [
        "pip",
        "install",
        "--no-index",
        "--no-deps",
        "--no-compile",
        "--target",
        site,
        wheel,
    ]
    subprocess.run([sys.executable, "-m", *pip_arguments], check=True, capture_output=True)
    rebuild_script = (
        "import pathlib, fairmark.authoring.wheel as wheel;"
        "pathlib.Path('../second').write_bytes(wheel.build_wheel()[1]); print(wheel.__file__)"
    )
    module_path = subprocess.check_output(
        [sys.executable, "-c", rebuild_script], cwd=site, encoding="utf-8"
    )
    assert module_path.startswith(str(site))
    assert (tmp_path / "second").read_bytes() == content
    assert (site / "bin/fairmark").is_file()
    assert (site / "fairmark/report/templates/feedback.html").is_file()


def test_the_wheel_contains_only_the_package():
    with zipfile.ZipFile(io.BytesIO(build_wheel()[1])) as wheel:
        names = wheel.namelist()
    top_level_names = {name.partition("/")[0] for name in names}
    assert top_level_names == {"fairmark", f"fairmark-{version('fairmark')}.dist-info"}
    assert not [name for name in names if name.endswith(".pyc")]
