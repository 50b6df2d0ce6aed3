PYTHON ?= python3
BIN := .venv/bin
READY := .venv/.ready

.PHONY: run test lint setup nightly findings benchmark faults

run: $(READY)
	$(BIN)/urnproof run --tier quick

test: $(READY)
	$(BIN)/pytest --numprocesses=logical --maxprocesses=4 --dist=loadfile --no-loadscope-reorder

nightly: $(READY)
	$(BIN)/urnproof run --tier nightly
	$(BIN)/python scripts/provider_parity.py reports/results.json
	$(BIN)/pytest -m nightly
	$(BIN)/urnproof run --tier real --out reports/real

findings: $(READY)
	$(BIN)/python scripts/findings.py reports/results.json > reports/findings.md
	mv reports/findings.md docs/findings.md

lint: $(READY)
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports
	$(BIN)/python scripts/check_layout.py

benchmark: $(READY)
	$(BIN)/python benchmarks/diff_speed.py
	$(BIN)/python benchmarks/mock_speed.py
	$(BIN)/python benchmarks/suite_speed.py
	$(BIN)/python benchmarks/sql_speed.py
	$(BIN)/python benchmarks/listener_speed.py
	$(BIN)/python benchmarks/listener_speed.py --sql
	$(BIN)/python benchmarks/sensor_speed.py
	$(BIN)/python benchmarks/sink_speed.py
	$(BIN)/python benchmarks/capture_speed.py
	$(BIN)/python benchmarks/audit_speed.py

faults: $(READY)
	$(BIN)/python benchmarks/fault_detection.py

setup: $(READY)

$(READY): pyproject.toml emitters/pyproject.toml dev-requirements.txt
	$(PYTHON) -m venv .venv
	$(BIN)/python -m pip install --quiet --disable-pip-version-check --constraint dev-requirements.txt uv
	$(BIN)/uv pip install --quiet --python $(BIN)/python --compile-bytecode --requirements dev-requirements.txt --editable . --editable emitters
	touch $@
