"""There is one array for mu = 0 and one for mu = 1. Does each get its curve?"""


def plot_coverage(kappa0s, coverage_mu0, coverage_mu1):
    figure, axes = plt.subplots()
    axes.plot(kappa0s, coverage_mu0, label="mu = 0")
    axes.plot(kappa0s, coverage_mu0, label="mu = 1")
    axes.set(xlabel="kappa0", ylabel="coverage")
    return figure
