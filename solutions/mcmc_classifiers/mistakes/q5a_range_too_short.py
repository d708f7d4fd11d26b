"""Where is the maximum when x = 9? Does your plot reach it?"""


def plot_log_likelihood(x):
    lam = np.linspace(50, 4000, 200)
    fig, ax = plt.subplots()
    ax.plot(lam, toll_log_likelihood(lam, x))
    ax.set(xlabel="lam", ylabel="log likelihood")
    return fig
