"""The `own_data` block of the config: for each command, named entries of files and options."""

from typing import Annotated, Any

from pydantic import Field, field_validator

from fitlimits.analyses.ceiling.options import Options as CeilingOptions
from fitlimits.analyses.kernel.options import Options as KernelOptions
from fitlimits.analyses.lengthscale.options import Options as LengthscaleOptions
from fitlimits.analyses.options import Option, Reading, Texts
from fitlimits.analyses.ranks.options import Options as RanksOptions
from fitlimits.settings import Name, Section


class Files(Reading):
    """The files of one entry, and how to read them."""

    file: Annotated[Texts, Option("A path, a pattern such as sessions/*.csv, or a list of either.")]

    @field_validator("file")
    @classmethod
    def _usable_by_snakemake(cls, file: Any) -> Any:
        paths = file if isinstance(file, list) else [file]
        if not paths or any(not path or set(path) & set("{}\n") for path in paths):
            raise ValueError("It must be a path or pattern without braces, or a list of them.")
        return file


class CeilingEntry(CeilingOptions, Files):
    """One run of `ceiling`."""


class LengthscaleEntry(LengthscaleOptions, Files):
    """One run of `lengthscale`."""


class KernelEntry(KernelOptions, Files):
    """One run of `kernel`."""


class RanksEntry(RanksOptions, Files):
    """One run of `ranks`."""


class OwnData(Section):
    """For each command that reads files, its entries by name."""

    ceiling: dict[Name, CeilingEntry] = Field(default={})
    lengthscale: dict[Name, LengthscaleEntry] = Field(default={})
    kernel: dict[Name, KernelEntry] = Field(default={})
    ranks: dict[Name, RanksEntry] = Field(default={})
