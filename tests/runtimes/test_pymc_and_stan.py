"""Real PyMC and real Stan, in the confined sandbox where this machine has one."""

import math
import textwrap
from contextlib import closing, contextmanager

import numpy as np
import pytest
from scipy import stats

from fairmark import Mismatch, assert_draws, assert_model
from fairmark.model.document import Cell
from fairmark.model.execution_error import ExecutionError
from fairmark.runtimes import stan_cache
from fairmark.runtimes.loaded_program import Limits
from fairmark.runtimes.pool import RuntimePool
from fairmark.runtimes.program import Program
from fairmark.runtimes.session import Session
from fairmark.sandbox import confinement
from fairmark.sandbox.spawn_launcher import SpawnLauncher

pytestmark = pytest.mark.extras

GOALS = np.array([4, 7, 3, 2, 3])
POSTERIOR = stats.gamma(20, scale=1 / 5.25)
POINTS = [{"lam": lam} for lam in (0.5, 2, 3.8, 9, 0, -1)]
STAN = """
data { int N; array[N] int y; }
parameters { real<lower=0> lam; }
model { lam ~ gamma(1, 0.25); y ~ poisson(lam); }
"""
PYMC_SOURCE = """
def model(y, name="", **options):
    import pymc as pm

    with pm.Model(name) as goals:
        pm.Poisson("y", pm.Gamma("lam", 1, 0.25, **options), observed=y)
    return goals
"""


def compute_log_density(lam):
    return POSTERIOR.logpdf(lam)


@pytest.fixture(scope="module")
def cache_directory(tmp_path_factory):
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("XDG_CACHE_HOME", str(directory := tmp_path_factory.mktemp("cache")))
        yield directory / "fairmark" / "stan"


@pytest.fixture(scope="module")
def runtime(cache_directory):
    with closing(RuntimePool(confined=not confinement.get_unsupported_reason())) as pool:
        yield pool.get_runtime()


@contextmanager
def load_submission(runtime, source, time_limit=60, files=None):
    """Load `source` and `files` in `runtime`, and yield a session's `lookup_name`."""
    cells = (Cell("stan.py", f"STAN = {STAN!r}"), Cell("answer.py", textwrap.dedent(source)))
    program = Program("answer", cells, files or {})
    with (
        runtime.load_program(program, Limits(time=2, memory=2048), seed=0) as loaded,
        Session(loaded, time_limit) as session,
    ):
        yield session.lookup_name


def test_a_pymc_model_whose_import_is_slower_than_the_time_limit(runtime):
    with load_submission(runtime, PYMC_SOURCE, time_limit=2.5) as lookup_name:
        assert_model(lookup_name("model")(GOALS), compute_log_density, POINTS)


def test_pymc_models_with_names_starting_values_and_mistakes(runtime):
    with load_submission(runtime, PYMC_SOURCE) as lookup_name:
        model = lookup_name("model")
        assert_model(model(GOALS, "goals", initval=[3.0], shape=1), compute_log_density, POINTS)
        with pytest.raises(Mismatch, match="wrong by more than a constant"):
            assert_model(model(GOALS[1:]), compute_log_density, POINTS)
        with pytest.raises(ExecutionError, match=r"free variables are \['lam', 'y'\], but must be"):
            assert_model(model(None), compute_log_density, POINTS)


@pytest.mark.parametrize(
    "sampling",
    [
        "pm.sample(3000, random_seed=rng)",
        "pm.sample(1500, chains=4, nuts_sampler='nutpie').posterior",
        "pm.sample(1500, chains=4, cores=1, return_inferencedata=False)",
        "nutpie.sample(nutpie.compile_pymc_model(pm.modelcontext(None)))",
    ],
)
def test_pymc_draws_with_time_to_compile(runtime, sampling):
    source = f"{PYMC_SOURCE}\nimport nutpie, pymc as pm\n"
    source += f"def sample(y, rng):\n with model(y): return {sampling}"
    with load_submission(runtime, source, time_limit=2) as lookup_name:
        assert_draws(lambda rng: lookup_name("sample")(GOALS, rng), {"lam": POSTERIOR})


