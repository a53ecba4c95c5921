PYTHON ?= python3
BIN = $(if $(filter Windows_NT,$(OS)),Scripts,bin)
PLAY = .venv-play/$(BIN)
DEV = .venv/$(BIN)

.PHONY: play test check generated benchmark faults

play: .venv-play/ready
	@$(PLAY)/regnal

test: .venv/ready
	$(DEV)/pytest --numprocesses auto

check: .venv/ready
	$(DEV)/ruff check .
	$(DEV)/ruff format --check .
	$(DEV)/mypy
	$(DEV)/lint-imports

generated: .venv/ready
	$(DEV)/python -m tools.generate

benchmark: .venv/ready
	$(DEV)/python -m tools.benchmark

faults: .venv/ready
	$(DEV)/python -m tools.faults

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
