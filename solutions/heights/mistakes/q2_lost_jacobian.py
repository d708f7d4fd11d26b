"""Your scale comes out a little low in small samples. If you sample log(scale), where is the
Jacobian?
"""


def sample_heights(heights, rng):
    model = height_model(heights)
    start = {"location": np.mean(heights), "log_scale": np.log(np.std(heights))}
    draws = run_sampler(
        lambda location, log_scale: model(location, np.exp(log_scale)), start, rng, vectorize=True
    )
    return {"location": draws["location"], "scale": np.exp(draws["log_scale"])}
