"""The section `stimuli` of the config. The numbers of tasks and judgments are the supplement's."""

from typing import Annotated

from pydantic import Field

from fitlimits.gp.kernels import KERNELS
from fitlimits.settings import Number, Scale, Section, Whole, one_of

Tasks = Annotated[Whole, Field(ge=1, le=20)]
Points = Annotated[Whole, Field(ge=1, le=200)]
Period = Annotated[Whole, Field(ge=2, le=200)]
Noise = Annotated[Number, Field(ge=0.001, le=10)]


class Set(Section):
    kernel: Annotated[str, one_of(KERNELS)]
    lengthscale: Scale


class Progressive(Section):
    relationships: Tasks = 6
    given: Points = 20
    judgments: Points = 33
    noise_sd: Noise = 0.05
    sets: Annotated[list[Set], Field(min_length=1, max_length=6)] = [
        Set(kernel="rbf", lengthscale=6),
        Set(kernel="matern32", lengthscale=3),
    ]


class Sawtooth(Section):
    given: Points = 33
    judgments: Points = 33
    period: Period = 11


class Step(Section):
    given: Points = 40
    judgments: Points = 40
    period: Period = 20


class Unconventional(Section):
    sawtooth: Sawtooth = Sawtooth()
    step: Step = Step()


class Occam(Section):
    datasets: Tasks = 4
    points: Whole = Field(default=7, ge=4, le=50)
    span: Number = Field(default=20, ge=1, le=1e6)
    lengthscale: Scale = 4
    noise_sd: Noise = 0.2


class Settings(Section):
    progressive: Progressive = Progressive()
    unconventional: Unconventional = Unconventional()
    occam: Occam = Occam()
