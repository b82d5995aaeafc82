PYTHON ?= python3
BIN := .venv/bin

.PHONY: install demo test lint lock

install: .venv/installed

.venv/installed: pyproject.toml requirements.lock
	$(PYTHON) -m venv .venv
	$(BIN)/python -m pip install --quiet --constraint requirements.lock --editable '.[dev]'
	touch $@

demo: install
	$(BIN)/blogtrawl demo

test: install
	$(BIN)/pytest --quiet --numprocesses auto

lint: install .typing
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	PYTHONPATH=.typing $(BIN)/lint-imports

# Type checkers do not follow pyproject.toml's package map, so they get the installed layout as links.
.typing:
	mkdir -p .typing/blogtrawl
	cd .typing/blogtrawl && ln -s ../../api/*.py ../../crawler ../../models ../../storage .

lock:
	uv pip compile pyproject.toml --all-extras --universal --python-version 3.11 \
		--no-header --no-annotate --quiet --output-file requirements.lock
