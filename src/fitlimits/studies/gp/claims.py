"""The claims of the Gaussian process supplement. G6 and G7 have studies of their own."""

from fitlimits.studies.gp import criteria
from fitlimits.studies.verdict import Claim

PAPER_KEYS = (
    *("gp.datasets", "gp.max_n", "gp.lengthscale", "gp.signal_sd", "gp.noise_sd"),
    *("gp.kernel", "gp.fit_kernel", "gp.inputs", "gp.known", "gp.diagnostics.profile_n"),
    *("gp.sizes", "gp.estimator", "gp.dimensions", "gp.lengthscales"),
    "gp.lengthscale_bounds",  # the paper states none, but the verdicts depend on them
)
_DEPARTURES = "departures-gp-under-fitting"
CLAIMS = (
    Claim(
        "G1",
        "With few points, the fitted length-scale is too long on average.",
        "It reads a systematic over-estimate from its Figure 1, mainly below 20 points.",
        "Reproduced if the mean log length-scale is above the truth at every n from 3 to 10; "
        "partly if at most of them.",
        criteria.overestimated,
        ("gp_underfitting", "bias", _DEPARTURES),
    ),
    Claim(
        "G2",
        "The over-estimate is mostly gone once a dataset has more than 20 points.",
        "It calls the bias mostly negligible from there on, and gives no number.",
        "Reproduced if, at every n past 20, the mean log length-scale is within 0.1 of the truth, "
        "which is about 10% in length-scale; partly if at most of them.",
        criteria.negligible_past_twenty,
        ("bias",),
    ),
    Claim(
        "G3",
        "The mean over 100 datasets and the mean over 1000 are nearly the same curve.",
        "It compares one set of 100 with 1000, and finds almost exactly the same results.",
        "From three points on, two curves agree closely if they never differ by a quarter of the "
        "largest bias, and roughly if never by half. Reproduced if most sets of 100 agree closely; "
        "partly if most agree roughly.",
        criteria.hundred_is_enough,
        ("hundreds", "bias", _DEPARTURES),
    ),
    Claim(
        "G4",
        "Over datasets, the standard deviation of the fitted log length-scale runs from 0 to 7.",
        "The caption of its Figure 1 gives these two numbers.",
        "Reproduced if the peak rounds to 7; partly if other bounds on the length-scale put it on "
        "both sides of 7.",
        criteria.sd_reaches_seven,
        ("gp_underfitting", "bias", "bound_sensitivity", _DEPARTURES),
    ),
    Claim(
        "G5",
        "With a few points, the most likely length-scale (the mode) is usually too long, but much "
        "of the likelihood's mass lies at shorter ones.",
        "Its Figure 2 shows one example, with 5 points.",
        "Reproduced if over half of the modes are above the truth, and over a third of the mass is "
        "below the mode in each range that we measure; partly if one of the two holds.",
        criteria.mode_right_of_truth,
        ("gp_likelihood_profile", "modes", _DEPARTURES),
    ),
    Claim(
        "G8",
        "A longer length-scale moves the kernel's covariance matrix towards the degeneracy, or low "
        "rank, of a free estimate from one dataset.",
        "It offers this argument as the cause of the bias, without a simulation.",
        "Reproduced if, as the length-scale grows, the effective rank falls steadily to within "
        "0.01 of the free estimate's rank; partly if it ends lower than it starts.",
        criteria.towards_degeneracy,
        ("degeneracy", _DEPARTURES),
    ),
    Claim(
        "G9",
        "The standard deviation of the fitted log length-scale follows the same trend as its mean.",
        "The caption of its Figure 1 says so, in words.",
        "Reproduced if the two move the same way in every step from n = 1 to 3, 6, 12 and 24; "
        "partly if in most steps.",
        criteria.sd_follows_mean,
        ("gp_underfitting", "bias", _DEPARTURES),
    ),
    Claim(
        "G10",
        "The more points there are, the less the bias affects the fit.",
        "It argues that more data constrain the covariance matrix more.",
        "Reproduced if the size of the bias falls in every step from n = 3 to 6, 12 and 24; partly "
        "if in most steps.",
        criteria.bias_fades,
        ("gp_underfitting", "bias"),
    ),
)
