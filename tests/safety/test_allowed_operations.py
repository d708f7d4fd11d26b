"""What works on a student's machine works under confinement."""

import re
from contextlib import closing

import pytest

from fairmark.model.document import Cell
from fairmark.runtimes.loaded_program import Limits
from fairmark.runtimes.pool import RuntimePool
from fairmark.runtimes.program import Program
from fairmark.runtimes.session import Session
from fairmark.sandbox import confinement

pytestmark = pytest.mark.skipif(
    bool(confinement.get_unsupported_reason()), reason="needs confinement"
)

# Each function without parameters is an operation, and returns 2.
SOURCE = """
import asyncio, concurrent.futures, multiprocessing, os, pathlib, shutil, sqlite3, subprocess, sys

def twice(x):
    return 2 * x

def add_one(shared):
    with shared.get_lock():
        shared.value += 1

def use_default_pool():
    with concurrent.futures.ProcessPoolExecutor() as pool:
        return pool.submit(twice, 1).result()

def use_spawned_pool():
    with multiprocessing.get_context("spawn").Pool(1) as pool:
        return pool.apply(twice, [1])

def use_loky_pool():
    from joblib.externals.loky import get_reusable_executor
    pool = get_reusable_executor(1)
    return pool.submit(twice, pool.submit(abs, -1).result()).result()

def use_shared_value():
    shared = multiprocessing.Value("i", 1)
    process = multiprocessing.Process(target=add_one, args=[shared])
    process.start()
    process.join()
    return shared.value

def use_shared_memory():
    from multiprocessing.shared_memory import SharedMemory
    first = SharedMemory(create=True, size=1)
    first.buf[0] = 2
    second = SharedMemory(first.name)
    return second.buf[0]

def use_event_loop():
    return asyncio.run(asyncio.sleep(0, 2))

def use_database():
    with sqlite3.connect("file.db") as db:
        db.executescript("create table t(x); insert into t values (2)")
        return db.execute("select x from t").fetchone()[0]

def move_files():
    pathlib.Path("a").mkdir()
    pathlib.Path("a/x").write_text("2")
    shutil.copytree("a", "b")
    os.rename("b/x", "x")
    return int(pathlib.Path("x").read_text())

def run_another_python():
    return int(subprocess.check_output([sys.executable, "-c", "import json; print(2)"]))

def kill_a_subprocess():
    try:
        subprocess.run(["sleep", "600"], timeout=0.01)
    except subprocess.TimeoutExpired:
        return 2
"""
OPERATIONS = re.findall(r"^def (\w+)\(\):", SOURCE, re.MULTILINE)


@pytest.fixture(scope="module")
def loaded_program():
    # A spawned pool imports the module by name, so the parser adds this file to every script.
    program = Program("work", (Cell("renamed.py", SOURCE),), {"work.py": SOURCE.encode()})
    with (
        closing(RuntimePool()) as pool,
        pool.get_runtime().load_program(program, Limits(time=9, memory=512), seed=0) as loaded,
    ):
        yield loaded


@pytest.mark.parametrize("name", OPERATIONS)
def test_operation_succeeds_under_confinement(loaded_program, name):
    with Session(loaded_program, time_limit=20) as session:
        assert session.lookup_name(name)() == 2
