PYTHON ?= python3
PORT ?= 8000
BIN := $(CURDIR)/.venv/bin
READY := .venv/ready
NOTEBOOKS := $(wildcard chapters/*.ipynb exercises/solutions/*.ipynb exercises/tp/*.ipynb \
  exercises/exams/sources/*.ipynb)

export PATH := $(BIN):$(PATH)
# Two notebooks run at a time, each on one core, as on Binder.
export OMP_NUM_THREADS := 1
export OPENBLAS_NUM_THREADS := 1

.PHONY: book preview quick git test translations lint refresh lab pdf bench

# --all, because Sphinx does not know that the sample TP depends on the library.
book: $(READY)
	$(BIN)/python tools/build_site.py --all --warningiserror --nitpick --keep-going

preview: $(READY)
	$(BIN)/python tools/preview.py --port $(PORT)

quick: $(READY)
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/python tools/quick.py

# Git runs these from the repository's root.
git: $(READY)
	git config diff.jupyternotebook.command ".venv/bin/git-nbdiffdriver diff --ignore-details"
	git config merge.jupyternotebook.driver ".venv/bin/python tools/merge.py %O %A %B"

test: lint book
	$(BIN)/pytest -n 2 --dist loadfile --nbval tests $(NOTEBOOKS)

translations: $(READY)
	$(BIN)/python tools/translate.py

lint: $(READY)
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy

refresh: $(READY)
	$(BIN)/python tools/notebooks.py
	$(BIN)/python tools/sheets.py
	$(BIN)/python tools/exams.py
	$(BIN)/python tools/sample_tp.py
	$(BIN)/python tools/readme_figure.py

# tools/jupyter turns off nbgrader, whose Validate button passes a blank TP.
lab: $(READY)
	$(BIN)/python tools/build_site.py --quiet
	$(BIN)/python tools/lab.py _build/html/notebooks notebooks
	JUPYTER_CONFIG_PATH="$(CURDIR)/tools/jupyter" $(BIN)/jupyter lab notebooks

pdf: $(READY)
	$(BIN)/python tools/build_site.py --all --warningiserror --builder pdflatex

bench: $(READY)
	$(BIN)/python -m benchmarks

$(READY): requirements.txt constraints.txt pyproject.toml
	@$(PYTHON) tools/check_python.py
	$(PYTHON) -m venv .venv
	$(BIN)/python -m pip install --quiet -r requirements.txt -c constraints.txt -e ".[tp,dev]"
	touch $@
