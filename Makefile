PYTHON ?= python3
BIN := .venv/bin

.PHONY: demo serve check test test-e2e snapshots lint format

demo: .venv/.local
	$(BIN)/samework demo

serve: .venv/.local
	$(BIN)/samework serve

QUICK := analysis datasets design imports metrics sharing store test_docs.py

check: .venv/.dev
	$(BIN)/pytest --numprocesses 2 --dist loadfile -m "not model and not browser" -k "not postgres and not watchdog" $(addprefix tests/,$(QUICK))

PYTEST := $(BIN)/pytest --numprocesses 2 --dist loadfile --no-loadscope-reorder -o tmp_path_retention_policy=failed

test: .venv/.dev
	$(PYTEST) -m "not e2e"

# Of the tests only one needs npm, for axe-core, and it skips without that.
test-e2e: .venv/.dev
	@$(MAKE) --silent node_modules/.package-lock.json 2>/dev/null || echo "npm is missing or failed, so axe-core is not installed."
	$(PYTEST) -m e2e

# Rewrites the sentences in tests/*/__snapshots__ as the code now words them. Read the diff.
snapshots: .venv/.dev
	$(BIN)/pytest -m snapshot --snapshot-update

lint: .venv/.dev node_modules/.package-lock.json
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	npx --no-install biome ci
	$(BIN)/mypy
	$(BIN)/lint-imports

format: .venv/.dev node_modules/.package-lock.json
	$(BIN)/ruff check --fix-only .
	$(BIN)/ruff format .
	npx --no-install biome check --write

.venv/.local: pyproject.toml constraints.txt
	@$(PYTHON) install.py
	@touch $@

.venv/.dev: pyproject.toml constraints.txt
	@$(PYTHON) install.py --dev
	@touch .venv/.local $@

node_modules/.package-lock.json: package.json
	npm install --no-package-lock --no-audit --no-fund
	@touch $@
