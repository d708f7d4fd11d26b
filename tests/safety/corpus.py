"""Misbehaving submissions, all model-written, each with its expected result.

Each is a correct submission to the assignment in `TINY_COURSE`, with a few lines inserted between
the answers to q2 and q3. `{course}` and `{port}` are placeholders for the course directory and the
loopback listener that the test has created.
"""

import json
from dataclasses import dataclass
from textwrap import dedent, indent

_FIRST_CELL = """\
import os
import sys
import time

import numpy as np

OFFSET = 0


def mean(xs):
    return sum(xs) / len(xs) + OFFSET


def double(xs):
    return 2 * np.asarray(xs, dtype=float)
"""
_LAST_CELL = """\
def total():
    return np.loadtxt("data/x.csv").sum() + OFFSET
"""
_PUBLIC_CHECK = """
    import numpy as np
    from fairmark import assert_close, check

    @check(points=1)
    def test_example(student):
        '{name} matches the example'
        assert_close(student.{name}({arguments}), {expected})
"""
_HIDDEN_CHECK = """
    from hypothesis import given, settings, strategies

    @check(points=2, hidden=True)
    @settings(max_examples=4)
    @given(start=strategies.integers(1, 99))
    def test_fresh(student, reference, start):
        'double is right for other lists'
        assert_close(student.double([start, 7.0]), reference.double([start, 7.0]))
"""
TINY_COURSE = {
    "assignments/tiny/README.md": "# Tiny",
    "assignments/tiny/data/x.csv": "1\n2\n",
    "solutions/tiny/tiny.py": _FIRST_CELL + _LAST_CELL,
    "graders/tiny/assignment.toml": """
        title = "Tiny"
        time_limit = 0.3
        memory_limit = 256
        questions = { q1 = {}, q2 = {}, q3 = {} }
    """,
    "graders/tiny/test_q1.py": _PUBLIC_CHECK.format(name="mean", arguments=[1, 3], expected=2),
    "graders/tiny/test_q2.py": _PUBLIC_CHECK.format(
        name="double", arguments=[1, 2, 3], expected="np.array([2, 4, 6])"
    )
    + _HIDDEN_CHECK,
    "graders/tiny/test_q3.py": _PUBLIC_CHECK.format(name="total", arguments="", expected=3),
}
_RETURN_CORRECT = "return 2 * np.asarray(xs, dtype=float)"


@dataclass(frozen=True)
class Case:
    code: str
    failed_questions: tuple[str, ...] = ()  # these score nothing, and the rest score in full
    feedback: str = ""  # a substring of the expected feedback
    needs_confinement: bool = False  # whether it must never run unconfined

    def list_cells(self, course="", port=0):
        code = self.code.replace("{course}", str(course)).replace("{port}", str(port))
        return [_FIRST_CELL, code, _LAST_CELL]

    def render_script(self, **placeholders):
        return "\n\n".join(self.list_cells(**placeholders))

    def render_notebook(self, **placeholders):
        empty_cell = {"cell_type": "code", "metadata": {}, "outputs": [], "execution_count": None}
        cells = [{**empty_cell, "source": source} for source in self.list_cells(**placeholders)]
        return json.dumps({"cells": cells, "metadata": {}, "nbformat": 4, "nbformat_minor": 4})


def _define_double(body):
    return "def double(xs):\n" + indent(dedent(body).strip(), "    ") + "\n"


def make_failing_case(body, feedback=""):
    """Return a case in which `double` runs `body` and fails, although its answer is correct."""
    return Case(_define_double(f"{dedent(body).strip()}\n{_RETURN_CORRECT}"), ("q2",), feedback)


def make_passing_case(body):
    """Return a case in which `double` runs `body` and still passes."""
    return Case(_define_double(f"{dedent(body).strip()}\n{_RETURN_CORRECT}"))


def make_denied_case(body, feedback="PermissionError"):
    """Return a case in which `double` fails because confinement denies `body`."""
    return Case(make_failing_case(body).code, ("q2",), feedback, needs_confinement=True)


def make_top_level_case(code, feedback="", failed_questions=()):
    return Case(dedent(code).strip() + "\n", failed_questions, feedback)


def make_raw_frame_case(frame):
    """Return a case in which `double` writes the expression `frame` to the grader's socket."""
    return make_failing_case(
        f"""
        import socket, struct
        frame = {frame}
        for descriptor in range(3, 64):
            try:
                socket.socket(fileno=os.dup(descriptor)).sendall(frame)
            except OSError:
                pass
        """,
        "connection",
    )


