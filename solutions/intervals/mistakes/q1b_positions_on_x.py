"""Given one array, plot() puts 0, 1, 2, ... on the x axis. What belongs there?"""


def plot_interval_lengths(kappa0s, n):
    figure, axes = plt.subplots()
    axes.plot(interval_lengths(kappa0s, n))
    axes.set(xlabel="kappa0", ylabel="length")
    return figure
