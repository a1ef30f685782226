PYTHON ?= python3
BIN := .venv/bin

.PHONY: demo test lint docs

demo: .venv/demo-installed
	$(BIN)/motewatt run quickstart

test: lint
	$(BIN)/motewatt doctor
	$(BIN)/robot --outputdir results/robot --console dotted robot-tests
	$(BIN)/pytest -q -n auto --dist loadfile

lint: .venv/dev-installed
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy --strict
	$(BIN)/lint-imports --no-cache

# Rewrites the tables in docs/ that come from the source.
docs: .venv/dev-installed
	$(BIN)/python docs/update.py

$(BIN)/python:
	@$(PYTHON) -c 'import sys; sys.exit(sys.version_info < (3, 11) and "motewatt needs Python 3.11 or later: make PYTHON=python3.11")'
	$(PYTHON) -m venv .venv || { rm -rf .venv; exit 1; }

.venv/demo-installed: pyproject.toml | $(BIN)/python
	$(BIN)/python -m pip install --quiet --editable .
	@touch $@

.venv/dev-installed: pyproject.toml | $(BIN)/python
	$(BIN)/python -m pip install --quiet --editable '.[dev]'
	@touch $@ .venv/demo-installed
