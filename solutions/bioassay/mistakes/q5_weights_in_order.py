"""Does your plot count how many weights fall in each bin, or show the weights one by one?"""


def plot_weights(weights):
    figure, axes = plt.subplots()
    axes.plot(weights)
    axes.set(xlabel="Draw", ylabel="Weight")
    return figure
