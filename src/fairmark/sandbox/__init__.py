"""Processes, limits and confinement. What runs in them is supplied as a guest."""
