"""Assertions on the data that a figure draws, whichever call drew them.

Each takes a `Drawing` from the sandbox, or a live Figure, Axes or seaborn grid, and passes if any
panel shows the expected data. Whatever else is drawn is ignored.
"""
