#!/usr/bin/env bash
# Packs the binary with ONNX Runtime beside it, so that it needs neither Python nor a compiler.
set -euo pipefail
cd "$(dirname "$0")/.."

binary=$PWD/target/release/mingbai
name=mingbai-$("$binary" --version | cut -d' ' -f2)-$(uname -m)-$(uname -s | tr '[:upper:]' '[:lower:]')
work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT

# Training the smallest neural pipeline makes the binary fetch the library and check its hash.
echo 'pipeline: [{name: BilstmCRFEntityExtractor, batches_per_epoch: 1, ensemble: 1}]' >"$work/config.yml"
env -u ORT_DYLIB_PATH MINGBAI_CACHE="$work/cache" "$binary" train -c "$work/config.yml" --out "$work" >/dev/null

mkdir "$work/$name"
cp -r "$binary" "$work"/cache/onnxruntime-*/* LICENSE README.md README.zh-CN.md CHANGELOG.md docs "$work/$name"
tar -czf "target/$name.tar.gz" -C "$work" "$name"
echo "target/$name.tar.gz"
