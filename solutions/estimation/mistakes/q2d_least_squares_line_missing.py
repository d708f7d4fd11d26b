"""The new line is to be compared with the one from q2b. Is that one still in the plot?"""


def plot_mle_line(avocado, intercept, slope):
    x = np.log(avocado["total_volume_sold"])
    figure, axes = plt.subplots()
    axes.scatter(x, avocado["average_price"])
    axes.plot(np.sort(x), intercept + slope * np.sort(x), color="red")
    axes.set(xlabel="log volume", ylabel="price")
    return figure
