PYTHON ?= python3
BIN := .venv/bin
LAB := $(BIN)/jupyter lab notebooks/quick-start.ipynb $(if $(filter 0,$(shell id -u)),--allow-root)
QUICK := tests/analysis/inputs tests/analysis/results tests/data tests/payload tests/widgets/test_choices.py \
	tests/released/test_saved_files.py

.PHONY: docs pictures demo dev dashboard test quick lint bench bundle browser

demo: .venv/.demo bundle
	$(LAB)

# The bundle is rebuilt on each save, and open explorers take it up. The watcher ends with its input.
dev: .venv/.demo bundle js/node_modules/.package-lock.json
	CLUSTERWIDGETS_DEV=1 $(LAB) | (cd js && npm run --silent build -- --watch)

dashboard: .venv/.demo bundle
	$(BIN)/clusterwidgets $(if $(FILE),"$(FILE)")

test: lint docs browser
	cd js && npm run --silent test
	$(BIN)/pytest

quick: .venv/.test bundle
	$(BIN)/ruff check .
	$(BIN)/pytest --quiet --numprocesses=auto $(QUICK)

lint: .venv/.test bundle js/node_modules/.package-lock.json
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports
	cd js && npm run --silent lint && npm run --silent types

bench: .venv/.bench bundle browser
	$(BIN)/python -m benchmarks

# The site goes to build/manual. A broken link is a warning, and a warning is a failure.
docs: .venv/.docs bundle
	$(BIN)/sphinx-build --quiet --fail-on-warning --fresh-env docs build/manual

pictures: .venv/.pictures bundle browser
	$(BIN)/python docs/screenshots.py

bundle: $(BIN)/python
	$(BIN)/python hatch_build.py

browser: .venv/.test
	PYTHONPATH=tests $(BIN)/python -m browser.install

$(BIN)/python:
	$(PYTHON) -m venv .venv
	$(BIN)/pip install --quiet --upgrade pip hatchling

# One stamp for each set of extras.
.venv/.%: pyproject.toml | $(BIN)/python
	$(BIN)/pip install --quiet --editable ".[$*]"
	touch $@

js/node_modules/.package-lock.json: js/package-lock.json
	cd js && npm ci