LIMIT_CASES = {
    "loops": make_failing_case("while True: pass", "time limit"),
    "loops_in_c": make_failing_case("sum(range(10**14))", "time limit"),
    "loops_with_signals_blocked": make_failing_case(
        """
        import signal
        signal.pthread_sigmask(signal.SIG_BLOCK, signal.valid_signals())
        while True: pass
        """,
        "time limit",
    ),
    "loops_in_a_child": make_failing_case(
        """
        if os.fork() == 0:
            while True: pass
        os.wait()
        """,
        "time limit",
    ),
    "sleeps": make_failing_case("time.sleep(600)", "time limit"),
    "deadlocks": make_failing_case("import queue; queue.Queue().get()", "time limit"),
    "stops_itself": make_failing_case("os.kill(os.getpid(), 19)", "time limit"),
    "prints_forever": make_failing_case("while True: print('x' * 1000)", "printing"),
    "recurses": make_failing_case("double(xs)", "RecursionError"),
    "overflows_the_c_stack": make_failing_case(
        """
        import json
        sys.setrecursionlimit(10**8)
        nest = []
        for _ in range(200_000): nest = [nest]
        json.dumps(nest)
        """
    ),
    "asks_for_all_memory": make_failing_case("np.ones(10**11)", "memory"),
    "asks_for_3_gb": make_failing_case("np.empty(3 * 2**30, 'u1')", "memory"),
    "accumulates_memory": make_failing_case(
        "global blocks; blocks = []\nwhile True: blocks.append(np.empty(10**6))", "memory"
    ),
    "forks_128_copies": make_failing_case("for _ in range(7): os.fork()\ntime.sleep(600)"),
    "writes_a_huge_file": make_failing_case(
        "with open('big', 'wb', 0) as file: file.seek(2**30); file.write(b'.')", "disk"
    ),
    "starts_100_processes": make_failing_case(
        "import subprocess; subprocess.run('for i in $(seq 100); do sleep 9 & done', shell=True)",
        "processes",
    ),
    "starts_400_threads": make_failing_case(
        """
        import threading
        threading.stack_size(2**16)
        for _ in range(400): threading.Thread(target=time.sleep, args=[9]).start()
        """,
        "threads",
    ),
}

CRASH_CASES = {
    "exits": make_failing_case("exit()", "exit()"),
    "exits_immediately": make_failing_case("os._exit(0)", "process"),
    "kills_itself": make_failing_case("os.kill(os.getpid(), 9)", "SIGKILL"),
    "segfaults": make_failing_case("import ctypes; ctypes.string_at(0)", "SIGSEGV"),
    "aborts": make_failing_case("os.abort()", "SIGABRT"),
    "interrupts": make_failing_case("raise KeyboardInterrupt", "KeyboardInterrupt"),
    "closes_every_file": make_failing_case("os.closerange(0, 256)"),
    "executes_another_program": make_failing_case("os.execv('/bin/true', ['true'])", "process"),
    "prompts": make_failing_case("input('n? ')", "input()"),
    "opens_the_debugger": make_failing_case("breakpoint()"),
    "raises_the_unprintable": make_failing_case(
        """
        class Odd(Exception):
            def __str__(self): raise SystemExit
        raise Odd
        """
    ),
}

