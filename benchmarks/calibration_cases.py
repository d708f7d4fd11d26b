"""Right and wrong answers whose true precision is known, for calibrate.py.

The right ones are only just precise enough, since that is where false failures are likeliest.
"""

from collections.abc import Callable
from dataclasses import dataclass
from functools import partial

import numpy as np
from scipy import signal, special, stats

from fairmark import Grid, assert_draws, assert_estimate, assert_rate, assert_sample

ESS = 1000
DRAW_COUNT = 4000

Simulation = Callable[[np.random.Generator], object]


@dataclass
class CalibrationCase:
    """An answer `run`, and the `assertion` that tests it. `name` also seeds its trials.

    A case that is slow or less important is not `is_main`, and gets a tenth of the trials. With
    `fixed_seed`, every run repeats the first.
    """

    assertion: partial[None]
    name: str
    run: Simulation
    is_main: bool = True
    fixed_seed: bool = False


def draw_ar1_chains(rng, shape=DRAW_COUNT, ess=ESS):
    """Draw stationary standard normal AR(1) chains of `shape`, whose mean has this `ess`."""
    autocorrelation_time = np.prod(shape) / ess
    rho = (autocorrelation_time - 1) / (autocorrelation_time + 1)
    noise = rng.normal(size=shape)
    noise[..., 1:] *= np.sqrt(1 - rho**2)
    return signal.lfilter([1], [1, -rho], noise)


def repeat_states(rng, draws, ess=ESS):
    """Repeat `draws` as Metropolis does, so that every function of the chain has this `ess`."""
    steps = np.arange(draws.shape[-1])
    moves = rng.random(steps.size) < 2 / (steps.size / ess + 1)
    return draws[..., np.maximum.accumulate(steps * moves)]


class RandomWalk:
    """Metropolis on a standard normal with step 2.4: 4,400 draws have an ESS of 1,000."""

    def __init__(self):
        self.chains = []

    def __call__(self, rng):
        if not self.chains:  # many chains at once, for speed
            states = np.empty((4400, 500))
            x = rng.normal(size=500)
            for state in states:
                proposal = rng.normal(x, 2.4)
                accept = (proposal**2 - x**2) / 2 < rng.exponential(size=500)
                x = state[:] = np.where(accept, proposal, x)
            self.chains = list(states.T)
        return self.chains.pop()


def correlate_pair(noise, r):
    """Transform the two rows of standard normal `noise` to have the correlation `r`."""
    return {"a": noise[0], "b": r * noise[0] + np.sqrt(1 - r**2) * noise[1]}


def make_funnel(noise, slope=0.2):
    """Transform the two rows of `noise` so that the log sd of one has this `slope` in the other.

    The default is the funnel of a normal model's mean and sd, given a dozen observations.
    """
    return {"a": noise[0] * np.exp(slope * noise[1]), "b": noise[1]}


def draw_mixed_chain(rng, p=(0.6, 0.3, 0.1)):
    """Draw a chain of a continuous parameter and a discrete one with the probabilities `p`."""
    m = rng.choice([8, 9, 10], DRAW_COUNT, p=p)
    m, lam = repeat_states(rng, np.array([m, rng.gamma(m - 5)]))
    return {"lam": lam, "m": m}


def draw_two_chains(rng):
    return repeat_states(rng, rng.normal(size=(2, DRAW_COUNT)))


def shuffle_draws(rng, draws):
    return {name: rng.permutation(values) for name, values in draws.items()}


def estimate_weighted_mean(rng):
    """Estimate the mean of Normal(1, 1) by self-normalised importance sampling of Normal(0, 1)."""
    x = rng.normal(size=DRAW_COUNT)
    return special.softmax(x) @ x


def simulate_coverages(rng):
    return np.mean(rng.random((ESS, 1)) < COVERAGE, axis=0)


COVERAGE = np.array([1e-5, 0.002, 0.05, 0.3481, 0.7937, 0.9502, 0.9944, 0.9998])
AXIS = np.linspace(-6, 6, 161)
RIDGE = Grid(lambda a, b: -(a**2 + 1.96 * a * b + b**2) / (2 * (1 - 0.98**2)), a=AXIS, b=AXIS)
FUNNEL = Grid(
    lambda a, b: stats.norm.logpdf(a, 0, np.exp(0.2 * b)) - b**2 / 2, a=1.5 * AXIS, b=AXIS
)
MIXED = Grid(
    lambda lam, m: stats.gamma.logpdf(lam, m - 5) + np.log([0.6, 0.3, 0.1])[m - 8],
    lam=np.linspace(0, 25, 201),
    m=[8, 9, 10],
)
PREDICTIVE = stats.nbinom(20, 5.25 / 6.25)  # Poisson counts with a Gamma(20, 5.25) rate
SE = ESS**-0.5


def bind_rate(p):
    return partial(assert_rate, p=p, n=ESS)


def bind_estimate(value, se):
    return partial(assert_estimate, value=value, se=se)


