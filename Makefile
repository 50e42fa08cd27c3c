# Each target sets up what it needs in .venv. Only Python 3.11+, pip and make are required.
PYTHON ?= python3
BIN := .venv/bin
QUESTION ?= How does caffeine affect sleep?
SOURCES ?= examples/sleep

GISTMILL_DATA ?= ../shared/data

.PHONY: demo test lint wheel-check default-scorer

demo: .venv/plain
	@$(BIN)/gistmill ask "$$QUESTION" $(SOURCES)
demo: export QUESTION := $(QUESTION)

test: .venv/dev
	$(BIN)/pytest

lint: .venv/dev
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy

# The plain install of a built wheel, away from the checkout. It takes the oldest `tokenizers`
# allowed, whose API differs from that of the newest, which `make test` runs on.
wheel-check:
	@set -e; work=$$(mktemp -d); trap 'rm -rf "$$work"' EXIT; \
	$(PYTHON) -m venv "$$work/env"; \
	"$$work/env/bin/pip" wheel --quiet --no-deps --wheel-dir "$$work" .; \
	"$$work/env/bin/pip" install --quiet "$$work"/*.whl 'tokenizers==0.22.*'; \
	cd "$$work"; \
	env/bin/python -c 'import importlib.util as u; assert not u.find_spec("torch")'; \
	env/bin/gistmill ask "$(QUESTION)" "$(CURDIR)/examples/sleep" --format html | grep adenosine

# Rebuilds the weights that ship in the package. After an interruption, it resumes.
default-scorer: .venv/dev
	$(BIN)/gistmill train default --from-scratch -o build/default-scorer \
		$(addprefix $(GISTMILL_DATA)/,bioasq/train qmsum/train.jsonl.gz squality/train.jsonl.gz)
	mv build/default-scorer/* src/gistmill/learned/shipped/

.venv/plain: pyproject.toml
	$(PYTHON) -m venv .venv
	$(BIN)/pip install --quiet --editable .
	@touch $@

.venv/dev: .venv/plain
	$(BIN)/pip install --quiet --editable '.[dev]' torch==2.13.0
	@touch $@
