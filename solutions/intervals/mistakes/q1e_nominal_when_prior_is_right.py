"""Where does your curve for mu = 0 lie at kappa0 = 25, compared with a line at 0.95?"""

q1e_choice = {"mu=0": "nominal", "mu=1": "under"}
