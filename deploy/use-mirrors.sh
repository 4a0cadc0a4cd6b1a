#!/bin/sh
# In the image's build: points apt and cargo at the mirrors that APT_MIRROR and CARGO_MIRROR name.
set -eu

if [ -n "${APT_MIRROR:-}" ]; then
  find /etc/apt -type f \( -name '*.list' -o -name '*.sources' \) \
    -exec sed -i "s|http://deb.debian.org|${APT_MIRROR%/}|" {} +
fi

if [ -n "${CARGO_MIRROR:-}" ]; then
  mkdir -p /.cargo
  cat >/.cargo/config.toml <<EOF
source.crates-io.replace-with = "mirror"
source.mirror.registry = "sparse+${CARGO_MIRROR%/}/"
EOF
fi
