PYTHON ?= python3
MICROMAMBA ?= micromamba
BIN := .venv/bin
ALL := .venv-all
PEERS := .venv-peers

.PHONY: bench otter-agreement install-peers calibrate install demo test install-all test-all lint

install: .venv/installed

# Bytecode is compiled now, or every start of the sandbox would compile the libraries again.
.venv/installed: pyproject.toml constraints.txt
	$(PYTHON) -m venv .venv
	$(BIN)/python -m pip install --quiet --compile --constraint constraints.txt --editable ".[dev]"
	touch $@

demo: install
	rm -rf build/demo
	$(BIN)/python benchmarks/example_class.py bioassay build/demo/submissions --size 30
	$(BIN)/fairmark grade bioassay build/demo/submissions --out build/demo/graded

lint: install
	$(BIN)/ruff check
	$(BIN)/ruff format --check
	$(BIN)/mypy
	$(BIN)/lint-imports --no-logo

test: lint install-peers
	$(BIN)/pytest --numprocesses auto --dist loadfile
	$(BIN)/pytest graders/ --quiet
	$(BIN)/fairmark verify

# PyMC and Stan get an environment of their own, so that `make test` tests the default install.
install-all: $(ALL)/installed $(ALL)/cmdstan/bin/cmdstan

$(ALL)/installed: pyproject.toml constraints.txt
	$(PYTHON) -m venv $(ALL)
	$(ALL)/bin/python -m pip install --quiet --compile --constraint constraints.txt --editable ".[dev,pymc,stan]"
	touch $@

$(ALL)/cmdstan/bin/cmdstan: | $(ALL)/installed
	@command -v $(MICROMAMBA) >/dev/null || { echo "CmdStan needs micromamba: install it, or pass MICROMAMBA=conda"; exit 2; }
	$(MICROMAMBA) create --quiet --yes --prefix "$(CURDIR)/$(ALL)/cmdstan" --override-channels --channel conda-forge cmdstan=2.39.0

test-all: install-all
	$(ALL)/bin/pytest --numprocesses auto --dist loadfile -m "extras or slow"
	$(ALL)/bin/fairmark verify intervals estimation heights

# The tables of docs/monte-carlo.md.
calibrate: install
	$(BIN)/python benchmarks/far_tails.py
	$(BIN)/python benchmarks/calibrate.py

# otter-grader and nbgrader, on the same versions of the libraries as fairmark.
install-peers: $(PEERS)/installed

$(PEERS)/installed: benchmarks/peers.txt constraints.txt
	$(PYTHON) -m venv $(PEERS)
	$(PEERS)/bin/python -m pip install --quiet --compile --constraint constraints.txt --requirement $<
	touch $@

otter-agreement: install install-peers
	$(BIN)/python -m benchmarks.otter_agreement $(ARGS)

bench: install install-peers
	$(BIN)/python -m benchmarks.bench $(ARGS)
