"""Exceeds each limit that the grader process enforces, with the limit enabled and then disabled.

It prints {violation: [outcome with the limit, outcome without it]} as JSON. Every violation is
bounded, so it ends without the limit too.
"""

import json
import os
import time
from contextlib import closing, nullcontext
from math import inf
from unittest.mock import patch

from fairmark.model.document import Cell
from fairmark.model.execution_error import ExecutionError
from fairmark.runtimes.loaded_program import Limits
from fairmark.runtimes.pool import RuntimePool
from fairmark.runtimes.program import Program
from fairmark.runtimes.session import Session
from fairmark.sandbox import launcher, limits, monitor

SOURCE = """
import mmap, os, subprocess, tempfile, threading, time

MB = 2**20
retained = []

def wait_for_poll():
    time.sleep(0.3)

def use_cpu(_):
    while time.process_time() < 0.6: pass

def sleep(_):
    time.sleep(1)

def call_back(callback):
    for _ in range(22): callback()

def fill_memory_in_children(_):
    for _ in range(3):
        reader, writer = os.pipe()
        if os.fork() == 0:
            block = b"x" * (50 * MB)
            os.write(writer, b".")
            time.sleep(60)
        os.read(reader, 1)
    wait_for_poll()

def fill_shared_memory(_):
    retained.append(mmap.mmap(-1, 150 * MB, mmap.MAP_SHARED | mmap.MAP_POPULATE))
    wait_for_poll()

def fill_files(_):
    for name in "abc":
        with open(name, "wb") as file: file.truncate(200 * MB)
    wait_for_poll()

def fill_deleted_files(_):
    for _ in range(3):
        retained.append(tempfile.TemporaryFile())
        retained[-1].truncate(200 * MB)
    wait_for_poll()

def make_files(_):
    open("file", "w").close()
    for name in range(10_001): os.link("file", str(name))
    wait_for_poll()

def start_processes(_):
    subprocess.run("for i in $(seq 70); do sleep 60 & done", shell=True)

def start_threads(_):
    threading.stack_size(2**16)
    for _ in range(300): threading.Thread(target=time.sleep, args=[60]).start()

def return_large_replies(_):
    return "x" * (7 * MB)

def read_the_environment(_):
    os.environ["INSTRUCTOR_TOKEN"]
"""

_DISABLE_MEMORY_CHECK = patch.object(monitor.ResourceMonitor, "_check_memory", lambda *_: None)
DISABLING_PATCHES = {
    "use_cpu": patch.object(monitor.ResourceMonitor, "_check_time", lambda *_: None),
    "sleep": patch.object(monitor, "_SLEEP_FACTOR", inf),
    "call_back": patch.object(monitor, "_CALLBACK_FACTOR", inf),
    "fill_memory_in_children": _DISABLE_MEMORY_CHECK,
    "fill_shared_memory": _DISABLE_MEMORY_CHECK,
    "fill_files": patch.object(limits, "MAX_DISK_BYTES", 2**40),
    "fill_deleted_files": patch.object(limits, "MAX_DISK_BYTES", 2**40),
    "make_files": patch.object(limits, "MAX_FILES", 10**6),
    "start_processes": patch.object(limits, "MAX_PROCESSES", 10**6),
    "start_threads": patch.object(limits, "MAX_THREADS", 10**6),
    "return_large_replies": patch.object(limits, "MAX_REPLY_BYTES", 2**40),
}
TIME_VIOLATIONS = ("use_cpu", "sleep", "call_back")


def run_slow_callback():
    deadline = time.thread_time() + 0.03
    while time.thread_time() < deadline:
        pass


def run_violation(pool, name, disabling_patch=None):
    """Call the function `name` of `SOURCE` in `pool`. Return its error's summary, or "returned"."""
    program = Program("work", (Cell("work.py", SOURCE),))
    with (
        disabling_patch or nullcontext(),
        pool.get_runtime().load_program(program, Limits(time=10, memory=100), seed=0) as loaded,
        Session(loaded, time_limit=0.2 if name in TIME_VIOLATIONS else 10) as session,
    ):
        function = session.lookup_name(name)
        try:
            for _ in range(10 if name == "return_large_replies" else 1):
                function(run_slow_callback)
        except ExecutionError as error:
            return error.summary
    return "returned"


def main():
    os.environ["INSTRUCTOR_TOKEN"] = "secret"
    variables = (*launcher._INHERITED_VARIABLES, "INSTRUCTOR_TOKEN")
    with closing(RuntimePool()) as pool, closing(RuntimePool()) as leaking_pool:
        outcomes = {
            name: [run_violation(pool, name), run_violation(pool, name, disabling_patch)]
            for name, disabling_patch in DISABLING_PATCHES.items()
        }
        name = "read_the_environment"
        inherit_token = patch.object(launcher, "_INHERITED_VARIABLES", variables)
        outcomes[name] = [
            run_violation(pool, name),
            run_violation(leaking_pool, name, inherit_token),
        ]
    print(json.dumps(outcomes))


if __name__ == "__main__":
    main()
