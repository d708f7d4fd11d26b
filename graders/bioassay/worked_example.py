"""The inputs of the handout's worked examples."""

import numpy as np
import pandas as pd

BIOASSAY = pd.DataFrame({"x": [-0.86, -0.30, -0.05, 0.73], "n": [5, 5, 5, 5], "y": [0, 1, 3, 5]})
ALPHA = np.array([1.896, -3.6, 0.374, 0.964, -3.123, -1.581])
BETA = np.array([24.76, 20.04, 6.15, 18.65, 8.16, 17.4])
SIX_DRAWS = (ALPHA, BETA, BIOASSAY)

# Computable by hand: the death probabilities are 1/2 and 3/4, the likelihoods 8/64 and 9/64.
ONE_GROUP = pd.DataFrame({"x": [1.0], "n": [3], "y": [2]})
TWO_DRAWS = (np.array([0.0, -1.0]), np.array([0.0, 1 + np.log(3)]), ONE_GROUP)

# The numbers 1 to 4,000, shuffled, so that the order statistic at rank k is k.
RANKS = np.random.default_rng(1).permutation(4000) + 1.0
