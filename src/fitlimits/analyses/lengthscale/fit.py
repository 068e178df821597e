"""One group's fit: computing it, judging it, and forecasting from it in the table's units."""

from dataclasses import dataclass

import numpy as np

from fitlimits.analyses.lengthscale.options import Options
from fitlimits.analyses.lengthscale.series import Series
from fitlimits.errors import InputError
from fitlimits.gp.kernels import as_kernel
from fitlimits.lengthscales.assessment import Assessment, assess
from fitlimits.lengthscales.prediction import Forecast, forecast
from fitlimits.seeds import generator


@dataclass(frozen=True)
class GroupFit:
    """One usable group: its values, its series, and what was found under these options."""

    group: dict[str, str]
    series: Series
    found: Assessment
    options: Options

    @property
    def has_interval(self) -> bool:
        """Return whether the interval is given. Under a model that the user fixed, it always is."""
        return not self.found.misfit or self.options.model_is_given

    @property
    def status(self) -> str:
        """Return the gravest doubt about the recommended estimate, or "ok"."""
        found = self.found
        doubts = {
            "unidentified": found.open_ends.any(),
            "no_noise": found.noiseless,
            "misfit": found.misfit,
        }
        if not self.has_interval:
            return "misfit"
        return next((name for name, holds in doubts.items() if holds), "ok")

    @property
    def jump(self) -> tuple[float, float] | None:
        """Return x at the first reading after any jump, and its size, in the table's units."""
        term, series = self.found.mean.term, self.series
        if not term or term.kind != "a jump":
            return None
        column = term.columns(series.data.x)[:, 0]
        place = series.data.x[np.argmax(column != column[0]), 0]
        size = (column[-1] - column[0]) * self.found.recommended.coefficients[-1]
        return series.origin[0] + series.span[0] * place, series.spread * size

    @property
    def damped_period(self) -> float | None:
        """Return the period of the kernel in the units of x, if it is a damped cycle."""
        process = self.found.recommended.process
        if damping := as_kernel(process.kernel).damping:
            lengthscale = np.ravel(process.lengthscale)[0] * self.series.span[0]
            return 2 * np.pi * lengthscale / np.sqrt(1 - damping**2)
        return None

    def forecast(self, x: np.ndarray) -> Forecast:
        """Return the forecast in the units of y, at `x` (points, columns) on the standard scale."""
        found = forecast(self.series.data, self.found.draws, x)
        scaled = Forecast(*(self.series.centre + self.series.spread * part for part in found))
        return scaled._replace(sd=self.series.spread * found.sd)


def fit_group(options: Options, group: dict[str, str], series: Series) -> GroupFit | InputError:
    """Fit one series. A refusal is returned, since raising it would stop the other series too."""
    period, rng = options.period or "none", generator(0, "lengthscale")
    if not isinstance(period, str):
        period /= series.span[0]
    try:
        found = assess(series.data, rng, options.kernel, options.trend or "none", period)
        return GroupFit(group, series, found, options)
    except InputError as error:
        return error
    except MemoryError:
        return InputError(
            f"There is not enough memory to fit {len(series.rows):,} points. A Matérn --kernel on "
            "one x column needs the least; or choose a part of the series with --where."
        )
