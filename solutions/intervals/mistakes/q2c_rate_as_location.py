"""After the shape, the next argument of SciPy's gamma.pdf is a location. Where does a rate go?"""


def plot_goals(lam_draws, a_post, b_post):
    grid = np.linspace(lam_draws.min(), lam_draws.max(), 300)
    figure, axes = plt.subplots()
    axes.hist(lam_draws, bins=40, density=True)
    axes.plot(grid, stats.gamma.pdf(grid, a_post, 1 / b_post))
    axes.set(xlabel="lam", ylabel="density")
    return figure
