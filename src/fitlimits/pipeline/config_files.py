"""Check a config file for what Snakemake would pass over in silence, or answer with a traceback."""

from pathlib import Path

import yaml

from fitlimits.errors import InputError


class _Loader(yaml.SafeLoader):
    """Refuses a repeated key, of which YAML would keep only the last."""

    def compose_mapping_node(self, anchor: dict[str, yaml.Node]) -> yaml.MappingNode:
        mapping = super().compose_mapping_node(anchor)
        lines: dict[str, int] = {}
        for key, _ in mapping.value:
            name, line = str(key.value), key.start_mark.line + 1
            if name in lines:
                raise yaml.YAMLError(
                    f"the key {name!r} is on line {lines[name]} and again on line {line}. "
                    "Join the two."
                )
            lines[name] = line
        return mapping


def has_settings(path: Path) -> bool:
    """Return False for a file of comments alone, and raise InputError for an unusable one."""
    try:
        text = path.read_text("utf-8")
        # Tabs may indent JSON, which Snakemake also takes, but not YAML.
        content = yaml.load(text.expandtabs() if path.suffix == ".json" else text, _Loader)
    except UnicodeDecodeError:
        raise InputError(f"{path} is not UTF-8 text. Save it as UTF-8.") from None
    except (OSError, ValueError, yaml.YAMLError) as error:
        raise InputError(f"{path} cannot be used: {error}") from None
    if not isinstance(content, dict | None):
        raise InputError(f"{path} must hold lines such as `seed: 2`.")
    return content is not None
