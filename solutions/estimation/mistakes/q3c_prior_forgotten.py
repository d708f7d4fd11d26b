"""Beta(1, 1) is flat, but it still adds to both parameters of the posterior. Does yours?"""


def sample_kof(k0, n0, k1, n1, rng):
    theta0, theta1 = rng.beta(k0, n0 - k0, 8000), rng.beta(k1, n1 - k1, 8000)
    return {"theta0": theta0, "theta1": theta1, "delta": theta0 - theta1}
