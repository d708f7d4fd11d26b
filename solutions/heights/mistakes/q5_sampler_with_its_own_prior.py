"""Your model is right, but with little data your slopes are too low. Which prior do they follow?"""


def sample_weight_model(heights, weights, rng):
    model = weight_model(heights, weights)

    def centred_on_zero(location, weight_coeff, scale):
        return model(location, weight_coeff, scale) - 7 * weight_coeff / 10**2

    start = {"location": np.mean(heights), "weight_coeff": 0.0, "scale": np.std(heights)}
    return run_sampler(centred_on_zero, start, rng, vectorize=True)
