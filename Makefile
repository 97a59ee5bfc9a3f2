PYTHON ?= python3
BIN := .venv/bin

.PHONY: run test benchmark

run: .venv/run-ready
	$(BIN)/python app.py $(ARGS)

test: .venv/test-ready
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports
	$(BIN)/pytest -n 2 $(ARGS)

benchmark: .venv/test-ready
	$(BIN)/python -m tests.benchmarks.pages
	$(BIN)/python -m tests.benchmarks.trees
	$(BIN)/python -m tests.benchmarks.growth
	$(BIN)/python -m tests.benchmarks.load
	$(BIN)/python -m tests.benchmarks.lab_jobs

.venv/run-ready: requirements.txt
	$(PYTHON) -c 'import sys; sys.exit(sys.version_info < (3, 11) and "prunecv needs Python 3.11+")'
	$(PYTHON) -m venv .venv
	$(BIN)/python -m pip install --quiet -r requirements.txt
	touch $@

.venv/test-ready: .venv/run-ready tests/requirements.txt
	$(BIN)/python -m pip install --quiet -r tests/requirements.txt
	command -v chromium || command -v chromium-browser || $(BIN)/playwright install --with-deps chromium
	touch $@
