"""An exact posterior over a few parameters, by quadrature."""

from collections.abc import Callable, Sequence
from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray

from fairmark.assertions.arrays import FloatArray
from fairmark.assertions.describe import describe
from fairmark.assertions.statistics import TestStatistic, build_statistics
from fairmark.assertions.targets import LEVELS, SUPPORT_TOLERANCE_SD, JointScores, Marginal, Target
from fairmark.errors import GraderError

MAX_POINTS = 20_000_000
CHUNK_SIZE = (
    16_384  # points per call, so that a density summed over a data set stays small in memory
)
REFINEMENT_FACTOR = 16
MAX_TRUNCATED_MASS = 1e-3
MAX_CHANGE_WHEN_HALVED = 0.05  # in standard deviations
METROPOLIS_STEPS = 3


class Grid:
    """The distribution with this `log_density`, up to a constant, tabulated on `axes`.

    `log_density` takes flat arrays of equal length by keyword and returns one such array, with -inf
    outside the support. Each keyword of `axes` is a parameter. An axis of integers, such as `m=[8,
    9, 10]`, is discrete. Any other is continuous, may be unevenly spaced, and must hold nearly all
    the mass or end where the support does. A grid that is too narrow or too coarse to be accurate
    raises `GraderError`.

    >>> import numpy as np
    >>> grid = Grid(lambda mu: -((mu - 3) ** 2) / 2, mu=np.linspace(-3, 9, 61))
    >>> round(grid.mean("mu"), 3), round(grid.sd("mu"), 3)
    (3.0, 1.0)
    """

    def __init__(self, log_density: Callable[..., ArrayLike], /, **axes: ArrayLike) -> None:
        self._log_density = log_density
        self.axes = {name: _validate_axis(name, axis) for name, axis in axes.items()}
        self._names = list(self.axes)
        self._continuous_names = [
            name for name, axis in self.axes.items() if axis.dtype.kind == "f"
        ]
        self._prepared: dict[tuple[str, ...], tuple[Target, list[TestStatistic]]] = {}
        shape = [axis.size for axis in self.axes.values()]
        if not shape or np.prod(shape, dtype=float) > MAX_POINTS:
            raise GraderError(
                f"axes must be one or more, with at most {MAX_POINTS:,} points in all, not {shape}"
            )
        log_values = self._evaluate_mesh(self.axes)
        self._max_log_density = log_values.max()
        if not np.isfinite(self._max_log_density):
            raise GraderError(
                f"log_density must have a finite maximum on the grid, not {self._max_log_density}"
            )
        self._density = np.exp(log_values - self._max_log_density)
        self._mass = self._compute_mass(self._density, self.axes)
        self._check_resolution()
        for name in self._continuous_names:
            self._check_range(name)

    def mean(self, name: str) -> float:
        """Return the mean of the parameter `name`."""
        return float(self._compute_marginal_mass(name) @ self.axes[name])

    def sd(self, name: str) -> float:
        """Return the standard deviation of the parameter `name`."""
        return float(
            np.sqrt(self._compute_marginal_mass(name) @ (self.axes[name] - self.mean(name)) ** 2)
        )

    def sample(self, n: int, rng: np.random.Generator) -> dict[str, NDArray[Any]]:
        """Return `n` independent draws of every parameter, using `rng`."""
        draws, log_weight = self._propose_draws(n, rng)
        # Draws that are uniform within their cells are overdispersed; Metropolis corrects that.
        for _ in range(METROPOLIS_STEPS if self._continuous_names else 0):
            proposal, proposed_weight = self._propose_draws(n, rng)
            accept = proposed_weight + rng.exponential(size=n) > log_weight
            draws = {name: np.where(accept, proposal[name], draws[name]) for name in draws}
            log_weight = np.where(accept, proposed_weight, log_weight)
        return draws

    def prepare_target(self, names: Sequence[str] | None) -> tuple[Target, list[TestStatistic]]:
        """Return the cached target and its statistics, with parameters in the order of `names`."""
        order = tuple(self._names if names is None else names)
        if sorted(order) != sorted(self._names):
            raise GraderError(
                f"names must list the parameters of the grid, {self._names}, not {list(order)}"
            )
        if order not in self._prepared:
            target = self._build_target(list(order))
            self._prepared[order] = target, build_statistics(target)
        return self._prepared[order]

    def _evaluate_points(self, points: dict[str, NDArray[Any]]) -> FloatArray:
        """Evaluate the log density at `points`, which has a flat array for each parameter."""
        log_values = np.empty(points[self._names[0]].size)
        for start in range(0, log_values.size, CHUNK_SIZE):
            chunk = slice(start, start + CHUNK_SIZE)
            with np.errstate(all="ignore"):
                values = np.asarray(self._log_density(**{k: v[chunk] for k, v in points.items()}))
            if values.shape != log_values[chunk].shape:
                raise GraderError(
                    f"log_density must return one value per point: given arrays of shape "
                    f"{log_values[chunk].shape}, it returned shape {values.shape}"
                )
            log_values[chunk] = values
        # Formulas give NaN at and beyond the edge of the support, as in log(0) * 0.
        return np.where(np.isnan(log_values), -np.inf, log_values)

    def _evaluate_mesh(self, axes: dict[str, NDArray[Any]]) -> FloatArray:
        """Evaluate the log density on the Cartesian product of `axes`."""
        mesh = np.meshgrid(*axes.values(), indexing="ij")
        points = {name: values.ravel() for name, values in zip(axes, mesh, strict=True)}
        return self._evaluate_points(points).reshape(mesh[0].shape)

    def _compute_mass(self, density: FloatArray, axes: dict[str, NDArray[Any]]) -> FloatArray:
        """Normalise `density` to a mass at each point of `axes`, by the trapezoid rule."""
        mass = density
        for name in self._continuous_names:
            shape = [-1 if other == name else 1 for other in axes]
            mass = mass * np.diff(_compute_cell_edges(axes[name])).reshape(shape)
        return np.asarray(mass / max(mass.sum(), 1e-300))

    def _compute_marginal_mass(self, *names: str, mass: FloatArray | None = None) -> FloatArray:
        """Sum `mass`, by default the grid's, over every parameter that is not in `names`."""
        if unknown := set(names) - set(self._names):
            raise GraderError(f"name must be one of {self._names}, not {unknown.pop()!r}")
        kept = [self._names.index(name) for name in names]
        mass = self._mass if mass is None else mass
        others = tuple(range(len(kept), mass.ndim))
        return np.asarray(np.moveaxis(mass, kept, range(len(kept))).sum(axis=others))

    def _check_resolution(self) -> None:
        """Raise GraderError if dropping every other point of an axis changes the distribution."""
        for name in self._continuous_names:
            axis = self.axes[name]
            kept = np.append(np.arange(0, axis.size - 1, 2), axis.size - 1)
            halved = self._density.take(kept, axis=self._names.index(name))
            mass = self._compute_mass(halved, self.axes | {name: axis[kept]})
            weights = self._compute_marginal_mass(name, mass=mass)
            mean = weights @ axis[kept]
            sd = np.sqrt(weights @ (axis[kept] - mean) ** 2)
            change = max(abs(mean - self.mean(name)), abs(sd - self.sd(name)))
            # A ridge that falls between the points changes only the other axes' masses.
            others = [other for other in self._names if other != name]
            mass_change = self._compute_marginal_mass(
                *others, mass=mass
            ) - self._compute_marginal_mass(*others)
            if (
                not change < MAX_CHANGE_WHEN_HALVED * self.sd(name)
                or np.abs(mass_change).sum() > 0.3
            ):
                raise GraderError(
                    f"axis {name} is too coarse, with {axis.size} points from {axis[0]:g} to "
                    f"{axis[-1]:g}: give it more points or a narrower range"
                )

    def _check_range(self, name: str) -> None:
        """Raise GraderError if the axis `name` truncates a tail of the distribution."""
        axis = self.axes[name]
        density = self._compute_marginal_mass(name) / np.diff(_compute_cell_edges(axis))
        for end, inner, side in ((0, 1, "lower"), (-1, -2, "upper")):
            if density[end] * self.sd(name) < MAX_TRUNCATED_MASS:
                continue
            step = axis[end] - axis[inner]
            beyond = axis[end] + np.sign(step) * max(abs(step), 0.01 * self.sd(name))
            log_values = self._evaluate_mesh(self.axes | {name: np.array([beyond])})
            if log_values.max() - self._max_log_density > np.log(MAX_TRUNCATED_MASS / 10):
                raise GraderError(
                    f"axis {name} truncates the {side} tail at {axis[end]:g}: widen it, or, if "
                    "the support ends there, make log_density -inf beyond it"
                )

    def _propose_draws(
        self, n: int, rng: np.random.Generator
    ) -> tuple[dict[str, NDArray[Any]], FloatArray]:
        """Return `n` draws that are uniform within cells, and their log importance weights."""
        cells = rng.choice(self._mass.size, n, p=self._mass.ravel())
        indices = dict(zip(self._names, np.unravel_index(cells, self._mass.shape), strict=True))
        draws = {name: self.axes[name][index] for name, index in indices.items()}
        for name in self._continuous_names:
            edges = _compute_cell_edges(self.axes[name])
            draws[name] = rng.uniform(edges[indices[name]], edges[indices[name] + 1])
        return draws, self._evaluate_points(draws) - np.log(self._density.ravel()[cells])

    def _build_marginal(self, name: str) -> Marginal:
        from scipy.interpolate import CubicSpline  # slow to import, and only needed here

        axis, mass = self.axes[name].astype(float), self._compute_marginal_mass(name)
        if name not in self._continuous_names:
            return Marginal.from_weights(axis, mass)
        steps = np.arange(axis.size)
        fine = np.interp(np.linspace(0, steps[-1], REFINEMENT_FACTOR * steps[-1] + 1), steps, axis)
        density = CubicSpline(axis, mass / np.diff(_compute_cell_edges(axis)))(fine).clip(0)
        cdf = np.append(0, np.cumsum(np.diff(fine) * (density[1:] + density[:-1])))
        return Marginal.from_quantiles(np.interp(LEVELS, cdf / cdf[-1], fine))

    def _build_target(self, names: list[str]) -> Target:
        marginals = [self._build_marginal(name) for name in names]

        def compute_node_scores(i: int) -> FloatArray:
            nodes = self.axes[names[i]].astype(float)
            if names[i] in self._continuous_names:
                # An end point represents half a cell, and on a bound its own score is extreme.
                nodes[[0, -1]] += (nodes[[1, -2]] - nodes[[0, -1]]) / 4
            return marginals[i].compute_scores(nodes)

        def tabulate_pair(i: int, j: int) -> JointScores:
            first, second = np.meshgrid(
                compute_node_scores(i), compute_node_scores(j), indexing="ij"
            )
            mass = self._compute_marginal_mass(names[i], names[j])
            kept = mass > 1e-14
            return first[kept], second[kept], mass[kept]

        def find_impossible_parameter(columns: list[FloatArray]) -> int | None:
            name = self._find_impossible_name(dict(zip(names, columns, strict=True)))
            return None if name is None else names.index(name)

        return Target(names, marginals, tabulate_pair, find_impossible_parameter)

    def _find_impossible_name(self, draws: dict[str, FloatArray]) -> str | None:
        """Return a parameter that has one of `draws` off its axis, where the density is zero."""
        discrete = [name for name in self._names if name not in self._continuous_names]
        for name in discrete:
            axis, mass = self.axes[name], self._compute_marginal_mass(name)
            off_axis = draws[name][~np.isin(draws[name], axis)]
            # An axis that ends far out in a tail, as for a count, is not the end of the support.
            in_tail = (off_axis < axis[0]) & (mass[0] < MAX_TRUNCATED_MASS)
            in_tail |= (off_axis > axis[-1]) & (mass[-1] < MAX_TRUNCATED_MASS)
            if np.any(off_axis % 1) or not in_tail.all():
                return name
        for name in self._continuous_names:
            axis, tolerance = self.axes[name], SUPPORT_TOLERANCE_SD * self.sd(name)
            beyond = np.maximum(
                axis[0] - tolerance - draws[name], draws[name] - axis[-1] - tolerance
            )
            if (indices := np.flatnonzero(beyond > 0)[:100]).size:
                points = {k: draws[k][indices].astype(self.axes[k].dtype) for k in self._names}
                if np.isneginf(self._evaluate_points(points)).any():
                    return name
        return None


def _validate_axis(name: str, values: ArrayLike) -> NDArray[Any]:
    axis = np.asarray(values)
    if axis.ndim != 1 or axis.dtype.kind not in "iuf" or not axis.size:
        raise GraderError(f"axis {name} must be a flat array of numbers, not {describe(values)}")
    axis = axis.astype(float if axis.dtype.kind == "f" else int)
    if not (np.isfinite(axis).all() and np.all(np.diff(axis) > 0)):
        raise GraderError(f"axis {name} must be finite and increasing, not {describe(values)}")
    if axis.dtype.kind == "f" and axis.size < 9:
        raise GraderError(
            f"axis {name} needs at least 9 points, or integers if it is discrete, "
            f"not {describe(values)}"
        )
    return axis


def _compute_cell_edges(axis: FloatArray) -> FloatArray:
    return np.concatenate([axis[:1], (axis[1:] + axis[:-1]) / 2, axis[-1:]])
