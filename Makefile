PYTHON ?= python3
BIN := .venv/bin

.PHONY: demo test lint schema

demo: .venv/product
	@echo "== Three cues with one tune, four notes of it declared. This must fail. =="
	@$(BIN)/plangate check fixtures/round2; test $$? -eq 1
	@echo
	@echo "== A soundtrack whose reprises are declared. This must pass. =="
	@$(BIN)/plangate check examples/harbour/plans

test: .venv/dev
	$(BIN)/pytest -q -n auto

lint: .venv/lint
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy

schema: .venv/product
	$(BIN)/plangate schema > schemas/plan.schema.json

.venv/product: pyproject.toml
	$(PYTHON) -m venv .venv
	$(BIN)/pip install -q --disable-pip-version-check -e .
	@touch $@

.venv/dev: .venv/product
	$(BIN)/pip install -q --disable-pip-version-check -e '.[dev]'
	@touch $@

.venv/lint: .venv/dev
	$(BIN)/pip install -q --disable-pip-version-check -e '.[dev,lint]'
	@touch $@
