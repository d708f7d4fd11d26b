"""The curve has area one. Is your histogram on the same scale?"""


def plot_goals(lam_draws, a_post, b_post):
    grid = np.linspace(lam_draws.min(), lam_draws.max(), 300)
    figure, axes = plt.subplots()
    axes.hist(lam_draws, bins=40)
    axes.plot(grid, stats.gamma.pdf(grid, a_post, scale=1 / b_post))
    axes.set(xlabel="lam", ylabel="density")
    return figure
