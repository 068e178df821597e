"""The claims of the oracle paper."""

from fitlimits.studies.oracle import criteria
from fitlimits.studies.verdict import Claim

PAPER_KEYS = tuple(
    f"oracle.{key}"
    for key in ("runs", "consistencies", "single_trials", "repeated_stimuli", "passes", "models")
)
CLAIMS = (
    Claim(
        "O1",
        "On average, the oracle's deviance lies between the two bounds, for every observer.",
        "It finds this in all 18 conditions of its Figure 1.",
        "Reproduced if the long-run mean of the computed deviance is between those of the bounds "
        "in every condition; partly if in most.",
        criteria.computed_within_bounds,
        ("oracle_deviance", "long_run"),
    ),
    Claim(
        "O2",
        "The beta estimate lies between the bounds in every single run of the paper's simulations.",
        "It reports no exception in 900 runs.",
        "Reproduced if 900 runs usually hold no exception; partly if the exceptions are under 5% "
        "of the runs that have an estimate.",
        criteria.beta_always_within_bounds,
        ("beta_outside", "beta_exceptions"),
    ),
    Claim(
        "O3",
        "The beta estimate is less biased than the midline of the bounds, with a similar variance.",
        "It says so of its simulations as a whole, without numbers.",
        "Reproduced if the size of its bias, averaged over conditions, is under the midline's, and "
        "its sd is 0.8 to 1.25 times the midline's; partly if only the first holds.",
        criteria.beta_less_biased,
        ("oracle_errors", "long_run", "beta_noise"),
    ),
    Claim(
        "O4",
        "The beta estimate and the oracle's deviance are near the upper bound for noisy observers, "
        "and near the lower bound for reliable ones.",
        "It reads this from its Figure 1, without numbers.",
        "Reproduced if both are above the midline at the lowest consistency and below it at the "
        "highest; partly if at least two of these four comparisons hold.",
        criteria.position_between_bounds,
        ("oracle_deviance", "long_run"),
    ),
    Claim(
        "O5",
        "The beta estimate does not follow the observer's true distribution: it barely separates "
        "the cubic observer from the lapsing one, although their deviances differ.",
        "It says so without numbers.",
        "Reproduced if the two beta estimates differ by under a quarter of the true difference; "
        "partly if by under half.",
        criteria.beta_misses_observer,
        ("long_run", "oracle_mu"),
    ),
    Claim(
        "O6",
        "With 400 repeated stimuli, a true consistency of 0.75 may be measured as 0.71 to 0.79, "
        "which puts the lower bound for 2000 trials anywhere from 1164 to 1608.",
        "It gives the first as a 95% range from a simulation, and works out the second from it.",
        "Reproduced if the first range matches to two digits, and the second follows from those "
        "digits; partly if one of the two holds.",
        criteria.sampling_range,
        ("sampling_range",),
    ),
    Claim(
        "O7",
        "The upper bound is above the lower, they meet at consistencies ½ and 1, and two extreme "
        "observers attain them, with the stated agreement between model and observer.",
        "It works these formulas out algebraically.",
        "Reproduced if all three parts hold to nine decimal places; partly if two do.",
        criteria.bounds_are_attained,
        ("bounds",),
    ),
    Claim(
        "O8",
        "Across observers, the beta estimates run closely parallel to the two bounds.",
        "It reads this from its Figure 1, without numbers.",
        "Reproduced if, at each consistency and for each bound, the estimate's distance from the "
        "bound varies over observers by under 10% of the gap between the bounds; partly if that "
        "holds in most of these comparisons.",
        criteria.beta_parallel_to_bounds,
        ("oracle_deviance", "long_run"),
    ),
    Claim(
        "O9",
        "The beta estimate is only as precise as the measured consistency.",
        "It says so without numbers, and therefore calls the estimate a rough baseline.",
        "Reproduced if the measured consistency explains over 90% of the estimate's variance over "
        "runs; partly if over half.",
        criteria.beta_rests_on_consistency,
        ("beta_noise",),
    ),
    Claim(
        "O10",
        "The beta estimate's prior removes degeneracies of the posterior when there is little "
        "data, and has no influence when there is much.",
        "It says so without a test.",
        "Reproduced if, with the least data, fewer experiments lack a mode with the prior than "
        "without it, and with the most data the estimate is within 1% of maximum likelihood; "
        "partly if one of the two holds.",
        criteria.prior_is_harmless,
        ("beta_modes", "prior"),
    ),
)
