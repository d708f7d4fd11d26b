"""Is your y axis the precision, or its reciprocal?"""


def plot_mean_precision(mu_draws, sigma_draws):
    figure, axes = plt.subplots()
    axes.scatter(mu_draws, sigma_draws**2)
    axes.set(xlabel="mu", ylabel="precision")
    return figure