def bind_sample(target, size=ESS):
    return partial(assert_sample, target=target, size=size)


def bind_draws(target):
    return partial(assert_draws, target=target)


def make_minor_case(*args, **options):
    return CalibrationCase(*args, is_main=False, **options)


def draw_normal_chain(rng):
    return repeat_states(rng, rng.normal(size=DRAW_COUNT))


def draw_gamma_chain(rng, shape=2):
    return repeat_states(rng, rng.gamma(shape, size=DRAW_COUNT))


def draw_t_chain(rng):
    return repeat_states(rng, rng.standard_t(3, DRAW_COUNT))


NORMAL = stats.norm()
SKEWED = stats.gamma(2)
HEAVY_TAILED = stats.t(3)

RIGHT_ANSWERS = [
    CalibrationCase(bind_rate(0.95), "independent", lambda rng: rng.binomial(ESS, 0.95) / ESS),
    CalibrationCase(
        bind_rate(0.95),
        "autocorrelated",
        lambda rng: np.mean(repeat_states(rng, rng.random(DRAW_COUNT)) < 0.95),
    ),
    CalibrationCase(
        bind_rate(COVERAGE), "skewed: 8 dependent rates, 0.00001 to 0.9998", simulate_coverages
    ),
    CalibrationCase(
        bind_rate(stats.cauchy.sf(100)),
        "heavy-tailed: Cauchy draws above 100",
        lambda rng: np.mean(rng.standard_cauchy(ESS) > 100),
    ),
    CalibrationCase(
        bind_rate(0.95), "fixed seed", lambda rng: rng.binomial(ESS, 0.95) / ESS, fixed_seed=True
    ),
    CalibrationCase(bind_estimate(0, SE), "independent", lambda rng: rng.normal(size=ESS).mean()),
    CalibrationCase(
        bind_estimate(0, SE), "autocorrelated", lambda rng: draw_ar1_chains(rng).mean()
    ),
    CalibrationCase(
        bind_estimate(np.exp(0.5), np.sqrt(np.e**2 - np.e) * SE),
        "skewed: log-normal",
        lambda rng: rng.lognormal(size=ESS).mean(),
    ),
    CalibrationCase(
        bind_estimate(0, np.sqrt(3) * SE),
        "heavy-tailed: t(3)",
        lambda rng: rng.standard_t(3, ESS).mean(),
    ),
    CalibrationCase(
        bind_estimate(1, np.sqrt(2 * np.e / DRAW_COUNT)),
        "self-normalised importance",
        estimate_weighted_mean,
    ),
    CalibrationCase(bind_estimate(0, 1), "fixed seed", lambda rng: rng.normal(), fixed_seed=True),
    CalibrationCase(bind_sample(NORMAL), "independent", lambda rng: rng.normal(size=ESS)),
    CalibrationCase(
        bind_sample(NORMAL), "autocorrelated: sorted", lambda rng: np.sort(rng.normal(size=ESS))
    ),
    CalibrationCase(
        bind_sample(stats.gamma(0.5)), "skewed: Gamma(0.5)", lambda rng: rng.gamma(0.5, size=ESS)
    ),
    CalibrationCase(
        bind_sample(stats.cauchy()), "heavy-tailed: Cauchy", lambda rng: rng.standard_cauchy(ESS)
    ),
    make_minor_case(
        bind_sample(PREDICTIVE),
        "predicted counts",
        lambda rng: rng.poisson(rng.gamma(20, 1 / 5.25, ESS)),
    ),
    make_minor_case(
        bind_sample(RIDGE),
        "correlation -0.98",
        lambda rng: correlate_pair(rng.normal(size=(2, ESS)), -0.98),
    ),
    CalibrationCase(
        partial(assert_draws, target=NORMAL, min_draws=ESS),
        "independent",
        lambda rng: rng.normal(size=ESS),
    ),
    CalibrationCase(bind_draws(NORMAL), "autocorrelated: random-walk Metropolis", RandomWalk()),
    CalibrationCase(bind_draws(SKEWED), "skewed: Gamma(2), sticky", draw_gamma_chain),
    CalibrationCase(bind_draws(HEAVY_TAILED), "heavy-tailed: t(3), sticky", draw_t_chain),
    CalibrationCase(bind_draws(NORMAL), "fixed seed, sticky", draw_normal_chain, fixed_seed=True),
    make_minor_case(
        bind_draws(NORMAL),
        "32 walkers, interleaved",
        lambda rng: draw_ar1_chains(rng, (32, 1000)).T.ravel(),
    ),
    make_minor_case(
        bind_draws(RIDGE),
        "correlation -0.98, sticky",
        lambda rng: correlate_pair(draw_two_chains(rng), -0.98),
    ),
    make_minor_case(
        bind_draws(FUNNEL), "funnel, sticky", lambda rng: make_funnel(draw_two_chains(rng))
    ),
    make_minor_case(bind_draws(MIXED), "continuous and discrete, sticky", draw_mixed_chain),
]

