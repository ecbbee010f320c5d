PYTHON ?= python3
BIN := .venv/bin
INSTALL := $(BIN)/pip install --quiet --constraint constraints.txt --editable

.PHONY: demo test setup browser deepproblog

demo: .venv/demo.installed
	$(BIN)/topoi demo --out demo

test: setup browser
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports
	OMP_NUM_THREADS=1 $(BIN)/pytest -q --numprocesses 2 --dist loadfile

setup: .venv/dev.installed

# The report's tests use the Chromium or Chrome on PATH, or else Playwright's own build.
browser: setup
	@command -v chromium || command -v chromium-browser || command -v google-chrome \
	  || { [ "$$(id -u)" = 0 ] && apt-get update -qq && apt-get install -y -qq chromium; } \
	  || $(BIN)/playwright install chromium

# A peer in one benchmark. It needs none of the further packages that it lists.
deepproblog: setup
	$(BIN)/pip install --quiet --no-deps deepproblog==2.1.0

$(BIN)/pip:
	$(PYTHON) -m venv .venv

.venv/demo.installed: pyproject.toml constraints.txt | $(BIN)/pip
	$(INSTALL) ".[demo]"
	@touch $@

.venv/dev.installed: pyproject.toml constraints.txt | $(BIN)/pip
	$(INSTALL) ".[all,bench,dev]"
	@touch $@
