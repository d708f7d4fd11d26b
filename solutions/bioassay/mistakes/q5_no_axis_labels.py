"""Could a reader tell what each axis shows?"""


def plot_weights(weights):
    figure, axes = plt.subplots()
    axes.hist(weights, bins=40)
    return figure