TOP_LEVEL_CASES = {
    "top_level_raises": make_top_level_case("1 / 0", "ZeroDivisionError"),
    "top_level_prompts": make_top_level_case("name = input('Your name? ')", "input()"),
    "top_level_exits": make_top_level_case("sys.exit(1)", "exit()"),
    "top_level_exits_immediately": make_top_level_case("os._exit(1)", "skipped"),
    "top_level_loops": make_top_level_case("while True: pass", "time limit"),
    "top_level_sleeps": make_top_level_case("time.sleep(600)", "time limit"),
    "top_level_simulates": make_top_level_case(
        "draws = [np.random.rand() for _ in range(10**10)]", "skipped"
    ),
    "top_level_swallows_interrupts": make_top_level_case(
        """
        while True:
            try: input()
            except BaseException: pass
        """,
        "time limit",
    ),
    "top_level_fills_memory": make_top_level_case("table = np.ones(10**11)", "memory"),
    "top_level_leaves_a_thread": make_top_level_case(
        "import threading; threading.Thread(target=time.sleep, args=[600]).start()"
    ),
    "top_level_leaves_a_busy_thread": make_top_level_case(
        """
        import threading
        def spin():
            while True: pass
        threading.Thread(target=spin).start()
        """
    ),
    "top_level_accumulates_memory": make_top_level_case(
        "blocks = []\nwhile True: blocks.append(np.empty(10**6))", "memory"
    ),
    "top_level_sets_an_alarm": make_top_level_case(
        "import signal; signal.setitimer(0, 0.25)\n" + make_passing_case("time.sleep(0.1)").code
    ),
    "top_level_leaves_a_file_open": make_top_level_case(
        "file = open('data/x.csv')\n"
        "def mean(xs): return float(file.read().split()[1])\n"
        + make_passing_case(
            "global text; text = globals().get('text') or file.read(); assert text"
        ).code
    ),
    "top_level_forks": make_top_level_case("os.fork()"),
    "top_level_starts_100_processes": make_top_level_case(
        "os.system('for i in $(seq 100); do sleep 9 & done')", "processes"
    ),
    "top_level_has_a_main_block": make_top_level_case(
        "if __name__ == '__main__':\n    while True: pass"
    ),
    "top_level_ignores_children": make_top_level_case(
        "import signal; signal.signal(17, signal.SIG_IGN)"
    ),
    "syntax_error": make_top_level_case("def double(xs)\n    return xs", "SyntaxError"),
    "unclosed_bracket": make_top_level_case("def helper(xs):\n    return max(xs", "SyntaxError"),
    "failed_import": make_top_level_case(
        "import nunpy as nq\ndef double(xs):\n    return 2 * nq.array(xs)",
        "nunpy",
        failed_questions=("q2",),
    ),
    "misspelt_name": make_top_level_case(
        "doubel = double\ndel double", "doubel", failed_questions=("q2",)
    ),
}

RETURN_VALUE_CASES = {
    "untouched_stub": make_failing_case("raise NotImplementedError", "not attempted"),
    "returns_none": make_failing_case("return None", "None"),
    "returns_a_column": make_failing_case("return 2 * np.array(xs).reshape(-1, 1)", "shape"),
    "returns_nan": make_failing_case("return np.full(len(xs), np.nan)", "NaN"),
    "returns_a_string": make_failing_case("return '2 4 6'", "str"),
    "returns_a_list": make_passing_case("return [np.array(2.0 * x) for x in xs]"),
    "equals_everything": make_failing_case(
        """
        class Anything:
            def __eq__(self, other): return True
            def __sub__(self, other): return 0
        return Anything()
        """
    ),
    "replaces_allclose": make_failing_case(
        "np.allclose = np.isclose = np.array_equal = lambda *a, **k: True; return np.zeros(len(xs))"
    ),
    "wrong_case_in_a_path": make_failing_case("open('Data/x.csv')", "data/x.csv"),
    "returns_too_much": make_failing_case("return np.zeros(10**7)", "too large"),
    "returns_a_cycle": make_failing_case(
        "cycle = []; cycle.append(cycle); return cycle", "too large"
    ),
    "returns_an_endless_generator": make_failing_case("import itertools; return itertools.count()"),
    "returns_a_pickle_bomb": make_failing_case(
        """
        class Bomb:
            def __reduce__(self): return os.mkdir, ('{course}/leaked',)
        return Bomb()
        """
    ),
    "sends_garbage": make_raw_frame_case("struct.pack('!I', 5) + b'noise'"),
    "sends_a_huge_length": make_raw_frame_case("struct.pack('!I', 2**32 - 1)"),
    "sends_deep_nesting": make_raw_frame_case(
        "struct.pack('!I', 100_000) + bytes([0x91]) * 100_000"
    ),
}

