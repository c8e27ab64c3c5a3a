# Each target installs the tools that it lacks, pinned, into .tools.
export PATH := $(CURDIR)/.tools/bin:$(CURDIR)/.tools/conda/bin:$(PATH)
# With a shell of its own choosing, make 3.81 would look commands up on the old PATH.
SHELL := /usr/bin/env bash

PORT ?= 8080
VERSION ?= 2.11
COUNT ?= 5
DRAFTS ?= 1
SEED ?= $(shell echo $$RANDOM$$RANDOM)
TARGET ?= exports
MINUTES ?= 10
SAMPLES_exports := tests/imports/exports tests/imports/wrapped tests/imports/collected
SAMPLES_python = tests/imports/styles $(MODELS)
SAMPLES_workspace := tests/workspaces
SAMPLES_policy := tests/fuzz/policies
MODELS := src/python/eval/models
MANIFEST := $(CURDIR)/src/import/dag_source/manifest.py
COMPANY := src/bin/web/assets/company.json
WASM := --target wasm32-unknown-unknown --features web
E2E := tests/e2e/node_modules/.bin

.PHONY: bench bench-tools serve build dist example fuzz test test-rust test-browser test-firefox-webkit test-airflow lint web-tools

## Serves the page, and rebuilds it when a file changes.
serve: web-tools
	trunk serve --port $(PORT) --dist target/serve

## Builds the page for release, into dist/.
build: web-tools
	.ci/install wasm-opt
	trunk build --release

## Packs the page for any static host.
dist: build
	tar -czf target/rolecall-site.tar.gz -C dist .
	@echo "Unpack target/rolecall-site.tar.gz into any folder of a static site."

test: lint test-rust test-browser

test-rust:
	.ci/install uv shellcheck tofu
	cargo test --locked

test-browser: build
	.ci/install packages browser
	$(E2E)/playwright test --config tests/e2e

## Runs the main journey in Firefox and WebKitGTK. On Debian: firefox-esr, webkit2gtk-driver, xvfb and xauth.
test-firefox-webkit: build
	.ci/install selenium geckodriver
	xvfb-run --auto-servernum --server-args="-screen 0 1400x1000x24" \
		node --test --test-reporter=spec tests/browsers/journey.test.js

## Installs a real Airflow, plays COUNT new random environments on it, and checks the engine by them.
## On 2.11 and 3.3 the real gcloud then runs exported scripts: of DRAFTS random drafts, and a few more.
test-airflow: export ROLECALL_RECORDINGS := $(CURDIR)/target/recordings
test-airflow:
	.ci/install uv
	rm -rf target/recordings
	cd tests/airflow && uv run --no-project python -m recorder $(VERSION) --only ways environments \
		--count $(COUNT) --seed $(SEED) --out "$$ROLECALL_RECORDINGS"
	cargo test --locked --test it replay:: -- --nocapture
ifneq ($(filter 2.11 3.3,$(VERSION)),)
	cd tests/airflow && uv run --no-project python -m recorder.changes $(VERSION) \
		--count $(COUNT) --seed $(SEED) --out "$$ROLECALL_RECORDINGS"
	cargo test --locked --test it pull_requests::chance -- --nocapture
	cd tests/airflow && uv run --no-project python -m usage $(VERSION) \
		--count $(COUNT) --seed $(SEED) --out "$$ROLECALL_RECORDINGS/usage"
	USAGE_RECORDINGS="$$ROLECALL_RECORDINGS/usage" cargo test --locked --test it import::usage
	.ci/install gcloud
	LIVE_AIRFLOW=$(VERSION) LIVE_DRAFTS=$(DRAFTS) cargo test --locked --test it _live:: -- --ignored --nocapture
endif

## Times the engine beside its peers, the page, an import and the command line. CI does not run it.
bench: bench-tools
	for part in peers page import policy teams commands growth; do node tests/bench/$$part.mjs || exit; done

bench-tools: build
	.ci/install packages browser
	npm ci --no-audit --no-fund --prefix tests/bench
	cargo build --locked --release
	cargo build --locked $(WASM) --profile wasm-release --example bench
	wasm-bindgen --target web --out-dir target/bench/engine target/wasm32-unknown-unknown/wasm-release/examples/bench.wasm
	wasm-opt -Oz --enable-bulk-memory --enable-nontrapping-float-to-int -o target/bench/engine/bench_bg.wasm target/bench/engine/bench_bg.wasm

## Makes the large example anew, from its seeded exports.
example:
	node tests/example/company.mjs target/company
	rm -f $(COMPANY)
	cargo run --locked --quiet -- import target/company -o $(COMPANY)

## Fuzzes one reader for MINUTES: TARGET is exports, python, workspace or policy. It needs a C++ compiler.
fuzz: HOST := $(shell rustc --print host-tuple)
fuzz: COVERAGE := level=4 inline-8bit-counters pc-table trace-compares
fuzz:
	RUSTFLAGS="-Cpasses=sancov-module $(COVERAGE:%=-Cllvm-args=-sanitizer-coverage-%)" \
		cargo build --locked --profile fuzz --target $(HOST) --example fuzz \
		--features fuzz,libfuzzer-sys/link_libfuzzer
	mkdir -p target/corpus/$(TARGET)
	FUZZ_TARGET=$(TARGET) target/$(HOST)/fuzz/examples/fuzz -max_total_time=$$(($(MINUTES) * 60)) -timeout=10 \
		-max_len=16000 -artifact_prefix=target/ target/corpus/$(TARGET) $(SAMPLES_$(TARGET))

lint:
	.ci/install target uv ruff mypy shellcheck packages
	cargo fmt --check
	cargo clippy --locked --all-targets --features fuzz -- -D warnings
	cargo clippy --locked $(WASM) --lib --bin web --bin worker --example bench -- -D warnings
	cd tests/airflow && ruff check . $(MANIFEST) --config pyproject.toml && mypy . $(MANIFEST) \
		&& ruff format --check . $(MANIFEST) --config pyproject.toml
	ruff check --no-cache $(MODELS) && ruff format --no-cache --check $(MODELS)
	shellcheck .ci/run .ci/install $$(git ls-files '*.sh')
	$(E2E)/oxlint --deny-warnings .ci/*.mjs src/bin/worker tests

web-tools:
	.ci/install target trunk wasm-bindgen sass
