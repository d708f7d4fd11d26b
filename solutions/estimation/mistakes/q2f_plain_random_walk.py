"""Intercept and slope lie on a thin ridge. Can your proposals travel along it?"""


def sample_price(x, y, rng):
    model, point = price_model(x, y), np.array(fit_mle(x, y))
    steps = rng.normal(size=(8000, 3)) * point[2] / np.sqrt(len(y)) * [1, 0.1, 1]
    current, chain = model(*point), []
    for step in steps:
        proposed = model(*(point + step))
        if np.log(rng.random()) < proposed - current:
            point, current = point + step, proposed
        chain.append(point)
    return dict(zip(PARAMETERS, np.transpose(chain), strict=True))
