"""Can a reader see from your plot whether KNN beats the baseline?"""


def plot_knn_error(k_list, errors, baseline):
    fig, ax = plt.subplots()
    ax.plot(k_list, errors)
    ax.set(xlabel="K", ylabel="error rate")
    return fig
