"""Both lines are there. Could a reader tell them apart by colour?"""


def plot_mle_line(avocado, intercept, slope):
    figure = plot_prices(avocado)
    x = np.sort(np.log(avocado["total_volume_sold"]))
    plt.plot(x, intercept + slope * x, color="C0")
    return figure
