"""What an observer model is asked to achieve, and whether any observer can."""

from dataclasses import dataclass

from fitlimits.errors import InputError
from fitlimits.oracle.links import Link


@dataclass(frozen=True)
class Model:
    """The form of a simulated observer, and the targets to which `calibrate` tunes it.

    Attributes:
        link: The psychometric function, as in `Observer`.
        accuracy: The share of answers that name the stimulus's category.
        lapse: The share of trials on which the observer guesses.
        positive_rate: The share of answers that are 1.
        sd_ratio: The standard deviation of v with the signal, over that without.
    """

    link: str | Link
    accuracy: float = 0.75
    lapse: float = 0.0
    positive_rate: float = 0.5
    sd_ratio: float = 1.0

    def check_reachable(self, consistency: float) -> None:
        """Raise InputError, saying why, unless some a, sigma and bias meet every target.

        The limits hold for every continuous link and every `sd_ratio`. A jump narrows them.
        """
        floor = self.lapse / 2
        # The targets fix the mean of μ in each of the two stimulus categories.
        means = self.positive_rate - self.accuracy + 0.5, self.positive_rate + self.accuracy - 0.5
        if not floor < means[0] < means[1] < 1 - floor:
            raise InputError(
                f"accuracy {self.accuracy:g} is out of reach: with lapse {self.lapse:g} and "
                f"positive_rate {self.positive_rate:g} it must be above 0.5 and below "
                f"{1 - floor - abs(self.positive_rate - 0.5):g}"
            )
        lowest = 1 - sum(mean * (1 - mean) for mean in means)
        if consistency <= lowest + 1e-9:
            raise InputError(
                f"consistency {consistency:g} is out of reach: an observer with accuracy "
                f"{self.accuracy:g} already repeats {lowest:g} of their answers by being right. "
                f"Choose a consistency above {lowest:g}, or a lower accuracy"
            )
        highest = 1 - 2 * floor * (1 - floor)
        if consistency >= highest - 1e-9:
            raise InputError(
                f"consistency {consistency:g} is out of reach: internal noise and a lapse rate of "
                f"{self.lapse:g} keep it below {highest:g}. Choose a lower consistency"
            )
