PYTHON ?= python3
BIN := .venv/bin
INSTALL := $(BIN)/python -m pip install --quiet --constraint requirements.lock --editable

.PHONY: install install-dev demo test lint models lock wheels

# pip compiles the libraries, but not an editable checkout.
install: .venv/installed
	@$(BIN)/python -m compileall -q api crawler models storage

install-dev: install .venv/installed-dev

.venv/installed: pyproject.toml requirements.lock
	@$(PYTHON) -c 'import sys; sys.exit(sys.version_info < (3, 11) and "Needs Python 3.11+: make PYTHON=python3.11")'
	$(PYTHON) -m venv .venv
	$(INSTALL) .
	@touch $@

.venv/installed-dev: .venv/installed
	$(INSTALL) '.[dev,ray]'
	@touch $@

demo: install
	$(BIN)/blogtrawl demo

# Many tests wait out real delays, so there are more of them at once than cores.
test: install-dev
	$(BIN)/pytest --quiet --numprocesses 4 --dist worksteal

lint: install-dev .typing
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	PYTHONPATH=.typing $(BIN)/lint-imports

# The pages are read again only if the code that reads them has changed.
models: install
	$(BIN)/python -m benchmarks.build_model ../shared/data
	$(BIN)/python -m benchmarks.mining.sieve ../shared/data --build
	../shared/tools/webbox ../shared/data/sites.tar.xz \
		$(BIN)/python -m benchmarks.links.build ../shared/data build/archives/links

# Type checkers do not follow pyproject.toml's package map, so they get the installed layout as links.
.typing:
	mkdir -p .typing/blogtrawl
	cd .typing/blogtrawl && ln -s ../../api/*.py ../../crawler ../../models ../../storage .

lock:
	uv pip compile pyproject.toml --all-extras --universal --python-version 3.11 \
		--no-header --no-annotate --quiet --output-file requirements.lock

# Every dependency, as locked, must install without a compiler on each system that we support.
wheels:
	@for python in 3.11 3.12 3.13 3.14; do \
		for platform in x86_64-unknown-linux-gnu aarch64-unknown-linux-gnu x86_64-apple-darwin aarch64-apple-darwin; do \
			echo "$$python $$platform"; \
			uv pip compile pyproject.toml --constraint requirements.lock --only-binary :all: --quiet \
				--python-version $$python --python-platform $$platform >/dev/null || exit 1; \
		done; \
	done
