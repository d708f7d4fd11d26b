"""Moments."""

# %%
import matplotlib.pyplot as plt
import numpy as np

heights = np.loadtxt("data/heights.csv", skiprows=1)


# %% q1
def mean(values):
    """The arithmetic mean."""
    raise NotImplementedError  # replace this line with your code


# %% q2
def variance(values):
    """The sample variance."""
    raise NotImplementedError  # replace this line with your code


q2_written = r"""
"""  # your answer goes between the quotes


# %% q3
def simulate_chance(rolls, n_games, rng):
    """The share of n_games games that show at least one six."""
    raise NotImplementedError  # replace this line with your code


# %% q4
def plot_deviations(values):
    """A figure of each value's deviation from the mean, against its index."""
    raise NotImplementedError  # replace this line with your code


def centre_height(height):
    """The deviation of one height from the mean of the heights."""
    raise NotImplementedError  # replace this line with your code


# %% q5
q5_choice = ...  # replace the dots with your choice

q5_written = r"""
"""  # your answer goes between the quotes


# %% q6
def standard_error(values):
    """The standard error of the mean."""
    raise NotImplementedError  # replace this line with your code


q6_written = r"""
"""  # your answer goes between the quotes


# %% q7
def double(x):
    """Twice x."""
    raise NotImplementedError  # replace this line with your code


# %% q8
q8_written = r"""
"""  # your answer goes between the quotes
