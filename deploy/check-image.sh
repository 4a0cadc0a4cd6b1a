#!/usr/bin/env bash
# Builds the image with buildah, which needs no Docker engine, and checks what it promises.
# Run it as root; it also needs curl, ip, jq and unshare. Arguments go to the build:
#
#   deploy/check-image.sh --pull-never --build-arg BUILD_IMAGE=NAME --build-arg RUNTIME_IMAGE=NAME
set -euo pipefail
cd "$(dirname "$0")/.."

export BUILDAH_ISOLATION=chroot ORT_DISABLE_TELEMETRY=1
readonly image=localhost/mingbai-check most_bytes=250000000

fail() {
  echo "FAILED: $*" >&2
  exit 1
}

setting() {
  buildah inspect --type image "$image" | jq --raw-output ".Docker.config.$1"
}

# Runs the entry point, with the user, folder and environment of the image. `mount` holds further
# options. The namespace has only loopback, so listening on all interfaces reaches no further.
in_container() {
  buildah run "${mount[@]}" "$container" -- "${entrypoint[@]}" "$@" </dev/null
}

# Runs the default command until it is healthy, and expects it to give a text an intent.
expect_intent() {
  local text=$1 expected=$2 answer deadline=$((SECONDS + 60))
  # As the first process of a namespace of its own, it takes the server with it when it is killed.
  unshare --pid --mount-proc --kill-child \
    buildah run "${mount[@]}" "$container" -- "${entrypoint[@]}" "${default_command[@]}" </dev/null &
  server=$!
  until buildah run "$container" -- "${health_check[@]}" </dev/null 2>/dev/null; do
    ((SECONDS < deadline)) || fail "the server did not become healthy"
    sleep 0.5
  done
  answer=$(curl --silent --show-error --data "{\"text\": \"$text\"}" http://127.0.0.1:5005/model/parse)
  [[ $(jq --raw-output .intent.name <<<"$answer") == "$expected" ]] || fail "expected $expected: $answer"
  stop_server
}

stop_server() {
  [[ -n ${server:-} ]] || return 0
  kill -KILL "$server" 2>/dev/null || true
  wait "$server" 2>/dev/null || true
  server=
  while curl --silent --output /dev/null http://127.0.0.1:5005; do sleep 0.1; done
}

check_offline() {
  container=$1 mount=()
  mapfile -t entrypoint < <(setting 'Entrypoint[]')
  mapfile -t default_command < <(setting 'Cmd[]')
  mapfile -t health_check < <(setting 'Healthcheck.Test[1:][]')
  project=$(mktemp --directory)
  trap 'stop_server; rm -rf "$project"' EXIT
  ip link set lo up

  expect_intent 明天北京天气怎么样 ask_weather
  echo "ok: offline, the default command serves the demo bot"

  # The demo bot under other names, so that the image's own model cannot pass for it.
  cp -r config.yml domain.yml data dict "$project"
  sed -i s/ask_weather/forecast/ "$project/domain.yml" "$project/data/nlu.yml"
  chown -R "$(setting User)" "$project"
  mount=(--volume "$project:/app")
  in_container train
  expect_intent 明天北京天气怎么样 forecast
  echo "ok: offline, a mounted project trains and serves"
}

check_contents() {
  local root bytes
  root=$(buildah mount "$container")
  bytes=$(du --summarize --bytes "$root" | cut --fields 1)
  ((bytes < most_bytes)) || fail "the image has $bytes bytes"
  echo "ok: $((bytes / 1000000)) MB, unpacked"

  [[ $(setting User) =~ ^[1-9][0-9]*(:[0-9]+)?$ ]] || fail "the user is not a number other than root's"
  buildah run "$container" -- test -w /app </dev/null || fail "the user cannot write to /app"
  echo "ok: it runs as $(setting User), who can write to /app"

  [[ -z $(find "$root" -path '*/bin/python*' -o -name 'libpython*.so*') ]] || fail "the image has Python"
  echo "ok: it has no Python"
}

if [[ ${1:-} == --offline-part ]]; then
  check_offline "$2"
  exit
fi

buildah build --format docker --tag "$image" "$@" .
container=$(buildah from --pull-never "$image")
trap 'buildah rm "$container" >/dev/null' EXIT
check_contents
unshare --net deploy/check-image.sh --offline-part "$container"
