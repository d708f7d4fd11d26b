"""Could a reader tell what your two axes show?"""


def plot_coverage(kappa0s, coverage_mu0, coverage_mu1):
    figure, axes = plt.subplots()
    axes.plot(kappa0s, coverage_mu0, kappa0s, coverage_mu1)
    return figure
