"""What `plan` prints."""

from fitlimits.analyses.plan.options import Options
from fitlimits.analyses.printing import print_table
from fitlimits.analyses.results import Results


def show(results: Results, options: Options) -> None:
    """Print each design's widths, and name the narrowest."""
    rows = [
        {
            "passes": design["passes"],
            "repeated stimuli": design["repeated_stimuli"],
            "shown once": design["single_trials"],
            "95% interval": f"{design['width']:.1f} ± {design['width_se']:.1f}",
            "a trial": f"{design['width_per_trial']:.3f}",
            "sharp bounds": f"{design['sharp_width']:.1f}",
        }
        | ({} if options.share is None else {"power": f"{design['power']:.0%}"})
        for design in results
    ]
    print_table("Expected widths, in total deviance (± 1 standard error)", (({}, r) for r in rows))
    best = min(results, key=lambda design: design["width"])
    print(
        f"Narrowest: {best['repeated_stimuli']} stimuli with {best['passes']} passes. "
        "More passes leave fewer stimuli to fit a model to."
    )
    if options.share is not None:
        print(
            f"Power is how often a model that explains {options.share:.4g} of the explainable "
            "variance is\n"
            "found to fall short of the oracle, at p < 0.05."
        )
