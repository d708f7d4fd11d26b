"""When a proposal is rejected, does your chain record the state that it stays in?"""


def toll_mcmc(x, n_steps, thin, step, lam_max, rng):
    chain = [(240.0 * x, 8)]
    while len(chain) <= n_steps:
        lam, m = chain[-1]
        new_lam, new_m, hastings = _propose(lam, m, step, rng)
        new = toll_log_posterior(new_lam, new_m, x, lam_max)
        if rng.random() < hastings * math.exp(new - toll_log_posterior(lam, m, x, lam_max)):
            chain.append((new_lam, new_m))
    return tuple(np.transpose(chain[thin::thin]))
