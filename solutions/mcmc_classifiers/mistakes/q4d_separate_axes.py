"""Can spreads be compared when every box has a scale of its own?"""


def plot_feature_boxes(X):
    fig, panels = plt.subplots(1, X.shape[1])
    for panel, name in zip(panels, X, strict=True):
        panel.boxplot(X[name])
        panel.set(ylabel=name)
    return fig
