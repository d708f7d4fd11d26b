"""The table that the benchmark prints."""

from collections.abc import Iterable
from dataclasses import dataclass
from typing import Literal

from benchmarks.bench.timing import Measurement


@dataclass(frozen=True)
class TableRow:
    """A formatted `value`, and optionally a `ratio` whose target is `min_ratio` or `max_ratio`."""

    label: str
    value: str
    ratio: float | None = None
    min_ratio: float | None = None
    max_ratio: float | None = None

    def format_cells(self) -> list[str]:
        """Return the label, the value, the ratio, the target and whether the target is met."""
        target = status = ""
        if self.min_ratio:
            target, is_met = f"at least {self.min_ratio:g}", self.ratio >= self.min_ratio
        elif self.max_ratio:
            target, is_met = f"at most {self.max_ratio:g}", self.ratio <= self.max_ratio
        if target:
            status = "met" if is_met else "MISSED"
        ratio = "" if self.ratio is None else f"{self.ratio:.3g}"
        return [self.label, self.value, ratio, target, status]


def compare_times(
    baseline_name: str,
    baseline: Measurement,
    measurement: Measurement,
    metric: Literal["cpu", "wall"],
    min_speedup: float | None,
) -> TableRow:
    """Return a row for the speedup of `measurement` over `baseline`, in `metric` time."""
    speedup = getattr(baseline, metric) / getattr(measurement, metric)
    label = f"- against {baseline_name}, by {metric}"
    return TableRow(label, str(baseline), speedup, min_ratio=min_speedup)


def render_markdown(rows: Iterable[TableRow]) -> str:
    """Render `rows` as a Markdown table with aligned columns."""
    table = [["work", "measured", "ratio", "target", ""], *(row.format_cells() for row in rows)]
    widths = [max(3, *map(len, column)) for column in zip(*table, strict=True)]
    table.insert(1, ["-" * width for width in widths])
    return "\n".join(f"| {' | '.join(map(str.ljust, cells, widths))} |" for cells in table)
