"""Which power of x stands in the gamma density?"""


def metropolis(shape, step, size, rng):
    now, draws = shape, []
    for _ in range(size):
        new = now + step * rng.normal()
        if new > 0 and rng.random() < (new / now) ** shape * math.exp(now - new):
            now = new
        draws.append(now)
    return np.array(draws)
