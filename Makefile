PYTHON ?= python3
BIN := .venv/bin

.PHONY: reproduce test quick lint benchmark reference schema figures lock floors

reproduce: .venv/run.installed
	$(BIN)/fitlimits reproduce $(ARGS)

test: .venv/dev.installed
	$(BIN)/pytest --numprocesses 4 --dist loadfile --no-loadscope-reorder $(ARGS)

quick: .venv/dev.installed
	$(BIN)/pytest --numprocesses 2 --dist loadfile -m "not slow" $(ARGS)

lint: .venv/dev.installed
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/snakefmt --check Snakefile workflow

benchmark: .venv/bench.installed
	status=0; for name in sweep long_series series commands kernel kernel_coverage ranks files ceiling ceiling_designs power_bound scaling collection; do $(BIN)/python benchmarks/$$name.py || status=1; done; exit $$status

# What `fitlimits verify` compares a run with. Remake it when a change is meant to alter results.
reference: reproduce
	$(BIN)/python -m fitlimits.pipeline.verification.folder results

# What an editor completes and checks a config with. Remake it when a key or its description changes.
schema: .venv/dev.installed
	$(BIN)/python -m fitlimits.pipeline.schema

GRID := results-referee/scenarios/lengthscale_and_noise/figure.png

# The graph leaves out arrows that a longer path implies.
figures: reproduce
	cp results/figures/oracle_deviance.png results/figures/gp_underfitting.png docs/figures
	$(BIN)/snakemake $(GRID) --configfile configs/referee.yaml
	cp $(GRID) docs/figures/lengthscale_and_noise.png
	$(BIN)/snakemake --rulegraph | tred | dot -Grankdir=LR -Tsvg > docs/figures/rules.svg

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

# Needs uv. Runs the quick tests with the oldest version of each dependency that we declare.
floors: .venv/dev.installed
	uv venv --quiet --clear --python $(BIN)/python .venv/floors
	uv pip install --quiet --python .venv/floors --resolution lowest-direct --editable .
	uv pip install --quiet --python .venv/floors --group test
	.venv/floors/bin/pytest -m "not slow" $(ARGS)
