"""The assertion on axis labels."""

from fairmark.assertions.figures.arguments import require_drawing
from fairmark.assertions.figures.boxes import find_boxes
from fairmark.assertions.mismatch import Mismatch


def assert_labelled(figure: object) -> None:
    """Assert that `figure` has an x label and a y label; a box plot, a label on its value axis.

    One label is enough for several panels, on any of them or on the figure. Any text is accepted.

    >>> from matplotlib.figure import Figure
    >>> axes = Figure().subplots()
    >>> _ = axes.plot([1, 2]), axes.set(xlabel="day", ylabel="rain (mm)")
    >>> assert_labelled(axes)
    """
    drawing = require_drawing(figure)
    required = ["x", "y"]
    if boxes := find_boxes(drawing):
        required = ["y" if boxes[0].vertical else "x"]
    unlabelled = [
        name for name in required if not any(getattr(panel, name).label for panel in drawing.panels)
    ]
    if unlabelled:
        names = " axis or its ".join(unlabelled)
        raise Mismatch(f"the figure has no label on its {names} axis")
