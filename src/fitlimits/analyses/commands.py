"""The `own_data` block of the config, as a pydantic model made from the commands' options."""

from typing import Annotated, Any

from pydantic import BaseModel, ConfigDict, PlainValidator, create_model, model_validator

from fitlimits.analyses import COMMANDS
from fitlimits.analyses.options import Reading, declared, options_of
from fitlimits.settings import Name, Section


class _Block(Section):
    model_config = ConfigDict(validate_default=False)  # the default of a text may be None


def _text(value: Any) -> Any:
    if isinstance(value, bool) or not isinstance(value, str | int | float):
        raise ValueError("It must be text; put it in quotes.")
    return value


def _texts(value: Any) -> Any:
    return list(map(_text, value)) if isinstance(value, list | tuple) else _text(value)


def _paths(value: Any) -> Any:
    paths = [str(_text(path)) for path in (value if isinstance(value, list) else [value])]
    if not paths or any(not path or set(path) & set("{}\n") for path in paths):
        raise ValueError("It must be a path or pattern without braces, or a list of them.")
    return paths if isinstance(value, list) else paths[0]


def _entry(command: str) -> Any:
    """Return the model of one entry: `file`, and the command's options."""
    options = options_of(command)
    keys: dict[str, Any] = {"file": (Annotated[Any, PlainValidator(_paths)], ...)}
    for name, key in (declared(options) | declared(Reading)).items():
        text = Annotated[Any, PlainValidator(_texts if key.many else _text)]
        default = ... if key.parameter.default is key.parameter.empty else key.parameter.default
        keys[name] = text if key.kind is str else key.kind, default

    def check(entry: BaseModel) -> BaseModel:
        options(**entry.model_dump(include=set(declared(options)), exclude_unset=True))
        return entry

    checks: dict[str, Any] = {"check": model_validator(mode="after")(check)}
    return create_model(command, __base__=_Block, __validators__=checks, **keys)


_ENTRIES: dict[str, Any] = {
    command: (dict[Name, _entry(command)], {})  # type: ignore[misc]
    for command in COMMANDS
    if options_of(command).reads_files
}


class OwnData(create_model("Commands", __base__=_Block, **_ENTRIES)):  # type: ignore[misc]
    """For each command that reads files, its entries by name."""
