# crfsuite builds with cmake. Where there is none, Kitware's wheel is unpacked here, without root.
CMAKE_BIN := $(CURDIR)/.tools/cmake/data/bin
export PATH := $(PATH):$(CMAKE_BIN)
export ORT_DISABLE_TELEMETRY := 1

.PHONY: demo build test lint release cmake

demo: build ## Train the demo bot and serve it on port 5005
	target/release/mingbai train --fixed-model-name demo
	target/release/mingbai run -m models/demo.tar.gz

build: cmake
	cargo build --release --locked

test: cmake ## Tests train real models, so they run optimised
	cargo test --release --locked

lint: cmake
	cargo fmt --check
	cargo clippy --all-targets --locked -- -D warnings
	cargo clippy --no-default-features --locked -- -D warnings
	cargo clippy --no-default-features --features cli --locked -- -D warnings

release: build ## A tarball that holds ONNX Runtime
	scripts/release.sh

cmake:
	@command -v cmake >/dev/null || python3 -m pip install --only-binary=:all: --target .tools cmake
