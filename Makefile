# crfsuite builds with cmake. Where there is none, Kitware's wheel is unpacked here, without root.
CMAKE_BIN := $(CURDIR)/.tools/cmake/data/bin
export PATH := $(PATH):$(CMAKE_BIN)
export ORT_DISABLE_TELEMETRY := 1

.PHONY: demo build test lint release wheel cmake

demo: build ## Train the demo bot and serve it on port 5005
	target/release/mingbai train --fixed-model-name demo
	target/release/mingbai run -m models/demo.tar.gz

build: cmake
	cargo build --release --locked

test: cmake ## Tests train real models, so they run optimised
	cargo test --release --locked

lint: cmake
	cargo fmt --all --check
	cargo clippy --workspace --all-targets --locked -- -D warnings
	cargo clippy --no-default-features --locked -- -D warnings
	cargo clippy --no-default-features --features cli --locked -- -D warnings

release: build ## A tarball that holds ONNX Runtime
	scripts/release.sh

# Zig links against an old glibc, so that the wheel runs wherever ONNX Runtime's does. Under Zig,
# crfsuite finds `posix_memalign` only with that macro.
WHEEL_TOOLS := $(CURDIR)/.tools/wheel
wheel: cmake ## The command and the Python module, in dist/
	test -x $(WHEEL_TOOLS)/bin/maturin || { python3 -m venv $(WHEEL_TOOLS) && $(WHEEL_TOOLS)/bin/pip install 'maturin[zig]>=1.17,<2'; }
	CFLAGS=-D_DEFAULT_SOURCE PATH=$(WHEEL_TOOLS)/bin:$$PATH maturin build --release --out dist $(if $(filter Linux,$(shell uname)),--zig --compatibility manylinux2014)

cmake:
	@command -v cmake >/dev/null || python3 -m pip install --only-binary=:all: --target .tools cmake
