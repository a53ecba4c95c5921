PYTHON ?= python3
BIN = $(if $(filter Windows_NT,$(OS)),Scripts,bin)
PLAY = .venv-play/$(BIN)
DEV = .venv/$(BIN)

.PHONY: play test check check-scripts generated benchmark faults test-browsers test-hosts windows

play: .venv-play/ready
	@$(PLAY)/regnal

test: .venv/ready
	@$(DEV)/python -m compileall -q src  # or every launch in a test may compile it again
	$(DEV)/pytest --numprocesses auto --dist worksteal -m "not slow"

check: .venv/ready
	$(DEV)/ruff check .
	$(DEV)/ruff format --check .
	$(DEV)/mypy
	$(DEV)/lint-imports

check-scripts:
	npx --yes @biomejs/biome@2.6.11 ci --error-on-warnings src/regnal/web/static

generated: .venv/ready
	$(DEV)/python -m tools.generate

benchmark: .venv/ready
	$(DEV)/pytest --numprocesses auto -m slow
	$(DEV)/python -m tools.benchmark
	$(DEV)/python -m tools.benchmark_world
	$(DEV)/python -m tools.benchmark_browser
	$(DEV)/python -m tools.benchmark_import
	$(DEV)/python -m tools.benchmark_site
	$(DEV)/python -m tools.benchmark_chapters
	$(DEV)/python -m tools.simulation
	$(DEV)/python -m tools.lawful
	$(DEV)/python -m tools.saga_simulation
	$(DEV)/python -m tools.saga_truth
	$(DEV)/python -m tools.own_worlds
	$(DEV)/python -m tools.hero_simulation

faults: .venv/ready
	$(DEV)/python -m tools.faults

test-browsers: .venv/ready
	for browser in webkit firefox; do REGNAL_BROWSER=$$browser xvfb-run -a $(DEV)/pytest tests/web || exit 1; done

test-hosts: .venv/ready
	npm install --prefix .hosts --silent @tryghost/kg-html-to-lexical@1.3.5 esbuild
	$(DEV)/pytest tests/hosts/check_hosts.py

windows:
	tools/windows.sh

.venv-play/ready: pyproject.toml
	@echo "Installing Regnal into .venv-play; this happens once, and takes a moment."
	$(PYTHON) -m venv .venv-play
	$(PLAY)/python -m pip install --quiet --disable-pip-version-check --editable .
	@$(PLAY)/python -m compileall -q src
	@touch $@

.venv/ready: pyproject.toml
	$(PYTHON) -m venv .venv
	$(DEV)/python -m pip install --quiet --disable-pip-version-check --editable ".[dev]"
	@touch $@
