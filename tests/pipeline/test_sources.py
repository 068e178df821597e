from fitlimits.pipeline import sources

SCRIPT = """
def scale(): return {}
def cell(): return scale()
def figures(): return {}
"""


def test_a_step_depends_on_its_helpers_and_not_on_other_steps(tmp_path, monkeypatch):
    monkeypatch.setattr(sources, "SCRIPTS", tmp_path)

    def cell_hash(*values):
        (tmp_path / "study.py").write_text(SCRIPT.format(*values))
        return sources.step_hash.__wrapped__("study", "cell")

    assert cell_hash(1, 1) == cell_hash(1, 2) != cell_hash(2, 1)
