"""Which rate does delta subtract from which?"""


def sample_kof(k0, n0, k1, n1, rng):
    theta0, theta1 = rng.beta(k0 + 1, n0 - k0 + 1, 8000), rng.beta(k1 + 1, n1 - k1 + 1, 8000)
    return {"theta0": theta0, "theta1": theta1, "delta": theta1 - theta0}
