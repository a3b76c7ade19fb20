# Each target creates .venv/ and installs what is missing. Once that is done, none needs a network.
PYTHON ?= $(firstword $(foreach name,python3.14 python3.13 python3.12,$(if $(shell $(name) -V 2>/dev/null),$(name))) python3)
BIN := .venv/bin
PIP := $(BIN)/python -m pip install --quiet --constraint constraints.txt
SYSTEM := espeak-ng libegl1 libgl1-mesa-dri libportaudio2 iproute2
SUDO := $(if $(filter 0,$(shell id -u)),,sudo)
APT := $(SUDO) apt-get update -qq && $(SUDO) apt-get install -y -qq --no-install-recommends
# The tests that start the graph, and so run in real time.
LIVE := tests/nodes tests/console
JAZZY := .venv/peers/jazzy/bin
WITH_TORCH := tests/motion/test_kernels.py tests/vision/test_objects.py::test_features_adapt_to_a_bag

.PHONY: demo test test-logic test-live test-slow test-backends bench lint install peers system

demo: install
	$(BIN)/linkbot demo

test: lint test-logic test-live

# It yields to the suites that run in real time. Its two processes fill the cores, so more threads only spin.
test-logic: .venv/developing
	OMP_NUM_THREADS=1 LP_NUM_THREADS=0 tests/loopback nice -n 19 $(BIN)/pytest --numprocesses 2 --dist loadfile \
		-m "not slow" $(addprefix --ignore ,$(LIVE) tests/contract)

test-live: .venv/developing
	tests/loopback $(BIN)/pytest $(LIVE)

test-slow: .venv/developing
	tests/loopback $(BIN)/pytest -m slow

# Every backend against its peer, with nothing skipped, and the tests that need PyTorch. They run on Python 3.12,
# as under ROS 2 Jazzy. That, PyTorch, Gazebo and YARP come from conda-forge, by micromamba.
test-backends: peers .venv/developing
	tests/contract/install-nao
	LINKBOT_ALL_PEERS=1 tests/loopback $(JAZZY)/pytest tests/contract
	tests/loopback $(JAZZY)/pytest $(WITH_TORCH)

peers:
	tests/contract/install

# Rewrites the table in docs/speed.md. ONLY=PATTERN times some of its rows.
bench: .venv/developing
	test -x /usr/bin/time || { $(APT) time; }
	$(BIN)/python -m compileall -q src/linkbot
	PYTHONPATH=$(CURDIR)/benchmarks tests/loopback $(BIN)/python -m speed '$(ONLY)'

lint: .venv/developing
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports

install: .venv/installed

system:
	@if ! command -v dpkg >/dev/null; then echo "Make sure that your system has: $(SYSTEM)" >&2; \
	elif ! dpkg -s $(SYSTEM) >/dev/null 2>&1; then echo "Installing $(SYSTEM)" >&2; $(APT) $(SYSTEM); fi

.venv/installed: pyproject.toml setup.py constraints.txt | system
	test -x $(BIN)/pip || $(PYTHON) -m venv .venv
	$(PIP) --editable ".[ros]"
	$(BIN)/python -m compileall -q src/linkbot
	$(BIN)/linkbot fetch
	touch $@

.venv/developing: .venv/installed
	$(PIP) --editable ".[ros,dev]"
	command -v chromium >/dev/null || { $(APT) chromium; } || echo "Without Chromium, the console's tests skip." >&2
	touch $@
