#!/usr/bin/env bash
# Puts libtorch under third_party/, then builds the shim and bin/flexion. Safe to run again.
set -euo pipefail

root=$(cd "$(dirname "${BASH_SOURCE[0]}")" && pwd)
for argument; do
  case $argument in
    -h | --help) exec bash "$root/torch/shim/setup.sh" --help ;;
  esac
done
for tool in go "${CC:-gcc}"; do
  if ! command -v "${tool%% *}" >/dev/null; then
    echo "build.sh: the compiler $tool is not on PATH; install it (torch/shim/setup.sh builds the shim alone)" >&2
    exit 1
  fi
done

bash "$root/torch/shim/setup.sh" "$@"
cd "$root"
CGO_ENABLED=1 go build -o bin/flexion ./cmd/flexion
echo "Built bin/flexion" >&2
