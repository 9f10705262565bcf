PYTHON ?= python3
VENV ?= .venv
BIN = $(VENV)/bin

.PHONY: run test check bench

run: $(VENV)/requirements.txt
	$(BIN)/streamlit run app.py $(FLAGS)

test: $(VENV)/requirements-dev.txt
	$(BIN)/pytest -q -rs -n 2 --dist worksteal $(FLAGS)

check: $(VENV)/requirements-dev.txt
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy

bench: $(VENV)/benchmarks/requirements.txt
	$(BIN)/python -m benchmarks $(FLAGS)

$(BIN)/pip:
	$(PYTHON) -m venv $(VENV)

# The copy records that a list has been installed.
$(VENV)/%.txt: %.txt requirements.txt | $(BIN)/pip
	$(BIN)/pip install --quiet -r $<
	@mkdir -p $(@D) && cp $< $@
