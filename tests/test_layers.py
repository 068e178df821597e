import re

import pytest

from fitlimits.pipeline.locations import PACKAGE

BASE = {"errors", "intervals", "seeds"}
ALLOWED = {
    "oracle": set(),
    "gp": set(),
    "tables": set(),
    "figures": set(),
    "experiments": {"gp"},
    "claims": {"oracle"},
    "analyses": {"oracle", "gp", "experiments", "tables", "figures"},
    "pipeline": {"oracle", "gp"},
}


@pytest.mark.parametrize("layer", ALLOWED)
def test_imports_run_one_way(layer):
    source = "".join(path.read_text() for path in (PACKAGE / layer).glob("*.py"))
    assert source
    assert set(re.findall(r"from fitlimits\.(\w+)", source)) <= BASE | ALLOWED[layer] | {layer}
