# `make example` and `make test` do all their own set-up, in .venv.

PYTHON ?= python3
JOBS ?= $(shell getconf _NPROCESSORS_ONLN)
BIN := .venv/bin

.PHONY: example docs test lint tools clean

example: .venv/has-vdc
	$(BIN)/vdc compile examples/saxpy.mlir --target sve --remarks
	$(BIN)/vdc run examples/saxpy.mlir 2.5 '[1, 2, 3, 4, 5]' '[10, 20, 30, 40, 50]' --target sve

# With VD_REQUIRE_TOOLS=1, a test that lacks a program fails instead of being skipped.
# Compiling first keeps hundreds of short processes quick where Python may not write its cache.
test: .venv/has-test tools
	@$(BIN)/python -m compileall -q vdialects transforms
	@mkdir -p build; status=0; \
	$(BIN)/lit -sv -j $(JOBS) --xunit-xml-output build/lit.xml test || status=1; \
	$(BIN)/pytest -q -rfEs -n $(JOBS) --junit-xml build/pytest.xml || status=1; \
	exit $$status

# Writes the reference pages, and the output of the commands that the manual shows.
docs: .venv/has-test tools
	$(BIN)/python test/manual/update.py

lint: .venv/has-lint
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/lint-imports --no-cache
	$(BIN)/pyright --pythonpath $(BIN)/python

tools:
	@.ci/install-tools

clean:
	rm -rf .venv build dist *.egg-info

$(BIN)/pip:
	@$(PYTHON) -c 'import sys; sys.version_info >= (3, 11) or sys.exit("vdialects needs Python 3.11 or later: make PYTHON=...")'
	$(PYTHON) -m venv .venv

.venv/has-vdc: pyproject.toml | $(BIN)/pip
	$(BIN)/pip install --quiet --disable-pip-version-check --editable .
	@touch $@

# One of the optional groups of pyproject.toml.
.venv/has-%: pyproject.toml | $(BIN)/pip
	$(BIN)/pip install --quiet --disable-pip-version-check --editable '.[$*]'
	@touch $@ .venv/has-vdc
