PYTHON ?= python3
BIN := .venv/bin

.PHONY: run test lint bench faults requirements

run: .venv/installed  ## Serve the demo course
	$(BIN)/simgrade demo $(if $(PORT),--port $(PORT))

test: .venv/installed  ## The tests that need no outside service
	$(BIN)/pytest -q -n auto

lint: .venv/installed-dev
	$(BIN)/ruff check
	$(BIN)/ruff format --check
	$(BIN)/lint-imports
	SIMGRADE_HOME=.venv/home $(BIN)/mypy
	SIMGRADE_HOME=.venv/home $(BIN)/python manage.py makemigrations --check --dry-run

bench: .venv/installed-dev  ## Needs PostgreSQL's and Redis's programs
	$(BIN)/python -m benchmarks

faults: .venv/installed-dev  ## Likewise
	$(BIN)/python -m benchmarks.faults

requirements:  ## Pin the dependencies again; needs uv
	uv pip compile -q pyproject.toml --extra test --universal --python-version 3.11 -o requirements.txt
	uv pip compile -q pyproject.toml --all-extras --universal --python-version 3.11 -c requirements.txt -o requirements-dev.txt

.venv/installed: requirements.txt pyproject.toml
	$(PYTHON) -m venv .venv
	$(BIN)/pip install -q -r requirements.txt
	$(BIN)/pip install -q --no-deps -e .
	touch $@

.venv/installed-dev: requirements-dev.txt .venv/installed
	$(BIN)/pip install -q -r requirements-dev.txt
	touch $@
