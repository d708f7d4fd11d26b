"""Logs in this course are natural. Which base does yours have?"""


def plot_prices(avocado):
    x, y = np.log10(avocado["total_volume_sold"]), avocado["average_price"]
    figure, axes = plt.subplots()
    axes.scatter(x, y)
    axes.plot(np.sort(x), np.polyval(np.polyfit(x, y, 1), np.sort(x)))
    axes.set(xlabel="log volume", ylabel="price")
    return figure
