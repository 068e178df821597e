"""Check a config file for what Snakemake would pass over in silence, or answer with a traceback."""

from pathlib import Path
from typing import Any

import yaml

from fitlimits.errors import InputError


class _Loader(yaml.SafeLoader):
    """Refuses a repeated key, of which YAML would keep only the last, and a misread number."""

    def construct_document(self, node: yaml.Node) -> Any:
        if isinstance(node, yaml.MappingNode):  # `custom` is the user's own, and is not checked
            node.value = [
                (key, key if key.value == "custom" else value) for key, value in node.value
            ]
        return super().construct_document(node)

    def whole_number(self, node: yaml.ScalarNode) -> int:
        """YAML reads 010 as 8, 12:30 as 750 and 2027_01_02 as 20270102."""
        number = self.construct_yaml_int(node)
        if node.value.removeprefix("+") not in (str(number), f"{number:_}"):
            raise yaml.YAMLError(
                f"{node.value} on line {node.start_mark.line + 1} would be read as {number}. "
                "Put it in quotes if it is text, or else write the number plainly."
            )
        return number

    def compose_mapping_node(self, anchor: dict[str, yaml.Node]) -> yaml.MappingNode:
        mapping = super().compose_mapping_node(anchor)
        lines: dict[str, int] = {}
        for key, value in mapping.value:
            name, line = str(key.value), key.start_mark.line + 1
            if name in lines:
                raise yaml.YAMLError(
                    f"the key {name!r} is on line {lines[name]} and again on line {line}. "
                    "Join the two."
                )
            lines[name] = line
            altered = value.tag.endswith(":float") and value.value.endswith("0")
            if name == "results_dir" and altered and not value.value.endswith(".0"):
                raise yaml.YAMLError(f"{value.value} would lose its last 0. Put it in quotes.")
        return mapping


_Loader.add_constructor("tag:yaml.org,2002:int", _Loader.whole_number)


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
