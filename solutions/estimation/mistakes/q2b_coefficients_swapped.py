"""np.polyfit returns the highest power first. Which of its two numbers is the slope?"""


def plot_prices(avocado):
    x, y = np.log(avocado["total_volume_sold"]), avocado["average_price"]
    intercept, slope = np.polyfit(x, y, 1)
    figure, axes = plt.subplots()
    axes.scatter(x, y)
    axes.plot(np.sort(x), intercept + slope * np.sort(x))
    axes.set(xlabel="log volume", ylabel="price")
    return figure
