#!/usr/bin/env bash
# Installs Flexion from a copy of the last commit in both ways, deletes the copy, and trains on the
# sample from an empty folder with each. It installs the Python package too, which needs setuptools and wheel.
# Arguments go to both set-ups, as --libtorch DIR.
set -euo pipefail
module=github.com/flexion/flexion
work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT
git clone --quiet "$(dirname "${BASH_SOURCE[0]}")/.." "$work/checkout"

GOBIN=$work/gobin GOPRIVATE=$module GIT_CONFIG_COUNT=1 \
  GIT_CONFIG_KEY_0="url.file://$work/checkout.insteadOf" GIT_CONFIG_VALUE_0="https://$module" \
  go install "$module/cmd/flexion@$(git -C "$work/checkout" rev-parse HEAD)"
"$work/checkout/build.sh" "$@" --archive "$work/flexion.tar"
python3 -m pip install --quiet --no-index --no-build-isolation --target "$work/python" "$work/checkout/python"
rm -rf "$work/checkout"

mkdir "$work/empty" "$work/some where"
tar --extract --file "$work/flexion.tar" --directory "$work/some where"
cd "$work/empty"
unset FLEXION_RUNTIME
export XDG_DATA_HOME=$work/data
"$work/some where/flexion/bin/flexion" train --example
"$work/gobin/flexion" setup "$@"
"$work/gobin/flexion" train --example
"$work/gobin/flexion" --version
PATH=$work/gobin:$PATH PYTHONPATH=$work/python python3 -c 'import flexion; print(flexion.Model("runs/example").paradigm("ev", tags="PL;DAT"))'
