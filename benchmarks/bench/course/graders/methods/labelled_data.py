def generate_two_classes(rng):
    """Return (x, y, new_x): 200 labelled rows and 100 unlabelled ones, drawn with `rng`."""
    y = (rng.random(200) < 0.3).astype(int)
    return rng.normal(size=(200, 4)) + y[:, None], y, rng.normal(0.5, size=(100, 4))
