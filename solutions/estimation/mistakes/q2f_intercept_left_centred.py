"""Centring x changes what the intercept means. Have you moved it back?"""


def sample_price(x, y, rng):
    x = x - x.mean()
    return run_sampler(price_model(x, y), dict(zip(PARAMETERS, fit_mle(x, y), strict=True)), rng)
