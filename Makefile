PYTHON ?= python3
BIN := .venv/bin
BUILD := pyproject.toml setup.py $(wildcard kernels/*)

.PHONY: demo test lint accuracy docs wheelhouse

demo: .venv/.runtime
	$(BIN)/touchline demo --open

test: .venv/.dev
	$(BIN)/pytest -n 3

lint: .venv/.dev
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports

# Needs the corpus of real footage, which TOUCHLINE_CORPUS names.
accuracy: .venv/.dev
	$(BIN)/python -m tools.evaluate

docs: .venv/.dev
	$(BIN)/python -m tools.reference

# For a box with no network: run this on a machine of the same kind, with the same Python.
EXTRAS ?= display
wheelhouse: $(BIN)/pip
	$(BIN)/pip wheel --quiet --wheel-dir wheelhouse '.[$(EXTRAS)]'

$(BIN)/pip:
	$(PYTHON) -m venv .venv

.venv/.runtime: $(BUILD) | $(BIN)/pip
	$(BIN)/pip install --quiet -e .
	touch $@

# PyAudio is left out where it cannot be compiled; the microphone's test then says so.
MIC := $(if $(wildcard /usr/include/portaudio.h),mic,display)
.venv/.dev: $(BUILD) | $(BIN)/pip
	$(BIN)/pip install --quiet -e '.[dev,$(MIC)]'
	touch $@ .venv/.runtime