def test_only_a_call_that_samples_gets_more_time(runtime):
    source = """
        from pymc import Normal, draw
        def sample(): return draw(Normal.dist(), 3)
        def spin():
            while True: pass
    """
    with load_submission(runtime, source, time_limit=0.5) as lookup_name:
        assert lookup_name("sample")().shape == (3,)
        with pytest.raises(ExecutionError, match=r"time limit of 0\.5 s"):
            lookup_name("spin")()


STAN_PAIR_SOURCE = "def model(y, source=STAN): return source, {'N': len(y), 'y': y}"


def test_a_stan_program_compiles_outside_the_time_limit_and_is_cached(
    runtime, cache_directory, monkeypatch
):
    with load_submission(runtime, STAN_PAIR_SOURCE, time_limit=2) as lookup_name:
        assert_model(lookup_name("model")(GOALS), compute_log_density, POINTS)
    assert cache_directory.stat().st_mode & 0o077 == 0

    monkeypatch.setattr(stan_cache, "MAX_BUILDS", 0)
    with load_submission(runtime, STAN_PAIR_SOURCE, time_limit=2) as lookup_name:
        reformatted = "// Goals\n" + STAN.replace("; ", ";\n    ")
        assert_model(lookup_name("model")(GOALS, reformatted), compute_log_density, POINTS)
        with pytest.raises(ExecutionError, match="different programs"):
            lookup_name("model")(GOALS, STAN.replace("0.25", "4"))


def test_stan_errors_reach_the_student(runtime):
    with load_submission(runtime, STAN_PAIR_SOURCE) as lookup_name:
        model = lookup_name("model")
        with pytest.raises(ExecutionError, match=r"(?s)does not compile.*line 4"):
            model(GOALS, STAN.replace("poisson", "poison"))
        with pytest.raises(ExecutionError, match="int variable contained non-int values"):
            model(GOALS + 0.5)(lam=1.0)
        with pytest.raises(
            ExecutionError, match=r"parameters are \['lam'\], but must be \['rate'\]"
        ):
            model(GOALS)(rate=1.0)


STAN_SAMPLER_SOURCE = """
import os
from cmdstanpy import CmdStanModel

MODEL = CmdStanModel(stan_file="goals.stan")

def sample(y, rng):
    return MODEL.sample({"N": len(y), "y": y}, seed=int(rng.integers(2**31)), iter_sampling=2000)

def corrupt_executable():
    with open(MODEL.exe_file, "wb") as file:
        file.write(b"corrupt")

def list_directory(directory):
    return os.listdir(directory)
"""
STAN_FILES = {"goals.stan": b"#include body.stan\n", "body.stan": STAN.encode()}


def test_stan_draws_after_another_submission_corrupts_its_executable(runtime):
    with load_submission(runtime, STAN_SAMPLER_SOURCE, files=STAN_FILES) as lookup_name:
        lookup_name("corrupt_executable")()
    with load_submission(runtime, STAN_SAMPLER_SOURCE, files=STAN_FILES) as lookup_name:
        assert lookup_name("sample")(GOALS, np.random.default_rng(1))["lam"].shape == (4, 2000)
        assert_draws(lambda rng: lookup_name("sample")(GOALS, rng), {"lam": POSTERIOR})


@pytest.mark.skipif(bool(confinement.get_unsupported_reason()), reason="needs confinement")
def test_the_cache_is_unreadable_by_submissions(runtime, cache_directory):
    with (
        load_submission(runtime, STAN_SAMPLER_SOURCE, files=STAN_FILES) as lookup_name,
        pytest.raises(ExecutionError, match="PermissionError"),
    ):
        lookup_name("list_directory")(str(cache_directory))


def test_stan_works_in_a_spawned_process(cache_directory):
    with (
        closing(RuntimePool(confined=False, launcher_type=SpawnLauncher)) as pool,
        load_submission(pool.get_runtime(), STAN_PAIR_SOURCE, time_limit=5) as lookup_name,
    ):
        assert lookup_name("model")(GOALS)(lam=-1.0) == -math.inf


def test_a_live_pymc_model_needs_no_sandbox():
    exec(PYMC_SOURCE, names := {})
    assert_model(names["model"](GOALS), compute_log_density, POINTS)
    assert_draws(
        lambda rng: __import__("pymc").sample(4000, model=names["model"](GOALS), random_seed=rng),
        {"lam": POSTERIOR},
    )
