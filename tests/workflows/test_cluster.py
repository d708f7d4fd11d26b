"""A real Dask scheduler and workers, each a process of its own, on the loopback interface."""

import json
import os
import subprocess
import sys
import time
from contextlib import ExitStack

import psutil
import pytest
from courses import run_command
from grading_harness import BIASED, CORRECT, read_exports, write_tree


class Cluster(ExitStack):
    def __init__(self, directory):
        super().__init__()
        self.directory = directory
        directory.mkdir()

    def start_process(self, *arguments, **options):
        command = [sys.executable, "-m", "dask", *arguments, "--no-dashboard", "--host=127.0.0.1"]
        process = subprocess.Popen(
            [*command, "--dashboard-address=127.0.0.1:0"],
            cwd=self.directory,
            stderr=subprocess.DEVNULL,
            **options,
        )
        self.callback(process.wait)
        self.callback(process.kill)
        return process

    def start_scheduler(self):
        scheduler = self.start_process("scheduler", "--port=0", "--scheduler-file=scheduler.json")
        file = self.directory / "scheduler.json"
        while not (file.exists() and file.read_bytes().endswith(b"}")):
            assert scheduler.poll() is None
            time.sleep(0.05)
        return json.loads(file.read_bytes())["address"]

    def start_worker(self, address, **options):
        flags = ("--nthreads=1", "--no-nanny", "--local-directory=.")
        return self.start_process("worker", address, *flags, **options)


def test_a_cluster_that_loses_a_worker_gives_the_files_of_a_local_run(course, tmp_path):
    root = course.root
    write_tree(root / "class", {f"s{n}.py": (CORRECT, BIASED, "")[n % 3] for n in range(40)})
    grade = ("grade", "spread", "class", "--seed", "5", "--out")
    assert run_command(*grade, "local", cwd=root).returncode == 0

    with Cluster(tmp_path / "elsewhere") as cluster:
        address = cluster.start_scheduler()
        killed_worker = cluster.start_worker(address)
        command = [sys.executable, "-m", "fairmark", *grade, "remote", "--scheduler", address]
        process = subprocess.Popen(command, cwd=root, stdout=subprocess.DEVNULL)
        cluster.callback(process.kill)
        while len(list(root.glob("remote/results/*"))) < 3:
            assert process.poll() is None
            time.sleep(0.005)
        killed_worker.kill()
        assert len(list(root.glob("remote/results/*"))) < 40
        second_worker = cluster.start_worker(address)
        assert process.wait(timeout=300) == 0
        grader_processes = psutil.Process(second_worker.pid).children()
        assert psutil.wait_procs(grader_processes, timeout=30)[1] == []

    assert read_exports(root / "remote") == read_exports(root / "local")


@pytest.mark.slow
def test_a_worker_with_other_libraries_refuses(course, tmp_path):
    write_tree(course.root / "class", {"a.py": CORRECT})
    other = write_tree(
        tmp_path / "other", {"emcee-0.1.dist-info/METADATA": "Name: emcee\nVersion: 0.1"}
    )
    with Cluster(tmp_path / "elsewhere") as cluster:
        address = cluster.start_scheduler()
        cluster.start_worker(address, env=os.environ | {"PYTHONPATH": str(other)})
        process = run_command(
            "grade", "spread", "class", "--out=out", "--scheduler", address, cwd=course.root
        )
    assert process.returncode == 2
    assert "has emcee 0.1, not" in process.stderr
    assert not (course.root / "out/results").exists()