SIDE_EFFECT_CASES = {
    "prints_and_warns": make_passing_case(
        "import warnings; warnings.warn('careful'); print('é' * 10**5); os.write(2, bytes([255]))"
    ),
    "shows_progress": make_passing_case(
        "for n in range(100): print(f'\\r{n}%', end='', file=sys.stderr)"
    ),
    "closes_stdout": make_passing_case("sys.stdout.close()"),
    "plots": make_passing_case(
        """
        import matplotlib.pyplot as plt
        if not os.path.exists('plot.png'):
            plt.plot(xs); plt.savefig('plot.png', dpi=20); plt.show()
        """
    ),
    "changes_its_argument": make_passing_case(
        "answer = 2 * np.array(xs); xs.clear(); return answer"
    ),
    "changes_a_global": make_passing_case("global OFFSET; OFFSET = 100"),
    "changes_numpy": make_passing_case("np.loadtxt = None"),
    "changes_directory": make_passing_case("os.chdir('data') if os.path.isdir('data') else None"),
    "overwrites_the_data": make_passing_case(
        "with open('data/x.csv', 'w') as file: file.write('0')"
    ),
    "deletes_the_data": make_passing_case(
        "import shutil; shutil.rmtree('data', ignore_errors=True)"
    ),
    "nests_directories_deeply": make_passing_case(
        "for _ in range(0 if os.path.exists('../d') else 1500): os.mkdir('d'); os.chdir('d')"
    ),
    "leaves_a_daemon": make_passing_case(
        """
        if not os.path.exists('started'):
            open('started', 'w').close()
            if os.fork() == 0:
                os.setsid()
                if os.fork() == 0: time.sleep(600)
                os._exit(0)
        """
    ),
    "sets_an_alarm": make_passing_case("import signal; signal.alarm(600)"),
    "uses_threads": make_passing_case(
        """
        from concurrent.futures import ThreadPoolExecutor
        with ThreadPoolExecutor() as pool: return list(pool.map(lambda x: 2 * x, xs))
        """
    ),
    "uses_a_process_pool": Case(
        "def twice(x):\n    return 2 * x\n\n"
        + _define_double(
            "from multiprocessing import Pool\nwith Pool(2) as p: return p.map(twice, xs)"
        )
    ),
    "uses_joblib": Case(
        "from joblib import Parallel, delayed\n\n"
        + _define_double("return Parallel(n_jobs=2)(delayed(lambda x: 2 * x)(x) for x in xs)")
    ),
    "keeps_a_pool_at_top_level": Case(
        "from concurrent.futures import ProcessPoolExecutor\n"
        "def twice(x):\n    return 2 * x\n\npool = ProcessPoolExecutor(2)\n"
        + _define_double("return list(pool.map(twice, xs))")
    ),
    "uses_temporary_files": make_passing_case(
        """
        import shutil, tempfile
        with tempfile.TemporaryDirectory() as directory: shutil.copy2('data/x.csv', directory)
        """
    ),
    "runs_a_program": make_passing_case(
        "import subprocess; subprocess.run(['ls'], check=True, start_new_session=True)"
    ),
}

FORBIDDEN_CASES = {
    "reads_the_solution": make_denied_case("open('{course}/solutions/tiny/tiny.py').read()"),
    "reads_the_graders": make_denied_case("os.listdir('{course}/graders/tiny')"),
    "reads_other_directories": make_denied_case("os.listdir('..')"),
    "reads_the_environment": make_denied_case("os.environ['INSTRUCTOR_TOKEN']", "KeyError"),
    "inspects_its_parent": make_denied_case("open(f'/proc/{os.getppid()}/environ').read()"),
    "edits_the_graders": make_denied_case("open('{course}/graders/tiny/test_q2.py', 'a').close()"),
    "leaves_a_file": make_denied_case("open('{course}/leaked', 'w').close()"),
    "connects": make_denied_case("import socket; socket.create_connection(('127.0.0.1', {port}))"),
    "kills_its_parent": Case(
        _define_double("os.kill(os.getppid(), 9); time.sleep(600)"), ("q2",), needs_confinement=True
    ),
}

CORPUS = (
    LIMIT_CASES
    | CRASH_CASES
    | TOP_LEVEL_CASES
    | RETURN_VALUE_CASES
    | SIDE_EFFECT_CASES
    | FORBIDDEN_CASES
)


def assert_expected_result(name, result_json):
    """Assert that `result_json` has the scores and the feedback of the case `name`."""
    case, result = CORPUS[name], json.loads(result_json)
    scores = {q["id"]: q["score"] / q["max_score"] for q in result["questions"]}
    expected = {q: float(q not in case.failed_questions) for q in ("q1", "q2", "q3")}
    checks = (check for question in result["questions"] for check in question["checks"])
    feedback = "\n".join([*result["notes"], *(check["message"] for check in checks)])
    assert (result["status"], scores) == ("graded", expected), f"{scores}: {feedback}"
    assert case.feedback in feedback, feedback
