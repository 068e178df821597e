PYTHON ?= python3
BIN := .venv/bin

.PHONY: reproduce test lint benchmark figures lock

reproduce: .venv/run.installed
	$(BIN)/fitlimits reproduce $(ARGS)

test: .venv/dev.installed
	$(BIN)/pytest --numprocesses 2 --dist loadfile $(ARGS)

lint: .venv/dev.installed
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/snakefmt --check Snakefile workflow

benchmark: .venv/bench.installed
	set -e; for name in sweep long_series alarms commands kernel kernel_coverage files ceiling scaling collection; do $(BIN)/python benchmarks/$$name.py; done

GRID := results-referee/scenarios/lengthscale_and_noise/figure.png

# The graph leaves out the settings rule, and arrows that a longer path implies.
figures: reproduce
	cp results/figures/oracle_deviance.png results/figures/gp_underfitting.png docs/figures
	$(BIN)/snakemake $(GRID) --configfile configs/referee.yaml
	cp $(GRID) docs/figures/lengthscale_and_noise.png
	$(BIN)/snakemake extensions --rulegraph | gvpr -c 'N[label=="settings"]{delete($$G,$$)}' \
		| tred | dot -Grankdir=LR -Tsvg > docs/figures/rules.svg

$(BIN)/python:
	@$(PYTHON) -c 'import sys; sys.exit(sys.version_info < (3, 11) and "fitlimits needs Python 3.11 or later: try make PYTHON=python3.11")'
	$(PYTHON) -m venv .venv

.venv/%.installed: requirements/%.txt pyproject.toml | $(BIN)/python
	$(BIN)/python -m pip install --quiet --no-deps --requirement $<
	$(BIN)/python -m pip install --quiet --no-deps --no-build-isolation --editable .
	touch $@

# Needs uv. Each smaller lock file is a subset of the largest, with the same versions.
LOCK := uv pip compile pyproject.toml --quiet --universal --python-version 3.11 --no-header --no-annotate --group build
lock:
	$(LOCK) --group test --group lint --group bench -o requirements/bench.txt
	$(LOCK) --group test --group lint -c requirements/bench.txt -o requirements/dev.txt
	$(LOCK) -c requirements/bench.txt -o requirements/run.txt
