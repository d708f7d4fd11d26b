"""Assertions on numbers, Monte Carlo output, models and figures, for any pytest suite."""
