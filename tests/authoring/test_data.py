"""`fairmark data`, against a server on loopback."""

import hashlib
import os
import pty
import socket
import subprocess
import sys
import termios
import threading
from http.server import BaseHTTPRequestHandler, HTTPServer

import pytest
from click.testing import CliRunner

from fairmark.authoring.data import format_data_notice
from fairmark.cli import main
from fairmark.formats.native.course import COURSE_DIRECTORIES, Course

REAL_DATA = b"height\n" + b"151.765\n" * 1000
SIMULATED_DATA = b"height\n150\n"


class DataRequestHandler(BaseHTTPRequestHandler):
    def do_GET(self):
        self.server.requests.append(self.path)
        body = {"/real": REAL_DATA, "/changed": b"other", "/truncated": REAL_DATA[:100]}.get(
            self.path
        )
        if body is None:
            self.send_error(404)
            return
        self.send_response(200)
        self.send_header("Content-Length", len(REAL_DATA if self.path == "/truncated" else body))
        self.end_headers()
        self.wfile.write(body)

    def log_message(self, *_):
        pass


@pytest.fixture
def server(monkeypatch):
    monkeypatch.setenv("no_proxy", "127.0.0.1")
    with HTTPServer(("127.0.0.1", 0), DataRequestHandler) as server:
        server.requests, server.url = [], f"http://127.0.0.1:{server.server_port}"
        threading.Thread(target=server.serve_forever, args=[0.01], daemon=True).start()
        yield server
        server.shutdown()


def add_assignment(root, url, slug="people", name="people.csv"):
    for directory in COURSE_DIRECTORIES:
        (root / directory / slug).mkdir(parents=True)
    table = f'[data."{name}"]\nurl = "{url}"\nsha256 = "{hashlib.sha256(REAL_DATA).hexdigest()}"\n'
    settings = 'title = "People"\n[questions.q1]\n' + (table if url else "")
    (root / "graders" / slug / "assignment.toml").write_text(settings, encoding="utf-8")
    paths = Course(root).get_assignment(slug)
    paths.data_directory.mkdir()
    (paths.data_directory / "people.csv").write_bytes(SIMULATED_DATA)
    return paths


def read_released_data(paths):
    return {name: path.read_bytes() for name, path in paths.list_data_files().items()}


def run_data_command(root, *slugs):
    return CliRunner().invoke(main, ["data", *slugs, "--course", str(root)])


def test_the_real_file_replaces_the_simulated_one(tmp_path, server):
    people = add_assignment(tmp_path, f"{server.url}/real")
    assert "simulated stand-in" in format_data_notice(people)

    result = run_data_command(tmp_path)
    assert result.exit_code == 0
    assert "people.csv is ready" in result.stdout
    assert result.stderr == ""  # no progress bar without a terminal
    assert read_released_data(people) == {"people.csv": REAL_DATA}
    assert (people.data_directory / "people.csv").read_bytes() == SIMULATED_DATA
    assert "is the real data set" in format_data_notice(people)


def test_git_ignores_the_real_file(tmp_path, server):
    add_assignment(tmp_path, f"{server.url}/real")
    run_data_command(tmp_path)
    subprocess.run(["git", "init", "-q"], cwd=tmp_path, check=True)
    git_status = subprocess.check_output(
        ["git", "status", "-suall"], cwd=tmp_path, encoding="utf-8"
    )
    assert "data/people.csv" in git_status
    assert "real" not in git_status


def test_a_file_is_fetched_again_only_if_it_is_damaged(tmp_path, server):
    people = add_assignment(tmp_path, f"{server.url}/real")
    run_data_command(tmp_path)
    run_data_command(tmp_path)
    assert len(server.requests) == 1
    (people.data_directory / "real/people.csv").write_bytes(b"damaged")
    run_data_command(tmp_path)
    assert read_released_data(people) == {"people.csv": REAL_DATA}


def test_a_terminal_gets_a_progress_bar(tmp_path, server):
    add_assignment(tmp_path, f"{server.url}/real")
    primary, secondary = pty.openpty()
    termios.tcsetwinsize(secondary, (24, 80))
    with os.fdopen(primary, "rb", buffering=0) as terminal, os.fdopen(secondary, "wb") as stderr:
        command = [sys.executable, "-m", "fairmark", "data"]
        subprocess.run(command, cwd=tmp_path, stderr=stderr, check=True)
        os.set_blocking(primary, False)
        assert b"8.01k/8.01k" in terminal.read(2**16)


@pytest.mark.parametrize(
    ("path", "message"),
    [
        ("changed", "checksum of people.csv is wrong"),
        ("missing", "404"),
        ("truncated", "Cannot download"),
    ],
)
def test_a_failed_download_is_explained_and_not_kept(tmp_path, server, path, message):
    people = add_assignment(tmp_path, f"{server.url}/{path}")
    result = run_data_command(tmp_path)
    assert result.exit_code == 2
    assert message in result.stderr
    assert [file.name for file in (people.data_directory / "real").iterdir()] == [".gitignore"]
    assert read_released_data(people) == {"people.csv": SIMULATED_DATA}


def test_a_refused_connection_is_reported_and_other_downloads_continue(tmp_path, server):
    with socket.socket() as unlistening_socket:
        unlistening_socket.bind(("127.0.0.1", 0))
        add_assignment(
            tmp_path, f"http://127.0.0.1:{unlistening_socket.getsockname()[1]}/real", slug="first"
        )
        second = add_assignment(tmp_path, f"{server.url}/real", slug="second")
        result = run_data_command(tmp_path)
    assert result.exit_code == 2
    assert "first: Cannot reach" in result.stderr
    assert "no network" in result.stderr
    assert read_released_data(second) == {"people.csv": REAL_DATA}


def test_only_the_named_assignments_are_fetched(tmp_path, server):
    add_assignment(tmp_path, f"{server.url}/real")
    plain = add_assignment(tmp_path, None, slug="plain")
    assert run_data_command(tmp_path, "plain").stdout == "plain: nothing to download\n"
    assert "no assignment 'peple'" in run_data_command(tmp_path, "people", "peple").stderr
    assert server.requests == []
    assert format_data_notice(plain) == ""


@pytest.mark.parametrize("name", ["peple.csv", "../../outside.csv"])
def test_a_name_without_a_simulated_file_is_rejected(tmp_path, server, name):
    add_assignment(tmp_path, f"{server.url}/real", name=name)
    result = run_data_command(tmp_path)
    assert result.exit_code == 2
    assert "no stand-in" in result.stderr
    assert server.requests == []