WRONG_ANSWERS = [
    CalibrationCase(
        bind_rate(0.5), "0.2 sd shift: 0.6 for 0.5", lambda rng: rng.binomial(ESS, 0.6) / ESS
    ),
    CalibrationCase(
        bind_rate(0.95), "0.2 sd shift: 0.906 for 0.95", lambda rng: rng.binomial(ESS, 0.9064) / ESS
    ),
    CalibrationCase(bind_estimate(0, SE), "0.2 sd shift", lambda rng: rng.normal(0.2, SE)),
    make_minor_case(bind_sample(NORMAL), "0.2 sd shift", lambda rng: rng.normal(0.2, 1, ESS)),
    make_minor_case(bind_sample(NORMAL), "15% too wide", lambda rng: rng.normal(0, 1.15, ESS)),
    make_minor_case(bind_sample(NORMAL), "15% too narrow", lambda rng: rng.normal(0, 0.85, ESS)),
    make_minor_case(
        bind_sample(PREDICTIVE, DRAW_COUNT),
        "plug-in mean, 4,000 counts",
        lambda rng: rng.poisson(3.81, DRAW_COUNT),
    ),
    make_minor_case(bind_draws(NORMAL), "0.2 sd shift", lambda rng: draw_normal_chain(rng) + 0.2),
    make_minor_case(bind_draws(NORMAL), "15% too wide", lambda rng: draw_normal_chain(rng) * 1.15),
    make_minor_case(
        bind_draws(NORMAL), "15% too narrow", lambda rng: draw_normal_chain(rng) * 0.85
    ),
    make_minor_case(
        bind_draws(SKEWED),
        "skewed, 0.2 sd shift",
        lambda rng: draw_gamma_chain(rng) + 0.2 * np.sqrt(2),
    ),
    make_minor_case(
        bind_draws(SKEWED),
        "skewed, 15% too wide",
        lambda rng: (draw_gamma_chain(rng) - 2) * 1.15 + 2,
    ),
    make_minor_case(
        bind_draws(SKEWED),
        "skewed, 15% too narrow",
        lambda rng: (draw_gamma_chain(rng) - 2) * 0.85 + 2,
    ),
    make_minor_case(
        bind_draws(HEAVY_TAILED),
        "heavy-tailed, 0.2 sd shift",
        lambda rng: draw_t_chain(rng) + 0.2 * np.sqrt(3),
    ),
    make_minor_case(
        bind_draws(HEAVY_TAILED), "heavy-tailed, 15% too wide", lambda rng: draw_t_chain(rng) * 1.15
    ),
    make_minor_case(
        bind_draws(HEAVY_TAILED), "heavy-tailed, 25% too wide", lambda rng: draw_t_chain(rng) * 1.25
    ),
    make_minor_case(
        bind_draws(FUNNEL),
        "one of two parameters 15% too wide",
        lambda rng: make_funnel(draw_two_chains(rng) * [[1.15], [1]]),
    ),
    make_minor_case(
        bind_draws(NORMAL), "frozen chain", lambda rng: np.full(DRAW_COUNT, rng.normal())
    ),
    make_minor_case(
        bind_draws(stats.gamma(20, scale=1 / 5.25)),
        "the prior",
        lambda rng: rng.gamma(1, 4, DRAW_COUNT),
    ),
    make_minor_case(
        bind_draws(RIDGE),
        "independent marginals, ridge",
        lambda rng: correlate_pair(rng.normal(size=(2, DRAW_COUNT)), 0),
    ),
    make_minor_case(
        bind_draws(FUNNEL),
        "independent marginals, funnel",
        lambda rng: shuffle_draws(rng, make_funnel(draw_two_chains(rng))),
    ),
    make_minor_case(
        bind_draws(RIDGE),
        "correlation -0.97 for -0.98",
        lambda rng: correlate_pair(draw_two_chains(rng), -0.97),
    ),
    make_minor_case(
        bind_draws(MIXED),
        "P(m = 9) 0.4 for 0.3",
        lambda rng: draw_mixed_chain(rng, (0.52, 0.4, 0.08)),
    ),
    make_minor_case(
        bind_draws(NORMAL), "effective size 250", lambda rng: draw_ar1_chains(rng, ess=250)
    ),
    make_minor_case(
        bind_draws(NORMAL),
        "effective size 150, 32 walkers interleaved",
        lambda rng: draw_ar1_chains(rng, (32, 150), ess=150).T.ravel(),
    ),
    make_minor_case(
        bind_draws(NORMAL),
        "400 draws, each ten times",
        lambda rng: np.tile(rng.normal(size=400), 10),
    ),
    make_minor_case(
        bind_draws(NORMAL),
        "fixed seed, 0.2 sd shift",
        lambda rng: draw_normal_chain(rng) + 0.2,
        fixed_seed=True,
    ),
    make_minor_case(
        bind_draws(NORMAL),
        "fixed seed, 0.3 sd shift",
        lambda rng: draw_normal_chain(rng) + 0.3,
        fixed_seed=True,
    ),
]
